#include "backend/cpu/cpu.h"
#include "common/contract/direct_ops.h"
#include "common/direct/elimination.h"

/* F11, by columns. It ends as L11 D below its diagonal and D U11 above. */
typedef struct {
    double entries[FRONT_PIVOTS][FRONT_PIVOTS];
    double inverses[FRONT_PIVOTS];  /* Of D. */
    double additions[FRONT_PIVOTS]; /* Row j gained this times row partners[j]. */
    int32_t partners[FRONT_PIVOTS];
} PivotBlock;

/* A front's first task does all of it. */
static const Front *front_of(const Factors *factors, FrontTask task)
{
    return task.row == 0 ? &factors->fronts[task.front] : NULL;
}

/* With symmetry, i >= j. */
static double add_children(const Factors *factors, const Front *front, double sum, int32_t i,
                           int32_t j)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        const int32_t row = place_in_child(factors, front, k, i);
        const int32_t column = place_in_child(factors, front, k, j);
        if (row >= 0 && column >= 0) {
            sum += load_real(factors->stored, factors->updates,
                             child->updates + column_start(factors->form, child->stride, column) +
                                 row);
        }
    }
    return sum;
}

static void assemble_block(const Factors *factors, const Front *front, PivotBlock *block)
{
    const int64_t start = block_start(factors->form, front);
    for (int32_t j = 0; j < front->pivots; j++) {
        for (int32_t i = 0; i < front->pivots; i++) {
            const double own =
                load_real(factors->stored, factors->panels, start + (int64_t)j * front->pivots + i);
            block->entries[j][i] = factors->form != FACTOR_LU && i < j
                                       ? block->entries[i][j]
                                       : add_children(factors, front, own, i, j);
        }
    }
}

static int32_t largest_in_column(const PivotBlock *block, int32_t column, Span rows)
{
    uint64_t best = 0;
    for (int32_t i = rows.begin; i < rows.end; i++) {
        best = larger_key(best, partner_key(block->entries[column][i], i));
    }
    return (int32_t)(best % FRONT_PIVOTS);
}

static void add_partner_if_needed(const Factors *factors, PivotBlock *block, int32_t pivots,
                                  int32_t j)
{
    const FactorForm form = factors->form;
    double *column = block->entries[j];
    const int32_t p = block->partners[j] = largest_in_column(block, j, (Span){j + 1, pivots});
    block->additions[j] = 0;
    if (p <= j || !outweighs(factors, column[p], column[j])) {
        return;
    }
    const double *other = block->entries[p];
    const Partner partner = {column[p], other[p],
                             fabs(other[largest_in_column(block, p, (Span){j, pivots})])};
    const double multiple = block->additions[j] = partner_multiple(form, column[j], partner);
    for (int32_t c = j; c < pivots; c++) {
        block->entries[c][j] += multiple * block->entries[c][p];
    }
    for (int32_t i = j; i < pivots && form == FACTOR_LDL; i++) {
        column[i] += multiple * other[i];
    }
}

static void factor_block(const Factors *factors, const Front *front, PivotBlock *block)
{
    for (int32_t j = 0; j < front->pivots; j++) {
        add_partner_if_needed(factors, block, front->pivots, j);
        const double found = block->entries[j][j];
        const double used = usable_pivot(factors, found, row_size(factors, front->first + j));
        record_pivot(factors, front->first + j, found, used);
        factors->log->negative += used < 0;
        block->inverses[j] = 1 / used;
        for (int32_t c = j + 1; c < front->pivots; c++) {
            /* With symmetry only L is kept, and rounding must not part U from it. */
            const double upper =
                factors->form == FACTOR_LU ? block->entries[c][j] : block->entries[j][c];
            const double factor = upper * block->inverses[j];
            for (int32_t i = j + 1; i < front->pivots; i++) {
                block->entries[c][i] -= block->entries[j][i] * factor;
            }
        }
    }
}

/* Turns a row of [I; F21] or of [I; F12^T] into that of a panel. Adding rows of F11 has added those
 * of F12. */
static void eliminate_row(const PivotBlock *block, int32_t pivots, bool is_upper, double *row)
{
    for (int32_t j = 0; j < pivots; j++) {
        if (is_upper && block->additions[j] != 0) {
            row[j] += block->additions[j] * row[block->partners[j]];
        }
        row[j] *= block->inverses[j];
        for (int32_t c = j + 1; c < pivots; c++) {
            row[c] -= row[j] * (is_upper ? block->entries[j][c] : block->entries[c][j]);
        }
    }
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
                                    load_real(factors->stored, factors->panels, start + j * height),
                                    side == 0 ? i : j, side == 0 ? j : i);
    }
    eliminate_row(block, front->pivots, side == 1 || factors->form != FACTOR_LU, row);
    for (int32_t j = 0; j < front->pivots; j++) {
        store(factors->stored, factors->panels, start + j * height, row[j]);
    }
}

