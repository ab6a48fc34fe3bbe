/* Checks of a product. */
#ifndef STRATA_TESTS_PRODUCTS_H
#define STRATA_TESTS_PRODUCTS_H

#include "support/algebra.h"

/* A B, given op(A) and op(B): the product, its pattern alone, and an update of each. */
void check_exactly(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b);

/* The same bits from two products and from updates, and the CPU's values. Ends on the CPU. */
void check_repeats(Factors factors);

/* `count` diagonals, in bands of `width` that begin `spacing` apart. */
typedef struct {
    int32_t count;
    int32_t width;
    int32_t spacing;
} Diagonals;

/* Square factors of these diagonals, with enough entries for the GPU to look for runs of like rows.
 * Here and there a row is empty, lacks an entry, or has one out of line. */
Factors broken_stencils(Diagonals a, Diagonals b);

/* The same product and then empty rows, from enough entries of A that the GPU records it by bins.
 */
Factors made_large(Factors factors);

/* A large product for the GPU's group bin: rows of every length to 130, by rows of about this one.
 */
Factors grouped_factors(int32_t b_length);

int64_t csr_bytes(int64_t rows, int64_t nnz);

/* op(A) op(B), within 64 MiB, half of C and a copy of each transposed operand. */
HostCsr product_within_scratch_limit(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b);

#endif
