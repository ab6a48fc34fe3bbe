/* Assembling a front and eliminating its pivots, for both back ends.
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

/* No multiplier within F11 exceeds one over this. */
#define PIVOT_TOLERANCE 0.1

/* A pivot below the first of these parts of its row's largest entry is replaced by the second. One
 * at the threshold itself would leave factors too unstable to refine. Narrow factors are in f32. */
#define TINY_PIVOT 1.5e-8
#define REPLACED_PIVOT 1e-4
#define TINY_NARROW_PIVOT 1e-6
#define REPLACED_NARROW_PIVOT 1e-3

typedef struct {
    /* By columns. It ends as L11 D below its diagonal and D U11 above. */
    double entries[FRONT_PIVOTS][FRONT_PIVOTS + 1];
    double inverses[FRONT_PIVOTS]; /* Of D. */
    double sizes[FRONT_PIVOTS];
    double additions[FRONT_PIVOTS]; /* Row j gained this times row partners[j]. */
    int32_t partners[FRONT_PIVOTS];
} PivotBlock;

HOST_DEVICE void scatter_entry(const Factors *factors, Sparse a, int32_t row, int32_t entry)
{
    if (factors->targets[entry] < 0) {
        return;
    }
    const int32_t column = a.csr.columns[entry];
    const double value = factors->of_rows.scales[row] * load(a.type, a.values, entry) *
                         factors->of_columns.scales[column];
    store(factors->stored, factors->panels, factors->targets[entry], value);
    raise_key(&factors->sizes[row], key_of_number(fabs(value)));
    if (factors->form != FACTOR_LU) {
        raise_key(&factors->sizes[column], key_of_number(fabs(value)));
    }
}

/* Entry (i, j) of a child's update, or 0 if either is -1. */
HOST_DEVICE double child_entry(const Factors *factors, const Child *child, int32_t i, int32_t j)
{
    const bool swaps = factors->form != FACTOR_LU && i < j;
    return i >= 0 && j >= 0 ? load(factors->stored, factors->updates,
                                   child->updates + update_place(factors->form, child->rest,
                                                                 swaps ? j : i, swaps ? i : j))
                            : 0;
}

/* A's part of entry (i, j) of F11. */
HOST_DEVICE double own_block_entry(const Factors *factors, const Front *front, int32_t i, int32_t j)
{
    const bool swaps = factors->form != FACTOR_LU && i < j;
    return load(factors->stored, factors->panels,
                block_start(factors->form, front) +
                    (swaps ? i * front->pivots + j : j * front->pivots + i));
}

/* The largest magnitude in a column from row `first` on, with its row in the low bits. */
HOST_DEVICE uint64_t largest_in_column(const PivotBlock *block, int32_t pivots, int32_t column,
                                       int32_t first, RowTeam team)
{
    uint64_t best = 0;
    for (int32_t i = first + (int32_t)team.member; i < pivots; i += (int32_t)team.size) {
        const uint64_t key = key_of_number(fabs(block->entries[column][i]));
        best = larger_key(best, key / FRONT_PIVOTS * FRONT_PIVOTS + (uint64_t)i);
    }
    return team_max(team, best);
}

/* The multiple's sign avoids cancellation. With symmetry its size keeps the partner's larger
 * entries out of the pivot's column, which bounds the growth. */
HOST_DEVICE void add_partner(PivotBlock *block, FactorForm form, int32_t pivots, int32_t j,
                             RowTeam team)
{
    const int32_t partner =
        (int32_t)(largest_in_column(block, pivots, j, j + 1, team) % FRONT_PIVOTS);
    const double coupling = block->entries[j][partner];
    double multiple = 1;
    double own = block->entries[j][j];
    if (form == FACTOR_LDL) {
        multiple =
            fmin(fabs(coupling) / number_of_key(largest_in_column(block, pivots, partner, j, team)),
                 1.0);
        own += multiple * multiple * block->entries[partner][partner];
    }
    multiple = (own < 0) == (coupling < 0) ? multiple : -multiple;
    team_barrier();
    for (int32_t c = j + (int32_t)team.member; c < pivots; c += (int32_t)team.size) {
        block->entries[c][j] += multiple * block->entries[c][partner];
    }
    team_barrier();
    for (int32_t i = j + (int32_t)team.member; i < pivots && form == FACTOR_LDL;
         i += (int32_t)team.size) {
        block->entries[j][i] += multiple * block->entries[partner][i];
    }
    if (team.member == 0) {
        block->partners[j] = partner;
        block->additions[j] = multiple;
    }
    team_barrier();
}

