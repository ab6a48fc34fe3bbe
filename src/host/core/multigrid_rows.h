/* A row's part in multigrid's numeric phase and in its cycle. */
#ifndef STRATA_CORE_MULTIGRID_ROWS_H
#define STRATA_CORE_MULTIGRID_ROWS_H

#include "core/aggregation_rows.h"

#include <float.h>

/* P = (I - SMOOTHING_WEIGHT W A) T, where T copies each aggregate's value to its rows. The textbook
 * has 4/3, but the largest eigenvalue of W A is below 1 on coarse levels. */
#define SMOOTHING_WEIGHT 1.5

/* A coarse diagonal is a sum in which large terms cancel. Its noise is this part of their size. */
HOST_DEVICE double noise_part(strata_type type)
{
    return 4 * (type == STRATA_F64 ? DBL_EPSILON : FLT_EPSILON);
}

/* A pivot that is lost in its noise belongs to a null vector, such as the constants of a pure
 * Neumann problem. With the size of its terms in its place, that vector is not amplified. */
HOST_DEVICE double pivot_above_noise(strata_type type, double pivot, double noise)
{
    return fabs(pivot) <= noise ? noise / noise_part(type) : pivot;
}

/* A bad diagonal gets a scale of 0, so that it spoils no other row. */
HOST_DEVICE void scale_diagonal(const Level *level, int32_t row)
{
    const Sparse a = level->a;
    const int32_t entry = find_entry(a.csr, row, row);
    double diagonal = load(a.type, a.values, entry);
    if (level->log != NULL) {
        store(a.type, level->noise, row, noise_part(a.type) * fabs(diagonal));
    } else {
        diagonal = pivot_above_noise(a.type, diagonal, load(a.type, level->noise, row));
        store(a.type, a.values, entry, diagonal);
    }
    const bool is_good = isfinite(diagonal) && diagonal != 0;
    store(a.type, level->scales, row, is_good ? copysign(1 / sqrt(fabs(diagonal)), diagonal) : 0);
}

HOST_DEVICE void log_failed_row(PivotLog *log, uint32_t row)
{
#ifdef __CUDA_ARCH__
    atomicMin(&log->first_failed_row, row);
#else
    log->first_failed_row = row < log->first_failed_row ? row : log->first_failed_row;
#endif
}

/* 1 / w(i) is the sum of |a(i,j)| sqrt(|a(i,i) / a(j,j)|). By Gershgorin's theorem no eigenvalue of
 * W A then exceeds 1, however the unknowns are scaled. */
HOST_DEVICE void weigh_row(const Level *level, RowTeam team)
{
    const Sparse a = level->a;
    double sum = 0;
    for (uint32_t e = team_first(team, a.csr), end = team_end(team, a.csr); e < end;
         e += team.size) {
        sum += fabs(load(a.type, a.values, e) * load(a.type, level->scales, a.csr.columns[e]));
    }
    sum = team_sum(team, sum);
    if (team.member != 0) {
        return;
    }
    const double scale = load(a.type, level->scales, team.row);
    double weight = rounded(a.type, scale / sum);
    if (level->log != NULL && (weight == 0 || !isfinite(weight))) {
        log_failed_row(level->log, (uint32_t)team.row);
        weight = scale != 0 ? sum / scale
                            : load(a.type, a.values, find_entry(a.csr, team.row, team.row));
    }
    store(a.type, level->weights, team.row, weight);
}

/* Couplings to aggregates outside the row of P count for the row's own, so P keeps constants
 * wherever A has them for a null vector. */
HOST_DEVICE void interpolate_row(const Level *level, RowTeam team)
{
    const Sparse a = level->a;
    const int32_t first = level->p.csr.offsets[team.row];
    const int32_t count = level->p.csr.offsets[team.row + 1] - first;
    int32_t columns[PROLONGATOR_WIDTH];
    double sums[PROLONGATOR_WIDTH];
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        columns[k] = k < count ? level->p.csr.columns[first + k] : NO_AGGREGATE;
        sums[k] = 0;
    }
    double total = 0;
    for (uint32_t e = team_first(team, a.csr), end = team_end(team, a.csr); e < end;
         e += team.size) {
        const int32_t aggregate = level->aggregates[a.csr.columns[e]];
        const double value = load(a.type, a.values, e);
        if (aggregate != NO_AGGREGATE && same_component(level, team.row, a.csr.columns[e])) {
            total += value;
            for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
                sums[k] += aggregate == columns[k] ? value : 0;
            }
        }
    }
    const int32_t own = level->aggregates[team.row];
    const double weight = SMOOTHING_WEIGHT * load(a.type, level->weights, team.row);
    double own_value = 1 - fmax(weight * team_sum(team, total), 0.0);
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        sums[k] = -weight * team_sum(team, sums[k]);
        own_value -= columns[k] != own ? sums[k] : 0;
    }
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        if (team.member == 0 && k < count) {
            store(a.type, level->p.values, first + k, columns[k] == own ? own_value : sums[k]);
        }
    }
}

