/* The multifrontal factorization and its solves, front by front. */
#include "backend/cpu/cpu.h"
#include "common/contract/direct_ops.h"
#include "common/direct/elimination.h"

/* F11, by columns. It ends as L11 D below its diagonal and D U11 above. */
typedef struct {
    Number entries[FRONT_PIVOTS][FRONT_PIVOTS];
    Number inverses[FRONT_PIVOTS];  /* Of D. */
    Number additions[FRONT_PIVOTS]; /* Row j gained this times row partners[j]. */
    int32_t partners[FRONT_PIVOTS];
} PivotBlock;

/* A front's first task does all of it. */
static const Front *front_of(const Factors *factors, FrontTask task)
{
    return task.row == 0 ? &factors->fronts[task.front] : NULL;
}

/* With symmetry, i >= j. */
static Number add_children(const Factors *factors, const Front *front, Number sum, int32_t i,
                           int32_t j)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        const int32_t row = place_in_child(factors, front, k, i);
        const int32_t column = place_in_child(factors, front, k, j);
        if (row >= 0 && column >= 0) {
            sum += load(factors->stored, factors->updates,
                        child->updates + column_start(factors->form, child->stride, column) + row);
        }
    }
    return sum;
}

static void assemble_block(const Factors *factors, const Front *front, PivotBlock *block)
{
    const int64_t start = block_start(factors->form, front);
    for (int32_t j = 0; j < front->pivots; j++) {
        for (int32_t i = 0; i < front->pivots; i++) {
            const Number own =
                load(factors->stored, factors->panels, start + (int64_t)j * front->pivots + i);
            block->entries[j][i] = factors->form != FACTOR_LU && i < j
                                       ? mirrored(factors, block->entries[i][j])
                                       : add_children(factors, front, own, i, j);
        }
    }
}

static int32_t largest_in_column(const Factors *factors, const PivotBlock *block, int32_t column,
                                 Span rows)
{
    uint64_t best = 0;
    for (int32_t i = rows.begin; i < rows.end; i++) {
        best = larger_key(best, partner_key(factors, block->entries[column][i], i));
    }
    return (int32_t)(best % FRONT_PIVOTS);
}

static void add_partner_if_needed(const Factors *factors, PivotBlock *block, int32_t pivots,
                                  int32_t j)
{
    const strata_type type = factors->stored;
    Number *column = block->entries[j];
    const int32_t p = block->partners[j] =
        largest_in_column(factors, block, j, (Span){j + 1, pivots});
    block->additions[j] = 0;
    if (p <= j || !outweighs(factors, column[p], column[j])) {
        return;
    }
    const Number *other = block->entries[p];
    const Partner partner = {
        column[p], other[p],
        weight(factors, other[largest_in_column(factors, block, p, (Span){j, pivots})])};
    const Number multiple = block->additions[j] = partner_multiple(factors, column[j], partner);
    for (int32_t c = j; c < pivots; c++) {
        block->entries[c][j] += times(type, multiple, block->entries[c][p]);
    }
    for (int32_t i = j; i < pivots && factors->form == FACTOR_LDL; i++) {
        column[i] += times(type, mirrored(factors, multiple), other[i]);
    }
}

static void factor_block(const Factors *factors, const Front *front, PivotBlock *block)
{
    const strata_type type = factors->stored;
    for (int32_t j = 0; j < front->pivots; j++) {
        add_partner_if_needed(factors, block, front->pivots, j);
        const Number found = block->entries[j][j];
        const double size = row_size(factors, front->first + j);
        const Number used = usable_pivot(factors, found, size);
        record_pivot(factors, front->first + j, found, size);
        factors->log->negative += real_part(used) < 0;
        block->inverses[j] = over(type, 1, used);
        for (int32_t c = j + 1; c < front->pivots; c++) {
            /* With symmetry only L is kept, and rounding must not part U from it. */
            const Number upper = factors->form == FACTOR_LU
                                     ? block->entries[c][j]
                                     : mirrored(factors, block->entries[j][c]);
            const Number factor = times(type, upper, block->inverses[j]);
            for (int32_t i = j + 1; i < front->pivots; i++) {
                block->entries[c][i] -= times(type, block->entries[j][i], factor);
            }
        }
    }
}

