/* Checks of a product. */
#ifndef STRATA_TESTS_PRODUCTS_H
#define STRATA_TESTS_PRODUCTS_H

#include "support/algebra.h"

/* A B, given op(A) and op(B): the product, its pattern alone, and an update of each. */
void check_exactly(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b);

/* The same bits from two products and from updates, and the CPU's values. Ends on the CPU. */
void check_repeats(Factors factors);

int64_t peak_bytes(void);
int64_t csr_bytes(int64_t rows, int64_t nnz);

/* op(A) op(B), within 64 MiB, half of C and a copy of each transposed operand. */
HostCsr product_within_scratch_limit(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b);

#endif
