/* How a front gets A's entries and picks its pivots, for both back ends.
 *
 * Pivoting stays within F11, and moves nothing: where a pivot is small beside an entry below it,
 * that entry's row is added to the pivot's. With symmetry its column is added too. That is a
 * congruence, so it keeps the inertia, and does what a 2 x 2 pivot would (Bunch and Kaufman 1977).
 * A pivot that is still tiny is replaced (Li and Demmel 1998), and the Krylov method makes up for
 * it. */
#ifndef STRATA_COMMON_DIRECT_ELIMINATION_H
#define STRATA_COMMON_DIRECT_ELIMINATION_H

#include "common/atomics.h"
#include "common/direct/views.h"
#include "common/row_team.h"

#include <float.h>

/* No multiplier within F11 exceeds one over this. */
#define PIVOT_TOLERANCE 0.1

/* A pivot below TINY_PIVOT times its row's largest entry is replaced by REPLACED_PIVOT times it.
 * One at the threshold itself would leave factors too unstable to refine. Narrow factors are in
 * f32. */
#define TINY_PIVOT 1.5e-8
#define REPLACED_PIVOT 1e-4
#define TINY_NARROW_PIVOT 1e-6
#define REPLACED_NARROW_PIVOT 1e-3

HOST_DEVICE void scatter_entry(const Factors *factors, Sparse a, int32_t row, int32_t entry)
{
    if (factors->targets[entry] < 0) {
        return;
    }
    const int32_t i = factors->of_rows.first + row;
    const int32_t j = a.csr.columns[entry];
    const double value = factors->of_rows.scales[i] * load_real(a.type, a.values, entry) *
                         factors->of_columns.scales[j];
    store(factors->stored, factors->panels, factors->targets[entry], value);
    raise_key(&factors->sizes[i], key_of_number(fabs(value)));
    if (factors->form != FACTOR_LU) {
        raise_key(&factors->sizes[j], key_of_number(fabs(value)));
    }
    /* A row's first entry stands for that row, and for the column of its number. */
    if (factors->damping != 0 && entry == a.csr.offsets[row]) {
        const int64_t *diagonal = factors->targets + a.csr.nnz;
        store(factors->stored, factors->panels, diagonal[row], -factors->damping);
        store(factors->stored, factors->panels, diagonal[i], factors->damping);
    }
}

/* A definite or quasi-definite matrix is stable with its pivots as they come. */
HOST_DEVICE bool repairs_pivots(const Factors *factors)
{
    return factors->form != FACTOR_CHOLESKY && factors->damping == 0;
}

HOST_DEVICE bool outweighs(const Factors *factors, double entry, double pivot)
{
    return repairs_pivots(factors) && PIVOT_TOLERANCE * fabs(entry) > fabs(pivot);
}

/* The largest key belongs to the largest entry, and has its row in the low bits. */
HOST_DEVICE uint64_t partner_key(double entry, int32_t row)
{
    return key_of_number(fabs(entry)) / FRONT_PIVOTS * FRONT_PIVOTS + (uint64_t)row;
}

/* The row with the largest entry below a small pivot. */
typedef struct {
    double coupling; /* That entry. */
    double diagonal;
    double largest; /* In its column of what is left of F11. */
} Partner;

/* The multiple of the partner to add. Its sign avoids cancellation. With symmetry its size keeps
 * the partner's larger entries out of the pivot's column, which bounds the growth. */
HOST_DEVICE double partner_multiple(FactorForm form, double pivot, Partner partner)
{
    const bool is_lu = form == FACTOR_LU;
    const double size = is_lu ? 1 : fmin(fabs(partner.coupling) / partner.largest, 1.0);
    const double own = is_lu ? pivot : pivot + size * size * partner.diagonal;
    return (own < 0) == (partner.coupling < 0) ? size : -size;
}

/* What a pivot is judged by. */
HOST_DEVICE double row_size(const Factors *factors, int32_t place)
{
    return number_of_key(factors->sizes[factors->of_rows.order[place]]);
}

HOST_DEVICE double usable_pivot(const Factors *factors, double pivot, double size)
{
    const bool is_narrow = is_single_precision(factors->stored);
    const bool is_tiny = fabs(pivot) < (is_narrow ? TINY_NARROW_PIVOT : TINY_PIVOT) * size;
    return is_tiny && repairs_pivots(factors)
               ? copysign((is_narrow ? REPLACED_NARROW_PIVOT : REPLACED_PIVOT) * size, pivot)
               : pivot;
}

HOST_DEVICE void record_pivot(const Factors *factors, int32_t place, double found, double used)
{
    factors->pivots[place] = used;
    const bool is_invertible = fabs(used) >= DBL_MIN && fabs(used) <= 1 / DBL_MIN;
    if (!is_invertible || (factors->form == FACTOR_CHOLESKY && used < 0)) {
        raise_word(&factors->log->failure, ~(uint32_t)place);
    } else if (used != found) {
        add_to_word(&factors->log->replaced, 1);
    }
}

#endif
