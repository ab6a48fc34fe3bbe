/* A team inverts a node's diagonal block D, by Gauss-Jordan elimination with partial pivoting on
 * the tableau [D I]. Each member owns some of its columns.
 */
#ifndef STRATA_COMMON_BLOCKS_INVERSION_H
#define STRATA_COMMON_BLOCKS_INVERSION_H

#include "common/pivot.h"
#include "common/row_team.h"

typedef struct {
    strata_type type;
    int32_t size;
    Dense block;   /* D, which is only read. */
    void *tableau; /* Room for `size` rows of 2 `size`. It ends with D^-1 in its right half. */
    PivotRule rule;
    PivotLog *log;
    void *pivots;      /* Gets one for each of the matrix's rows. */
    bool has_replaced; /* One of its pivots. */
} Inversion;

HOST_DEVICE Number tableau_at(const Inversion *work, int32_t i, int32_t j)
{
    return load(work->type, work->tableau, 2 * work->size * i + j);
}

HOST_DEVICE Number inverse_at(const Inversion *work, int32_t i, int32_t j)
{
    return tableau_at(work, i, work->size + j);
}

/* Without exchanges, the pivots tell whether D is positive definite. */
HOST_DEVICE int32_t choose_pivot_row(const Inversion *work, int32_t k)
{
    int32_t best = k;
    double largest = magnitude(work->type, tableau_at(work, k, k));
    for (int32_t i = k + 1; i < work->size && !work->rule.must_be_positive; i++) {
        const double size = magnitude(work->type, tableau_at(work, i, k));
        best = size > largest ? i : best;
        largest = fmax(largest, size);
    }
    return best;
}

/* The reciprocal of the pivot that is used for a row of the matrix. */
HOST_DEVICE Number settle_block_pivot(Inversion *work, RowTeam team, int32_t row, Number value)
{
    const strata_type type = work->type;
    Number pivot = natural_pivot(work->rule, value);
    const double threshold = pivot_threshold(work->rule, row);
    if (pivot_needs_replacing(work->rule, type, threshold, pivot)) {
        pivot = rounded(type, pivot_replacement(work->rule, type, threshold, pivot));
        work->has_replaced = true;
        if (leads_team(team)) {
            log_replacement(work->log);
        }
    }
    const Number inverse = over(type, 1, pivot);
    if (leads_team(team)) {
        store(type, work->pivots, row, pivot);
        if (pivot_is_bad(work->rule, type, pivot, rounded(type, inverse))) {
            log_failure(work->log, row);
        }
    }
    return inverse;
}

/* Step k on one column, where row `best` is exchanged with row k. The pivot's own column is never
 * needed again, so it stays as it is. */
HOST_DEVICE void eliminate_in_column(strata_type type, int32_t size, int32_t k, int32_t best,
                                     Number inverse, const void *__restrict__ pivot_column,
                                     void *__restrict__ column)
{
    const int64_t stride = 2 * (int64_t)size;
    const Number top = times(type, load(type, column, best * stride), inverse);
    store(type, column, best * stride, load(type, column, k * stride));
    for (int32_t i = 0; i < size; i++) {
        const Number factor = load(type, pivot_column, (i == best ? k : i) * stride);
        store(type, column, i * stride,
              i == k ? top : load(type, column, i * stride) - times(type, factor, top));
    }
}

HOST_DEVICE void invert_block(Inversion *work, RowTeam team)
{
    const strata_type type = work->type;
    const int32_t size = work->size;
    const int32_t columns = team.is_busy ? 2 * size : 0;
    for (int32_t j = (int32_t)team.member; j < columns; j += (int32_t)team.size) {
        for (int32_t i = 0; i < size; i++) {
            store(type, work->tableau, 2 * size * i + j,
                  j < size ? load(type, work->block.values, dense_index(work->block, i, j))
                           : make_number(j - size == i, 0));
        }
    }
    const Dense tableau = {work->tableau, 2 * (int64_t)size, 1};
    for (int32_t k = 0; k < size; k++) {
        teams_meet();
        if (team.is_busy) {
            const int32_t best = choose_pivot_row(work, k);
            const Number inverse =
                settle_block_pivot(work, team, team.row * size + k, tableau_at(work, best, k));
            for (int32_t j = k + 1 + (int32_t)team.member; j < columns; j += (int32_t)team.size) {
                eliminate_in_column(type, size, k, best, inverse,
                                    from_column(type, tableau, k).values,
                                    from_column(type, tableau, j).values);
            }
        }
    }
    teams_meet();
}

/* Two traces tell whether the inverse X is only rounding, and no scaling of rows or unknowns
 * changes either. That of |X| |D| bounds D's condition from below, and that of X D is D's rank. The
 * last pivot then counts as zero. */
HOST_DEVICE void check_inverse(const Inversion *work, RowTeam team)
{
    const int32_t size = work->size;
    double condition = 0;
    double rank = 0;
    for (int32_t i = (int32_t)team.member; i < size && team.is_busy; i += (int32_t)team.size) {
        for (int32_t j = 0; j < size; j++) {
            const Number term =
                times(work->type, inverse_at(work, i, j),
                      load(work->type, work->block.values, dense_index(work->block, j, i)));
            condition += magnitude(work->type, term);
            rank += real_part(term);
        }
    }
    condition = team_sum(team, condition);
    rank = team_sum(team, rank);
    if (leads_team(team) && !work->has_replaced &&
        (condition * machine_epsilon(work->type) >= 1 || fabs(rank - size) > 0.5)) {
        const int32_t last_row = (team.row + 1) * size - 1;
        store(work->type, work->pivots, last_row, 0);
        log_failure(work->log, last_row);
    }
}

#endif
