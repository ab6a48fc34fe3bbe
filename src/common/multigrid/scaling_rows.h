/* A row's part in finding how to scale a level: multigrid/balance.c and multigrid/spectrum.c. */
#ifndef STRATA_COMMON_MULTIGRID_SCALING_ROWS_H
#define STRATA_COMMON_MULTIGRID_SCALING_ROWS_H

#include "common/multigrid/aggregation_rows.h"

/* 1, |a(i,i)|^-1/2 or 1 / |a(i,i)|. A bad diagonal gets 1, and is reported as it is. */
HOST_DEVICE double candidate_at(const Level *level, const Coarsening *work, int32_t row)
{
    if (work->half_powers == 0) {
        return 1;
    }
    const double scale = load_magnitude(level->a.type, level->scales, row);
    const double power =
        rounded_real(level->a.type, work->half_powers == 1 ? scale : scale * scale);
    return power != 0 && isfinite(power) ? power : 1;
}

/* The root of |A v| / (|A| v) for the candidate v, so that a 2-norm gives the mean. */
HOST_DEVICE void find_defect(const Level *level, const Coarsening *work, RowTeam team)
{
    const Sparse a = level->a;
    Number sum = 0;
    double magnitudes = 0;
    for (uint32_t e = team_first(team, a.csr), end = team_end(team, a.csr); e < end;
         e += team.size) {
        const Number term =
            load(a.type, a.values, e) *
            (work->half_powers > 0 ? candidate_at(level, work, a.csr.columns[e]) : 1);
        sum += term;
        magnitudes += magnitude(a.type, term);
    }
    const double defect =
        magnitude(a.type, team_sum_number(team, a.type, sum)) / team_sum(team, magnitudes);
    if (leads_team(team)) {
        store(a.type, work->by_row, team.row, defect <= 1 ? sqrt(defect) : 1);
    }
}

/* With no preference for any eigenvector of W A, however A is scaled. */
HOST_DEVICE double random_residual(const Level *level, int32_t row)
{
    const double uniform = root_priority(row) / (double)ROOT_BIT - 0.5;
    return uniform / sqrt(load_magnitude(level->a.type, level->weights, row));
}

#endif
