/* Sparse algebra by its definitions, and calls that must succeed. */
#ifndef STRATA_TESTS_ALGEBRA_H
#define STRATA_TESTS_ALGEBRA_H

#include "support/objects.h"

typedef struct {
    int32_t row;
    int32_t column;
    Value value;
} Triplet;

/* A matrix's entries, with room for `extra` more. */
Triplet *triplets_of(HostCsr csr, int64_t extra);

/* Sorts the triplets, and sums repeated ones. */
HostCsr csr_from_triplets(int32_t rows, int32_t cols, Triplet *triplets, int64_t count);

HostCsr host_op(strata_op op, HostCsr a);
HostCsr host_multiply(Value alpha, HostCsr a, HostCsr b);
HostCsr host_add(Value alpha, HostCsr a, Value beta, HostCsr b);

/* The same pattern with small whole values, whose sums are exact in any order and any type. */
HostCsr with_integers(HostCsr csr);

/* A matrix that a call makes in its last argument, and that is destroyed after the test. */
#define MADE(function, ...) keep_made(function(__VA_ARGS__, &latest_made), #function)
extern strata_matrix *latest_made;
strata_matrix *keep_made(strata_status status, const char *call);

strata_matrix *product_of(const strata_matrix *a, const strata_matrix *b);
strata_matrix *sum_of(const strata_matrix *a, const strata_matrix *b);

typedef struct {
    HostCsr a;
    HostCsr b;
} Factors;

/* op(M) x, for M = a b. */
Value *times_m(Factors m, strata_op op, const Value *x);

/* Operands that between them reach every bin of the GPU's product. */
enum { PRODUCT_SHAPES = 14 };
Factors product_shape(int index);

#endif
