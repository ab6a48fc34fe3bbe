/* Orders and matchings on the host, and matrices that need them. */
#ifndef STRATA_TESTS_ORDERS_H
#define STRATA_TESTS_ORDERS_H

#include "support/algebra.h"

typedef struct {
    const char *name;
    const char *package;
    bool is_built;
} OrderMethod;

enum { ORDER_METHODS = 2 };
OrderMethod order_method(int index);

int32_t *identity_order(int32_t n);
int32_t *random_order(int32_t n);
int32_t *found_order(const strata_matrix *matrix, const char *method);

/* C(i, j) = A(rows[i], columns[j]), where NULL is the identity. */
HostCsr host_permute(HostCsr a, const int32_t *rows, const int32_t *columns);

/* Element k is values[order[k]]. */
Value *gathered(const Value *values, const int32_t *order, int32_t n);

typedef struct {
    int32_t *order;
    Value *row_scales;
    Value *column_scales;
} HostMatching;

HostMatching found_matching(const strata_matrix *matrix);

/* The scaled entries are at most 1 and the matched ones are 1, which proves the product the
 * largest. Gives its logarithm to base 10. */
double check_matching(const strata_matrix *matrix);

#endif
