/* Multigrid's passes as loops over common/multigrid's rows, and the coarsest level's inverse. */
#include "backend/cpu/cpu.h"
#include "common/contract/multigrid_ops.h"
#include "common/multigrid/node_items.h"
#include "common/multigrid/rows.h"

static strata_status pass_over_rows(strata_context *context, RowPass pass, const RowWork *work)
{
    (void)context;
    for (int32_t row = 0; row < work->level.a.csr.rows; row++) {
        pass_row(pass, work, team_of_one(row));
    }
    return STRATA_OK;
}

static strata_status pass_nodes(strata_context *context, NodePass pass, const NodeWork *work)
{
    (void)context;
    for (int64_t item = 0, items = node_items(pass, work); item < items; item++) {
        pass_item(pass, work, item);
    }
    return STRATA_OK;
}

static strata_status scan(strata_context *context, int32_t *counts, int32_t rows, int32_t *total)
{
    (void)context;
    *total = 0;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t count = counts[row];
        counts[row] = *total;
        *total += count;
    }
    counts[rows] = *total;
    return STRATA_OK;
}

static strata_status scale_from_log(strata_context *context, LanczosLog *log)
{
    (void)context;
    find_weight_scale(log);
    return STRATA_OK;
}

static strata_status rescale(strata_context *context, Rescaling rescaling)
{
    (void)context;
    const Csr csr = rescaling.matrix.csr;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            store(rescaling.stored_type, rescaling.stored, e, rescaled_entry(rescaling, row, e));
        }
    }
    return STRATA_OK;
}

/* By now column k holds, above its diagonal, the vector v with v^H A v = pivot k. That gives the
 * bound on the pivot's rounding error. */
static Number choose_pivot(const Level *level, Number dense[][DENSE_ROWS], int32_t k)
{
    const strata_type type = level->a.type;
    double noise = load_real(type, level->noise, k);
    for (int32_t i = 0; i < k; i++) {
        noise += squared_magnitude(type, dense[i][k]) * load_real(type, level->noise, i);
    }
    return pivot_above_noise(type, dense[k][k], noise);
}

static void eliminate(strata_type type, Number dense[][DENSE_ROWS], int32_t n, int32_t k,
                      Number pivot)
{
    dense[k][k] = 1;
    for (int32_t j = 0; j < n; j++) {
        dense[k][j] = over(type, dense[k][j], pivot);
    }
    for (int32_t i = 0; i < n; i++) {
        if (i != k) {
            const Number factor = dense[i][k];
            dense[i][k] = 0;
            for (int32_t j = 0; j < n; j++) {
                dense[i][j] -= times(type, factor, dense[k][j]);
            }
        }
    }
}

static strata_status invert(strata_context *context, const Level *level, void *scratch,
                            void *inverse)
{
    (void)context;
    const Sparse a = level->a;
    const int32_t n = a.csr.rows;
    Number(*dense)[DENSE_ROWS] = scratch;
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; j < n; j++) {
            dense[i][j] = load_or_zero(a.type, a.values, find_entry(a.csr, i, j));
        }
    }
    for (int32_t k = 0; k < n; k++) {
        eliminate(a.type, dense, n, k, choose_pivot(level, dense, k));
    }
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; j < n; j++) {
            store(a.type, inverse, i * n + j,
                  over(a.type, dense[i][j], load(a.type, level->weights, j)));
        }
    }
    return STRATA_OK;
}

static strata_status weigh_right_side(strata_context *context, RightSide side)
{
    (void)context;
    for (int32_t row = 0; row < side.rows; row++) {
        for (int32_t j = 0; j < side.columns; j++) {
            weigh_right_side_row(side, row, j);
        }
    }
    return STRATA_OK;
}

static strata_status take_steps(strata_context *context, const CycleStep *steps, int32_t count)
{
    (void)context;
    for (const CycleStep *step = steps; step < steps + count; step++) {
        for (int32_t j = 0; j < step->columns; j++) {
            const CycleStep one = step_on_column(*step, j);
            for (int32_t row = 0; row < one.matrix.csr.rows; row++) {
                step_row(&one, one.matrix.csr.columns == NULL, team_of_one(row));
            }
        }
    }
    return STRATA_OK;
}

const MultigridOps cpu_multigrid_ops = {
    .pass = pass_over_rows,
    .pass_nodes = pass_nodes,
    .scan = scan,
    .find_weight_scale = scale_from_log,
    .rescale = rescale,
    .invert = invert,
    .weigh_right_side = weigh_right_side,
    .take_steps = take_steps,
};