/* Takes R's values from P, and the noise down a level. */
HOST_DEVICE void restrict_row(const Level *level, RowTeam team)
{
    const strata_type type = level->a.type;
    const Csr r = level->r.csr;
    double noise = 0;
    for (uint32_t e = team_first(team, r), end = team_end(team, r); e < end; e += team.size) {
        const double value = load(type, level->p.values, level->r_sources[e]);
        noise += fabs(value) * load(type, level->noise, r.columns[e]);
        store(type, level->r.values, e, value);
    }
    noise = team_sum(team, noise);
    if (team.member == 0) {
        store(type, level->coarse_noise, team.row, noise);
    }
}

HOST_DEVICE void pass_row(RowPass pass, const RowWork *work, RowTeam team)
{
    const Level *level = &work->level;
    const Coarsening *coarsening = &work->coarsening;
    switch (pass) {
    case PASS_DIAGONAL:
        scale_diagonal(level, team.row);
        break;
    case PASS_COMPONENT:
        level->components[team.row] = team.row % coarsening->unknowns_per_node;
        break;
    case PASS_COUNT_ROOT:
        count_root(level, coarsening, team.row);
        break;
    case PASS_NUMBER:
        number_aggregate(level, coarsening, team.row);
        break;
    case PASS_LIST:
        list_columns(level, coarsening, team.row);
        break;
    case PASS_WEIGH:
        weigh_row(level, team);
        break;
    case PASS_STRONGEST:
        find_strongest(level, coarsening, team);
        break;
    case PASS_LINK:
        find_links(level, coarsening, team);
        break;
    case PASS_SPREAD:
        spread_labels(level, coarsening, team);
        break;
    case PASS_ELECT:
        elect_root(level, coarsening, team);
        break;
    case PASS_JOIN:
        join_aggregate(level, coarsening, team);
        break;
    case PASS_CHOOSE:
        choose_columns(level, coarsening, team);
        break;
    case PASS_INTERPOLATE:
        interpolate_row(level, team);
        break;
    default:
        restrict_row(level, team);
    }
}

HOST_DEVICE void rescale_entry(Rescaling rescaling, int32_t row, int32_t entry)
{
    const Sparse matrix = rescaling.matrix;
    double factor = 1;
    if (rescaling.row_weights != NULL) {
        factor = load(matrix.type, rescaling.row_weights, row);
    }
    if (rescaling.column_weights != NULL) {
        factor /= load(matrix.type, rescaling.column_weights, matrix.csr.columns[entry]);
    }
    store(rescaling.stored_type, rescaling.stored, entry,
          factor * load(matrix.type, matrix.values, entry));
}

HOST_DEVICE void weigh_right_side_row(RightSide side, int32_t row)
{
    const double weighted =
        load(side.type, side.weights, row) * load(side.type, side.b.values, row * side.b.stride);
    store(side.type, side.weighted, row, pivot_log_failed(*side.log) ? NAN : weighted);
}

/* `sum` is the row of the matrix times the input's vector. */
HOST_DEVICE void finish_step(const CycleStep *step, strata_type type, int32_t row, double sum)
{
    double result = step->input.factor * sum;
    for (int k = 0; k < STEP_ADDENDS; k++) {
        if (step->addends[k].vector != NULL) {
            result += step->addends[k].factor * load(type, step->addends[k].vector, row);
        }
    }
    store(type, step->result.values, row * step->result.stride, result);
}

HOST_DEVICE void step_row(const CycleStep *step, RowTeam team)
{
    const Sparse matrix = step->matrix;
    const bool is_dense = matrix.csr.columns == NULL;
    const int32_t begin = is_dense ? team.row * matrix.csr.cols : matrix.csr.offsets[team.row];
    const int32_t length = is_dense ? matrix.csr.cols : matrix.csr.offsets[team.row + 1] - begin;
    double sum = 0;
    for (int32_t k = (int32_t)team.member; k < length; k += (int32_t)team.size) {
        const int32_t e = begin + k;
        const int32_t column = is_dense ? k : matrix.csr.columns[e];
        sum += load(matrix.type, matrix.values, e) * load(step->type, step->input.vector, column);
    }
    sum = team_sum(team, sum);
    if (team.member == 0) {
        finish_step(step, step->type, team.row, sum);
    }
}

#endif
