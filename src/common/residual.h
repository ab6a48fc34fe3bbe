/* r = b - A x, as accurate as if computed in twice the precision of a double: algorithm Dot2 of
 * Ogita, Rump and Oishi (2005). A plain residual has an error of about epsilon |A| |x|, so that of
 * a huge x can look like 0. */
#ifndef STRATA_COMMON_RESIDUAL_H
#define STRATA_COMMON_RESIDUAL_H

#include "common/row_team.h"

typedef struct {
    Sparse a;
    const void *x;
    const void *b; /* NULL stands for zeros. */
    void *r;
    void *maxima; /* It gets each row's largest |a(i,j)|, or 1 for a row of zeros. */
    /* An r(i) that is within the rounding of b(i) is given as 0: no x can improve on it. */
    bool ignores_rounding;
} Residual;

/* The sum is high + low. */
typedef struct {
    double high;
    double low;     /* The rounding errors so far, */
    double errors;  /* and the sum of their magnitudes. */
    double largest; /* Of the terms' factors from A. */
} CompensatedSum;

/* Knuth's TwoSum finds the error of the addition exactly. */
HOST_DEVICE CompensatedSum compensated_add(CompensatedSum a, CompensatedSum b)
{
    const double high = a.high + b.high;
    const double from_b = high - a.high;
    const double error = (a.high - (high - from_b)) + (b.high - from_b);
    const CompensatedSum sum = {high, a.low + b.low + error, a.errors + b.errors + fabs(error),
                                fmax(a.largest, b.largest)};
    return sum;
}

HOST_DEVICE CompensatedSum exact_product(double a, double b)
{
#ifdef __CUDA_ARCH__
    const double high = __dmul_rn(a, b); /* It must not fuse with the addition that follows. */
#else
    const double high = a * b;
#endif
    const double low = fma(a, b, -high);
    const CompensatedSum product = {high, low, fabs(low), fabs(a)};
    return product;
}

/* The team's first member gets the sum over its entries of a(i,j) x(j). */
HOST_DEVICE CompensatedSum compensated_product(const Residual *residual, RowTeam team)
{
    const Sparse a = residual->a;
    CompensatedSum sum = {0, 0, 0, 0};
    for (uint32_t first = team_first(team, a.csr), end = team_end(team, a.csr); first < end;
         first += TEAM_BATCH * team.size) {
        for (uint32_t k = 0; k < TEAM_BATCH; k++) {
            const uint32_t e = batch_entry(team, first, k, end);
            const double x = load_real(a.type, residual->x, a.csr.columns[e]);
            const double value = load_real(a.type, a.values, e);
            if (batch_has(team, first, k, end)) {
                sum = compensated_add(sum, exact_product(value, x));
            }
        }
    }
#ifdef __CUDA_ARCH__
    for (int distance = min((int)team.size, warpSize) / 2; distance > 0; distance /= 2) {
        const CompensatedSum other = {__shfl_xor_sync(UINT32_MAX, sum.high, distance),
                                      __shfl_xor_sync(UINT32_MAX, sum.low, distance),
                                      __shfl_xor_sync(UINT32_MAX, sum.errors, distance),
                                      __shfl_xor_sync(UINT32_MAX, sum.largest, distance)};
        sum = compensated_add(sum, other);
    }
#endif
    return sum;
}

/* Even this precision has a limit, so no residual is given as less than its own uncertainty. */
HOST_DEVICE void store_residual(const Residual *residual, int32_t row, CompensatedSum product)
{
    const strata_type type = residual->a.type;
    const double b = residual->b != NULL ? load_real(type, residual->b, row) : 0;
    const double r = (b - product.high) - product.low;
    const double kept = fabs(r) < DBL_EPSILON * product.errors ? DBL_EPSILON * product.errors : r;
    const bool is_ignored =
        residual->ignores_rounding && fabs(kept) <= 2 * machine_epsilon(type) * fabs(b);
    store(type, residual->r, row, is_ignored ? 0 : kept);
    store(type, residual->maxima, row, product.largest > 0 ? product.largest : 1);
}

#endif
