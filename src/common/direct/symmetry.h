/* Whether the lower triangle of a complex A stands for a Hermitian matrix or a symmetric one.
 *
 * Both have the same analysis, so each numeric phase tells by its own values. A pair of entries
 * that mirror each other in only one of the two ways decides. Without such a pair, the diagonal
 * does. */
#ifndef STRATA_COMMON_DIRECT_SYMMETRY_H
#define STRATA_COMMON_DIRECT_SYMMETRY_H

#include "common/atomics.h"
#include "common/direct/views.h"
#include "common/statistics.h"

/* An augmented system is Hermitian whatever A is. */
HOST_DEVICE bool symmetry_is_open(const Factors *factors)
{
    return is_complex(factors->stored) && factors->form != FACTOR_LU && factors->damping == 0;
}

/* Looking first spares the flag most of its atomics. */
HOST_DEVICE void raise_flag(uint32_t *flag)
{
    if (*flag == 0) {
        raise_word(flag, 1);
    }
}

HOST_DEVICE void note_symmetry(FrontLog *log, Sparse a, int32_t row, int32_t entry)
{
    const int32_t column = a.csr.columns[entry];
    const Number value = load(a.type, a.values, entry);
    if (column > row || imaginary_part(value) == 0 || !is_finite(a.type, value)) {
        return;
    }
    ValueStatistics pair;
    memset(&pair, 0, sizeof pair);
    compare_with_mirror(&pair, a, row, entry, find_mirror(a.csr, row, column));
    if (pair.non_hermitian_past_rounding && !pair.asymmetric_past_rounding) {
        raise_flag(column == row ? &log->complex_diagonal : &log->plain_mirror);
    } else if (pair.asymmetric_past_rounding && !pair.non_hermitian_past_rounding) {
        raise_flag(&log->conjugate_mirror);
    }
}

/* Once every entry is noted. It is false for a real type, which has nothing to conjugate. */
HOST_DEVICE bool found_hermitian(const Factors *factors, const FrontLog *log)
{
    if (!is_complex(factors->stored) || factors->form == FACTOR_LU) {
        return false;
    }
    return log->conjugate_mirror != 0 ||
           (log->plain_mirror == 0 &&
            (log->complex_diagonal == 0 || factors->form == FACTOR_CHOLESKY));
}

#endif
