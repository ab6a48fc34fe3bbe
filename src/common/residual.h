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
    void *maxima; /* It gets the largest part in each row of A, or 1 for a row of zeros. */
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

/* The team's first member gets one part of the sum over its entries of a(i,j) x(j). The imaginary
 * part is the real one of that with -i x(j). */
HOST_DEVICE CompensatedSum compensated_product(const Residual *residual, RowTeam team, int32_t part)
{
    const Sparse a = residual->a;
    CompensatedSum sum = {0, 0, 0, 0};
    for (uint32_t first = team_first(team, a.csr), end = team_end(team, a.csr); first < end;
         first += TEAM_BATCH * team.size) {
        for (uint32_t k = 0; k < TEAM_BATCH; k++) {
            const uint32_t e = batch_entry(team, first, k, end);
            const Number given = load(a.type, residual->x, a.csr.columns[e]);
            const Number x =
                part == 0 ? given : make_number(imaginary_part(given), -real_part(given));
            const Number value = load(a.type, a.values, e);
            if (batch_has(team, first, k, end)) {
                sum = compensated_add(sum, exact_product(real_part(value), real_part(x)));
                sum = is_complex(a.type)
                          ? compensated_add(
                                sum, exact_product(-imaginary_part(value), imaginary_part(x)))
                          : sum;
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
HOST_DEVICE void store_residual(const Residual *residual, int32_t row, int32_t part,
                                CompensatedSum product)
{
    const strata_type type = residual->a.type;
    const Number b = residual->b != NULL ? load(type, residual->b, row) : 0;
    const double r = ((part == 0 ? real_part(b) : imaginary_part(b)) - product.high) - product.low;
    const double kept = fabs(r) < DBL_EPSILON * product.errors ? DBL_EPSILON * product.errors : r;
    const bool is_ignored =
        residual->ignores_rounding && fabs(kept) <= 2 * machine_epsilon(type) * magnitude(type, b);
    store(scalar_traits(type).real, residual->r, (int64_t)row * value_parts(type) + part,
          is_ignored ? 0 : kept);
    store(type, residual->maxima, row, product.largest > 0 ? product.largest : 1);
}

HOST_DEVICE void find_row_residual(const Residual *residual, RowTeam team)
{
    for (int32_t part = 0; part < value_parts(residual->a.type); part++) {
        const CompensatedSum product = compensated_product(residual, team, part);
        if (leads_team(team)) {
            store_residual(residual, team.row, part, product);
        }
    }
}

#endif