HOST_DEVICE double usable_pivot(const Factors *factors, double pivot, double size)
{
    const bool is_narrow = is_single_precision(factors->stored);
    const bool is_tiny = fabs(pivot) < (is_narrow ? TINY_NARROW_PIVOT : TINY_PIVOT) * size;
    return is_tiny && factors->form != FACTOR_CHOLESKY
               ? copysign((is_narrow ? REPLACED_NARROW_PIVOT : REPLACED_PIVOT) * size, pivot)
               : pivot;
}

HOST_DEVICE void record_pivot(const Factors *factors, int32_t place, double found, double used)
{
    factors->pivots[place] = used;
    if (!isfinite(used) || !isfinite(1 / used) || (factors->form == FACTOR_CHOLESKY && used < 0)) {
        raise_word(&factors->log->failure, ~(uint32_t)place);
    } else if (used != found) {
        add_to_word(&factors->log->replaced, 1);
    }
}

/* A batch's loads come before its stores, as a compiler cannot tell that they are apart. */
HOST_DEVICE void eliminate_in_block(PivotBlock *block, int32_t pivots, int32_t i, int32_t j,
                                    double multiplier)
{
    enum { BATCH = 8 };
    for (int32_t first = j + 1; first < pivots; first += BATCH) {
        double results[BATCH];
        for (int32_t k = 0; k < BATCH; k++) {
            const int32_t c = first + k < pivots ? first + k : first;
            results[k] = block->entries[c][i] - multiplier * block->entries[c][j];
        }
        for (int32_t k = 0; k < BATCH; k++) {
            if (first + k < pivots) {
                block->entries[first + k][i] = results[k];
            }
        }
    }
}

/* The team is a whole warp, or the CPU's one thread. Of the teams that factor one block, one
 * records.
 */
HOST_DEVICE void factor_block(const Factors *factors, const Front *front, PivotBlock *block,
                              bool records, RowTeam team)
{
    const int32_t pivots = front->pivots;
    uint32_t negative = 0;
    for (int32_t j = 0; j < pivots; j++) {
        bool is_outweighed = false;
        for (int32_t i = j + 1 + (int32_t)team.member; i < pivots; i += (int32_t)team.size) {
            is_outweighed |=
                PIVOT_TOLERANCE * fabs(block->entries[j][i]) > fabs(block->entries[j][j]);
        }
        if (!all_teams_idle(busy_if(team, is_outweighed && factors->form != FACTOR_CHOLESKY))) {
            add_partner(block, factors->form, pivots, j, team);
        } else if (team.member == 0) {
            block->additions[j] = 0;
        }
        const double found = block->entries[j][j];
        const double used = usable_pivot(factors, found, block->sizes[j]);
        const double inverse = 1 / used;
        for (int32_t i = j + 1 + (int32_t)team.member; i < pivots; i += (int32_t)team.size) {
            eliminate_in_block(block, pivots, i, j, block->entries[j][i] * inverse);
        }
        negative += used < 0;
        if (team.member == 0) {
            block->inverses[j] = inverse;
        }
        team_barrier();
    }
    /* The diagonal still holds each pivot as it was found. */
    for (int32_t j = (int32_t)team.member; j < pivots && records; j += (int32_t)team.size) {
        const double found = block->entries[j][j];
        record_pivot(factors, front->first + j, found,
                     usable_pivot(factors, found, block->sizes[j]));
    }
    if (records && team.member == 0 && negative > 0) {
        add_to_word(&factors->log->negative, negative);
    }
}

/* Turns a row of [I; F21] or of [I; F12^T] into that of a panel. Adding rows of F11 has added those
 * of F12. Every index of `row` is a constant once the loops are unrolled. */
HOST_DEVICE void eliminate_row(const PivotBlock *block, int32_t pivots, bool is_upper,
                               double row[FRONT_PIVOTS])
{
    UNROLL
    for (int32_t j = 0; j < FRONT_PIVOTS; j++) {
        if (j >= pivots) {
            break;
        }
        if (is_upper && block->additions[j] != 0) {
            double partner = 0;
            UNROLL
            for (int32_t c = j + 1; c < FRONT_PIVOTS; c++) {
                partner = c == block->partners[j] ? row[c] : partner;
            }
            row[j] += block->additions[j] * partner;
        }
        row[j] *= block->inverses[j];
        UNROLL
        for (int32_t c = j + 1; c < FRONT_PIVOTS; c++) {
            row[c] -=
                c < pivots ? row[j] * (is_upper ? block->entries[j][c] : block->entries[c][j]) : 0;
        }
    }
}

#endif