/* Turns a row of [I; F21] or of [I; F12^T] into that of a panel. Adding rows of F11 has added those
 * of F12. */
static void eliminate_row(const Factors *factors, const PivotBlock *block, int32_t pivots,
                          bool is_upper, Number *row)
{
    const strata_type type = factors->stored;
    for (int32_t j = 0; j < pivots; j++) {
        if (is_upper && !is_zero(type, block->additions[j])) {
            row[j] += times(type, mirrored(factors, block->additions[j]), row[block->partners[j]]);
        }
        row[j] = times(type, row[j], block->inverses[j]);
        for (int32_t c = j + 1; c < pivots; c++) {
            row[c] -=
                times(type, row[j],
                      is_upper ? mirrored(factors, block->entries[j][c]) : block->entries[c][j]);
        }
    }
}

static void make_panel_row(const Factors *factors, const Front *front, const PivotBlock *block,
                           int32_t side, int32_t i)
{
    const int64_t start = panel_start(factors->form, front, side) + i;
    const int64_t height = front_height(front);
    Number row[FRONT_PIVOTS] = {0};
    for (int32_t j = 0; j < front->pivots; j++) {
        row[j] = i < front->pivots
                     ? i == j
                     : add_children(factors, front,
                                    load(factors->stored, factors->panels, start + j * height),
                                    side == 0 ? i : j, side == 0 ? j : i);
    }
    eliminate_row(factors, block, front->pivots, side == 1 || factors->form != FACTOR_LU, row);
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

typedef struct {
    strata_type type;
    const void *values;
    int64_t start;
    int64_t height;
    bool conjugates;
} Panel;

/* The lower panel (side 0) or the upper (side 1), from a row down. */
static Panel panel_from(const Factors *factors, const Front *front, int32_t side, int32_t row)
{
    return (Panel){factors->stored, factors->panels, panel_start(factors->form, front, side) + row,
                   front_height(front), side == 1 && factors->is_hermitian};
}

/* Entry (i, j), times a factor. */
static inline Number panel_times(const Panel *panel, int32_t i, int32_t j, Number factor)
{
    const Number entry = load(panel->type, panel->values, panel->start + j * panel->height + i);
    return times(panel->type, conjugate_if(panel->conjugates, entry), factor);
}

static Number pivot_at(const Factors *factors, int32_t place)
{
    return load(working_type(factors), factors->pivots, place);
}

/* A few rows at a time, so that the inner loop runs along memory. */
static void update_rows(const Factors *factors, const Front *front, int32_t column, Span rows)
{
    Number sums[UPDATE_TILE];
    for (int32_t i = 0; i < span_length(rows); i++) {
        sums[i] =
            add_children(factors, front, 0, front->pivots + rows.begin + i, front->pivots + column);
    }
    for (const Front *source = front - front->owed; source <= front; source++) {
        const int32_t skipped = front_height(source) - front->rest;
        const Panel lower = panel_from(factors, source, 0, skipped + rows.begin);
        const Panel upper = panel_from(factors, source, 1, skipped);
        for (int32_t j = 0; j < source->pivots; j++) {
            const Number factor =
                panel_times(&upper, column, j, pivot_at(factors, source->first + j));
            for (int32_t i = 0; i < span_length(rows); i++) {
                sums[i] -= panel_times(&lower, i, j, factor);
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

static Factors with_symmetry(const Factors *factors)
{
    Factors copy = *factors;
    copy.is_hermitian = found_hermitian(factors, factors->log);
    return copy;
}

static strata_status factor(strata_context *context, const Factors *given, FrontTasks tasks,
                            Sparse a)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows && symmetry_is_open(given); row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            note_symmetry(given->log, a, row, e);
        }
    }
    const Factors factors = with_symmetry(given);
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            scatter_entry(&factors, a, row, e);
        }
    }
    for (int64_t level = 0; level < tasks.level_count; level++) {
        const TaskList list = level_tasks(tasks, level, PANEL_TASKS);
        for (int32_t k = 0; k < list.count; k++) {
            const Front *front = front_of(&factors, list.tasks[k]);
            if (front != NULL) {
                factor_front(&factors, front);
                update_front(&factors, front);
            }
        }
    }
    return STRATA_OK;
}

