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
#include "common/direct/symmetry.h"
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
    const int64_t target = factors->targets[entry];
    if (target < 0) {
        return;
    }
    const int32_t i = factors->of_rows.first + row;
    const int32_t j = a.csr.columns[entry];
    const Number value =
        factors->of_rows.scales[i] * load(a.type, a.values, entry) * factors->of_columns.scales[j];
    store(
        factors->stored, factors->panels, target_place(target),
        conjugate_if(target_is_mirrored(target) && found_hermitian(factors, factors->log), value));
    const uint64_t size = key_of_number(magnitude(a.type, value));
    raise_key(&factors->sizes[i], size);
    if (factors->form != FACTOR_LU) {
        raise_key(&factors->sizes[j], size);
    }
    /* A row's first entry stands for that row, and for the column of its number. */
    if (factors->damping != 0 && entry == a.csr.offsets[row]) {
        const int64_t *diagonal = factors->targets + a.csr.nnz;
        store(factors->stored, factors->panels, target_place(diagonal[row]),
              make_number(-factors->damping, 0));
        store(factors->stored, factors->panels, target_place(diagonal[i]),
              make_number(factors->damping, 0));
    }
}

/* A definite or quasi-definite matrix is stable with its pivots as they come. */
HOST_DEVICE bool repairs_pivots(const Factors *factors)
{
    return factors->form != FACTOR_CHOLESKY && factors->damping == 0;
}

/* |re| + |im|, by which LAPACK picks pivots too. Every step waits for it, so it takes no root. */
HOST_DEVICE double weight(const Factors *factors, Number value)
{
    const double real = fabs(real_part(value));
    return is_complex(factors->stored) ? real + fabs(imaginary_part(value)) : real;
}

HOST_DEVICE bool outweighs(const Factors *factors, Number entry, Number pivot)
{
    return repairs_pivots(factors) &&
           PIVOT_TOLERANCE * weight(factors, entry) > weight(factors, pivot);
}

/* The largest key belongs to the largest entry, and has its row in the low bits. */
HOST_DEVICE uint64_t partner_key(const Factors *factors, Number entry, int32_t row)
{
    return key_of_number(weight(factors, entry)) / FRONT_PIVOTS * FRONT_PIVOTS + (uint64_t)row;
}

/* The row with the largest entry below a small pivot. */
typedef struct {
    Number coupling; /* That entry. */
    Number diagonal;
    double largest; /* The weight, in its column of what is left of F11. */
} Partner;

/* The multiple of the partner's row to add; its column takes the mirrored one. Its phase makes the
 * coupling's share of the pivot real, with the sign that avoids cancellation. With symmetry its
 * size keeps the partner's larger entries out of the pivot's column, which bounds the growth. */
HOST_DEVICE Number partner_multiple(const Factors *factors, Number pivot, Partner partner)
{
    const strata_type type = factors->stored;
    const bool is_lu = factors->form == FACTOR_LU;
    const double size = is_lu ? 1 : fmin(weight(factors, partner.coupling) / partner.largest, 1.0);
    const Number multiple = size * conjugate(phase(type, partner.coupling));
    const Number square = times(type, multiple, mirrored(factors, multiple));
    const Number own = is_lu ? pivot : pivot + times(type, square, partner.diagonal);
    return real_part(own) < 0 ? -multiple : multiple;
}

/* What a pivot is judged by. */
HOST_DEVICE double row_size(const Factors *factors, int32_t place)
{
    return number_of_key(factors->sizes[factors->of_rows.order[place]]);
}

/* A Hermitian matrix's pivots are real, but for rounding. */
HOST_DEVICE Number cleaned_pivot(const Factors *factors, Number pivot)
{
    return factors->is_hermitian ? make_number(real_part(pivot), 0) : pivot;
}

HOST_DEVICE bool needs_replacing(const Factors *factors, Number pivot, double size)
{
    const double tiny = is_single_precision(factors->stored) ? TINY_NARROW_PIVOT : TINY_PIVOT;
    return weight(factors, cleaned_pivot(factors, pivot)) < tiny * size && repairs_pivots(factors);
}

HOST_DEVICE Number usable_pivot(const Factors *factors, Number found, double size)
{
    const Number pivot = cleaned_pivot(factors, found);
    if (!needs_replacing(factors, found, size)) {
        return pivot;
    }
    const double replaced =
        (is_single_precision(factors->stored) ? REPLACED_NARROW_PIVOT : REPLACED_PIVOT) * size;
    return is_complex(factors->stored) && imaginary_part(pivot) != 0
               ? replaced * phase(factors->stored, pivot)
               : make_number(copysign(replaced, real_part(pivot)), 0);
}

/* Whether a pivot that has to be real is not. Where A is Hermitian, only rounding can be to blame.
 */
HOST_DEVICE bool is_wrongly_complex(const Factors *factors, Number found, double size)
{
    if (!is_complex(factors->stored)) {
        return false;
    }
    const bool is_suspect = factors->is_hermitian ? factors->log->complex_diagonal != 0
                                                  : factors->form == FACTOR_CHOLESKY;
    const double rounding = ASSEMBLY_ROUNDING_UNITS * machine_epsilon(factors->stored) * size;
    return !isfinite(imaginary_part(found)) ||
           (is_suspect && fabs(imaginary_part(found)) > rounding);
}

HOST_DEVICE void record_pivot(const Factors *factors, int32_t place, Number found, double size)
{
    const bool is_wrong = is_wrongly_complex(factors, found, size);
    const Number used = is_wrong ? found : usable_pivot(factors, found, size);
    store(working_type(factors), factors->pivots, place, used);
    const bool is_invertible =
        weight(factors, used) >= DBL_MIN && weight(factors, used) <= 1 / DBL_MIN;
    if (is_wrong || !is_invertible || (factors->form == FACTOR_CHOLESKY && real_part(used) < 0)) {
        raise_word(&factors->log->failure, ~(uint32_t)place);
    } else if (needs_replacing(factors, found, size)) {
        add_to_word(&factors->log->replaced, 1);
    }
}

#endif
