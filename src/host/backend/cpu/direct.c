#include "backend/cpu/cpu.h"
#include "common/contract/direct_ops.h"
#include "common/direct/elimination.h"

typedef void (*FrontWork)(const Factors *factors, const Front *front, const FrontSolve *solve);

/* A front's first task does all of it. */
static strata_status for_each_front(const Factors *factors, TaskList list, FrontWork work,
                                    const FrontSolve *solve)
{
    for (const FrontTask *task = list.tasks; task < list.tasks + list.count; task++) {
        if (task->row == 0 && task->column == 0) {
            work(factors, &factors->fronts[task->front], solve);
        }
    }
    return STRATA_OK;
}

static strata_status scatter(strata_context *context, const Factors *factors, Sparse a)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            scatter_entry(factors, a, row, e);
        }
    }
    return STRATA_OK;
}

static double add_children(const Factors *factors, const Front *front, double sum, int32_t i,
                           int32_t j)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        sum += child_entry(factors, child, factors->maps[child->maps + i],
                           factors->maps[child->maps + j]);
    }
    return sum;
}

static void make_panel_row(const Factors *factors, const Front *front, const PivotBlock *block,
                           int32_t side, int32_t i)
{
    const int64_t start = panel_start(factors->form, front, side) + i;
    const int64_t height = front_height(front);
    double row[FRONT_PIVOTS] = {0};
    for (int32_t j = 0; j < front->pivots; j++) {
        row[j] = i < front->pivots
                     ? i == j
                     : add_children(factors, front,
                                    load(factors->stored, factors->panels, start + j * height),
                                    side == 0 ? i : j, side == 0 ? j : i);
    }
    eliminate_row(block, front->pivots, side == 1 || factors->form != FACTOR_LU, row);
    for (int32_t j = 0; j < front->pivots; j++) {
        store(factors->stored, factors->panels, start + j * height, row[j]);
    }
}

static void factor_front(const Factors *factors, const Front *front, const FrontSolve *none)
{
    (void)none;
    PivotBlock block;
    for (int32_t j = 0; j < front->pivots; j++) {
        block.sizes[j] = number_of_key(factors->sizes[factors->of_rows.order[front->first + j]]);
        for (int32_t i = 0; i < front->pivots; i++) {
            block.entries[j][i] =
                add_children(factors, front, own_block_entry(factors, front, i, j), i, j);
        }
    }
    factor_block(factors, front, &block, true, team_of_one(0));
    for (int32_t side = 0; side < panel_count(factors->form); side++) {
        for (int32_t i = 0; i < front_height(front); i++) {
            make_panel_row(factors, front, &block, side, i);
        }
    }
}

static double panel_entry(const Factors *factors, const Front *front, int64_t start, int32_t i,
                          int64_t j)
{
    return load(factors->stored, factors->panels, start + j * front_height(front) + i);
}

/* A few rows at a time, so that the inner loop runs along memory. */
static void update_rows(const Factors *factors, const Front *front, int32_t column, Span rows)
{
    const int32_t pivots = front->pivots;
    const int64_t lower = panel_start(factors->form, front, 0) + pivots + rows.begin;
    const int64_t upper = panel_start(factors->form, front, 1) + pivots;
    double sums[UPDATE_TILE];
    for (int32_t i = 0; i < span_length(rows); i++) {
        sums[i] = add_children(factors, front, 0, pivots + rows.begin + i, pivots + column);
    }
    for (int32_t j = 0; j < pivots; j++) {
        const double factor =
            factors->pivots[front->first + j] * panel_entry(factors, front, upper, column, j);
        for (int32_t i = 0; i < span_length(rows); i++) {
            sums[i] -= panel_entry(factors, front, lower, i, j) * factor;
        }
    }
    for (int32_t i = 0; i < span_length(rows); i++) {
        store(factors->stored, factors->updates,
              front->updates + update_place(factors->form, front->rest, rows.begin + i, column),
              sums[i]);
    }
}

static void update_front(const Factors *factors, const Front *front, const FrontSolve *none)
{
    (void)none;
    for (int32_t column = 0; column < front->rest; column++) {
        for (int32_t row = factors->form == FACTOR_LU ? 0 : column; row < front->rest;
             row += UPDATE_TILE) {
            const int32_t end = row + UPDATE_TILE;
            update_rows(factors, front, column, (Span){row, end < front->rest ? end : front->rest});
        }
    }
}

static double add_carries(const Factors *factors, const Front *front, double sum, int32_t i)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        const int32_t place = factors->maps[child->maps + i];
        sum += place >= 0 ? factors->carries[child->rows + place] : 0;
    }
    return sum;
}

static void forward_front(const Factors *factors, const Front *front, const FrontSolve *solve)
{
    const int64_t lower = solve_panel(factors, front, solve->op, 0) + front->pivots;
    const int64_t upper = solve_panel(factors, front, solve->op, 1);
    double *z = factors->solution + front->first;
    double *carry = factors->carries + front->rows;
    double v[FRONT_PIVOTS];
    for (int32_t i = 0; i < front->pivots; i++) {
        v[i] = add_carries(factors, front, right_side_at(factors, solve, front->first + i), i);
    }
    for (int32_t i = 0; i < front->rest; i++) {
        carry[i] = add_carries(factors, front, 0, front->pivots + i);
    }
    for (int32_t j = 0; j < front->pivots; j++) {
        double sum = 0;
        for (int32_t i = 0; i < front->pivots; i++) {
            sum += panel_entry(factors, front, upper, i, j) * v[i];
        }
        z[j] = factors->pivots[front->first + j] * sum;
        for (int32_t i = 0; i < front->rest; i++) {
            carry[i] -= panel_entry(factors, front, lower, i, j) * z[j];
        }
    }
}

static void backward_front(const Factors *factors, const Front *front, const FrontSolve *solve)
{
    const int64_t lower = solve_panel(factors, front, solve->op, 0);
    const int64_t upper = solve_panel(factors, front, solve->op, 1) + front->pivots;
    double v[FRONT_PIVOTS];
    for (int32_t j = 0; j < front->pivots; j++) {
        double sum = 0;
        for (int32_t i = 0; i < front->rest; i++) {
            sum += panel_entry(factors, front, upper, i, j) *
                   factors->solution[factors->rows[front->rows + i]];
        }
        v[j] = factors->solution[front->first + j] - factors->pivots[front->first + j] * sum;
    }
    for (int32_t i = 0; i < front->pivots; i++) {
        double sum = 0;
        for (int32_t j = 0; j < front->pivots; j++) {
            sum += panel_entry(factors, front, lower, i, j) * v[j];
        }
        deliver_unknown(factors, solve, front->first + i, sum);
    }
}

static strata_status factor_panels(strata_context *context, const Factors *factors, TaskList tasks)
{
    (void)context;
    return for_each_front(factors, tasks, factor_front, NULL);
}

static strata_status form_updates(strata_context *context, const Factors *factors, TaskList tasks)
{
    (void)context;
    return for_each_front(factors, tasks, update_front, NULL);
}

static strata_status forward(strata_context *context, const Factors *factors, TaskList tasks,
                             FrontSolve solve, bool is_first)
{
    (void)context;
    (void)is_first;
    return for_each_front(factors, tasks, forward_front, &solve);
}

static strata_status backward(strata_context *context, const Factors *factors, TaskList tasks,
                              FrontSolve solve)
{
    (void)context;
    return for_each_front(factors, tasks, backward_front, &solve);
}

const DirectOps cpu_direct_ops = {scatter, factor_panels, form_updates, forward, backward};