static Number add_carries(const Factors *factors, const Front *front, Number sum, int32_t i)
{
    for (int32_t k = 0; k < front->child_count; k++) {
        const Child *child = &factors->children[front->children + k];
        const int32_t place = place_in_child(factors, front, k, i);
        sum += place >= 0 ? load(working_type(factors), factors->carries, child->rows + place) : 0;
    }
    return sum;
}

static void forward_front(const Factors *factors, const Front *front, const FrontSolve *solve)
{
    const strata_type type = working_type(factors);
    const Panel lower = panel_from(factors, front, solve_side(solve->op, 0), front->pivots);
    const Panel upper = panel_from(factors, front, solve_side(solve->op, 1), 0);
    Number v[FRONT_PIVOTS];
    Number z[FRONT_PIVOTS];
    for (int32_t i = 0; i < front->pivots; i++) {
        v[i] = add_carries(factors, front, right_side_at(factors, solve, front->first + i), i);
    }
    for (int32_t j = 0; j < front->pivots; j++) {
        Number sum = 0;
        for (int32_t i = 0; i < front->pivots; i++) {
            sum += panel_times(&upper, i, j, v[i]);
        }
        z[j] = times(type, pivot_at(factors, front->first + j), sum);
        store(type, factors->halfway, front->first + j, z[j]);
    }
    for (int32_t i = 0; i < front->rest; i++) {
        Number carry = add_carries(factors, front, 0, front->pivots + i);
        for (int32_t j = 0; j < front->pivots; j++) {
            carry -= panel_times(&lower, i, j, z[j]);
        }
        store(type, factors->carries, front->rows + i, carry);
    }
}

static void backward_front(const Factors *factors, const Front *front, const FrontSolve *solve)
{
    const strata_type type = working_type(factors);
    const Panel lower = panel_from(factors, front, solve_side(solve->op, 0), 0);
    const Panel upper = panel_from(factors, front, solve_side(solve->op, 1), front->pivots);
    Number v[FRONT_PIVOTS];
    for (int32_t j = 0; j < front->pivots; j++) {
        Number sum = 0;
        for (int32_t i = 0; i < front->rest; i++) {
            sum += panel_times(&upper, i, j,
                               load(type, factors->solution, factors->rows[front->rows + i]));
        }
        v[j] = load(type, factors->halfway, front->first + j) -
               times(type, pivot_at(factors, front->first + j), sum);
    }
    for (int32_t i = 0; i < front->pivots; i++) {
        Number sum = 0;
        for (int32_t j = 0; j < front->pivots; j++) {
            sum += panel_times(&lower, i, j, v[j]);
        }
        store(type, factors->solution, front->first + i, sum);
        deliver_unknown(factors, solve, front->first + i, sum);
    }
}

static void solve_fronts(Factors factors, strata_type stored, TaskList list, FrontSolve operands)
{
    factors.stored = stored;
    for (int32_t k = 0; k < list.count; k++) {
        const Front *front = front_of(&factors, list.tasks[k]);
        if (front != NULL) {
            forward_front(&factors, front, &operands);
        }
    }
    for (int32_t k = list.count - 1; k >= 0; k--) {
        const Front *front = front_of(&factors, list.tasks[k]);
        if (front != NULL) {
            backward_front(&factors, front, &operands);
        }
    }
}

/* All is inlined, so that the usual type gets loops with no test for the others. */
__attribute__((flatten)) static strata_status solve(strata_context *context, const Factors *given,
                                                    TaskList list, FrontSolve operands)
{
    (void)context;
    if (given->stored == STRATA_F64) {
        solve_fronts(with_symmetry(given), STRATA_F64, list, operands);
    } else {
        solve_fronts(with_symmetry(given), given->stored, list, operands);
    }
    return STRATA_OK;
}

const DirectOps cpu_direct_ops = {factor, solve};