static void factor_front(const Factors *factors, const Front *front)
{
    PivotBlock block = {0};
    assemble_block(factors, front, &block);
    factor_block(factors, front, &block);
    for (int32_t side = 0; side < panel_count(factors->form); side++) {
        for (int32_t i = 0; i < front_height(front); i++) {
            make_panel_row(factors, front, &block, side, i);
        }
    }
}

static double panel_entry(const Factors *factors, const Front *front, int64_t start, int32_t i,
                          int64_t j)
{
    return load_real(factors->stored, factors->panels, start + j * front_height(front) + i);
}

/* A few rows at a time, so that the inner loop runs along memory. */
static void update_rows(const Factors *factors, const Front *front, int32_t column, Span rows)
{
    double sums[UPDATE_TILE];
    for (int32_t i = 0; i < span_length(rows); i++) {
        sums[i] =
            add_children(factors, front, 0, front->pivots + rows.begin + i, front->pivots + column);
    }
    for (const Front *source = front - front->owed; source <= front; source++) {
        const int32_t skipped = front_height(source) - front->rest;
        const int64_t lower = panel_start(factors->form, source, 0) + skipped + rows.begin;
        const int64_t upper = panel_start(factors->form, source, 1) + skipped;
        for (int32_t j = 0; j < source->pivots; j++) {
            const double factor =
                factors->pivots[source->first + j] * panel_entry(factors, source, upper, column, j);
            for (int32_t i = 0; i < span_length(rows); i++) {
                sums[i] -= panel_entry(factors, source, lower, i, j) * factor;
            }
        }
    }
    for (int32_t i = 0; i < span_length(rows); i++) {
        store(factors->stored, factors->updates,
              front->updates + column_start(factors->form, front->stride, column) + rows.begin + i,
              sums[i]);
    }
}

static void update_front(const Factors *factors, const Front *front)
{
    for (int32_t column = 0; column < front->rest; column++) {
        const int32_t end = column < front->width ? front->rest : front->width;
        for (int32_t row = first_row_in(factors->form, column); row < end; row += UPDATE_TILE) {
            update_rows(factors, front, column,
                        (Span){row, row + UPDATE_TILE < end ? row + UPDATE_TILE : end});
        }
    }
}

static strata_status factor(strata_context *context, const Factors *factors, FrontTasks tasks,
                            Sparse a)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            scatter_entry(factors, a, row, e);
        }
    }
    for (int64_t level = 0; level < tasks.level_count; level++) {
        const TaskList list = level_tasks(tasks, level, PANEL_TASKS);
        for (int32_t k = 0; k < list.count; k++) {
            const Front *front = front_of(factors, list.tasks[k]);
            if (front != NULL) {
                factor_front(factors, front);
                update_front(factors, front);
            }
        }
    }
    return STRATA_OK;
}

static double add_carries(const Factors *factors, const Front *front, double sum, int32_t i)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        const int32_t place = place_in_child(factors, front, k, i);
        sum += place >= 0 ? factors->carries[child->rows + place] : 0;
    }
    return sum;
}

static void forward_front(const Factors *factors, const Front *front, const FrontSolve *solve)
{
    const int64_t lower = solve_panel(factors, front, solve->op, 0) + front->pivots;
    const int64_t upper = solve_panel(factors, front, solve->op, 1);
    double *z = factors->halfway + front->first;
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
        v[j] = factors->halfway[front->first + j] - factors->pivots[front->first + j] * sum;
    }
    for (int32_t i = 0; i < front->pivots; i++) {
        double sum = 0;
        for (int32_t j = 0; j < front->pivots; j++) {
            sum += panel_entry(factors, front, lower, i, j) * v[j];
        }
        factors->solution[front->first + i] = sum;
        deliver_unknown(factors, solve, front->first + i, sum);
    }
}

static strata_status solve(strata_context *context, const Factors *factors, TaskList list,
                           FrontSolve operands)
{
    (void)context;
    for (int32_t k = 0; k < list.count; k++) {
        const Front *front = front_of(factors, list.tasks[k]);
        if (front != NULL) {
            forward_front(factors, front, &operands);
        }
    }
    for (int32_t k = list.count - 1; k >= 0; k--) {
        const Front *front = front_of(factors, list.tasks[k]);
        if (front != NULL) {
            backward_front(factors, front, &operands);
        }
    }
    return STRATA_OK;
}

const DirectOps cpu_direct_ops = {factor, solve};
