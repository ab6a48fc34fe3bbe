/* With the costs c(i,j) = -log |a(i,j)| it is the assignment problem. Shortest augmenting paths
 * solve it, by Dijkstra's algorithm on c(i,j) - u(i) - v(j) >= 0. The duals u and v give the
 * scales. */
#include "ordering/matching.h"

#include "ordering/heap.h"

enum { UNMATCHED = -1 };

/* A scale and its square stay well within range. */
static const double largest_log_scale = 340;

/* Two rows whose scaled diagonal entries are both above this need not be a pair. */
static const double ample_diagonal = 0.5;

/* A row with over this times the mean number of entries is dense. */
static const double dense_factor = 16;

typedef struct {
    Csr csr;
    double *costs; /* Infinite for a zero. */
    double *u;
    double *v;
    int32_t *columns; /* Each row's, */
    int32_t *rows;    /* and each column's. */

    /* One search's, by column. Between searches every distance is infinite. */
    Heap heap;
    int32_t *sources; /* The row from which it was reached. */
    int32_t *reached;
    int32_t reached_count;
} Assignment;

static double diagonal_of(HostMatrix a, int32_t row)
{
    const int32_t entry = find_entry(a.csr, row, row);
    return entry >= 0 ? a.magnitudes[entry] : 0;
}

strata_status matching_of_diagonal(Arena *scratch, HostMatrix a, Matching *matching)
{
    const Csr csr = a.csr;
    *matching = (Matching){HOST_ARRAY_IN(scratch, int32_t, csr.rows),
                           HOST_ARRAY_IN(scratch, double, csr.rows),
                           HOST_ARRAY_IN(scratch, double, csr.rows)};
    TRY(arena_status(scratch));
    for (int32_t row = 0; row < csr.rows; row++) {
        const double diagonal = diagonal_of(a, row);
        double size = diagonal;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1] && diagonal == 0; e++) {
            size = fmax(size, a.magnitudes[e]);
        }
        matching->columns[row] = row;
        matching->row_scales[row] = matching->column_scales[row] = size > 0 ? 1 / sqrt(size) : 1;
    }
    return STRATA_OK;
}

/* Whether the diagonal is already the best matching, as in any definite matrix. */
static bool diagonal_is_best(HostMatrix a, const double *scales)
{
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            const int32_t column = a.csr.columns[e];
            if (column != row && scales[row] * a.magnitudes[e] * scales[column] > 1) {
                return false;
            }
        }
        if (diagonal_of(a, row) == 0) {
            return false;
        }
    }
    return true;
}

static double reduced_cost(const Assignment *state, int32_t row, int32_t e)
{
    return state->costs[e] - state->u[row] - state->v[state->csr.columns[e]];
}

/* The duals that scale the rows and then the columns to a largest entry of 1. */
static void start_duals(Assignment *state, const double *magnitudes)
{
    const Csr csr = state->csr;
    for (int32_t k = 0; k < csr.rows; k++) {
        state->u[k] = state->v[k] = state->heap.keys[k] = INFINITY;
        state->rows[k] = state->columns[k] = UNMATCHED;
    }
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            state->costs[e] = -log(magnitudes[e]);
            state->u[row] = fmin(state->u[row], state->costs[e]);
        }
        state->u[row] = isfinite(state->u[row]) ? state->u[row] : 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            double *v = &state->v[csr.columns[e]];
            *v = fmin(*v, state->costs[e] - state->u[row]);
        }
    }
    for (int32_t k = 0; k < csr.rows; k++) {
        state->v[k] = isfinite(state->v[k]) ? state->v[k] : 0;
    }
}

static bool is_dense(Csr csr, int32_t row)
{
    return row_length(csr, row) > dense_factor * csr.nnz / csr.rows;
}

/* Most rows find a free column at no cost. The diagonal goes first, to keep what symmetry there is.
 */
static void match_greedily(Assignment *state, bool dense, bool only_diagonal)
{
    const Csr csr = state->csr;
    for (int32_t row = 0; row < csr.rows; row++) {
        if (is_dense(csr, row) != dense) {
            continue;
        }
        for (int32_t e = csr.offsets[row];
             e < csr.offsets[row + 1] && state->columns[row] == UNMATCHED; e++) {
            const int32_t column = csr.columns[e];
            if ((column == row || !only_diagonal) && state->rows[column] == UNMATCHED &&
                reduced_cost(state, row, e) <= 0) {
                state->columns[row] = column;
                state->rows[column] = row;
            }
        }
    }
}

/* Dijkstra's relaxation of a row's edges. *end is the nearest free column so far, which bounds the
 * search. A column that has left the heap is no farther than the row, and so is not changed. */
static void relax_row(Assignment *state, int32_t row, double distance, int32_t *end)
{
    double *distances = state->heap.keys;
    for (int32_t e = state->csr.offsets[row]; e < state->csr.offsets[row + 1]; e++) {
        const int32_t column = state->csr.columns[e];
        const double offer = distance + fmax(reduced_cost(state, row, e), 0);
        if (offer >= distances[column] || (*end != UNMATCHED && offer >= distances[*end])) {
            continue;
        }
        if (distances[column] == INFINITY) {
            state->reached[state->reached_count++] = column;
        }
        distances[column] = offer;
        state->sources[column] = row;
        if (state->rows[column] == UNMATCHED) {
            *end = column;
        } else {
            heap_raise(&state->heap, column);
        }
    }
}

static void update_duals(Assignment *state, int32_t start, double length)
{
    state->u[start] += length;
    for (int32_t k = 0; k < state->reached_count; k++) {
        const int32_t column = state->reached[k];
        const double slack = length - state->heap.keys[column];
        if (slack > 0) {
            state->v[column] -= slack;
            state->u[state->rows[column]] += slack;
        }
        state->heap.keys[column] = INFINITY;
    }
    state->reached_count = 0;
    heap_clear(&state->heap);
}

/* False if no path leads to a free column. */
static bool augment(Assignment *state, int32_t start)
{
    const double *distances = state->heap.keys;
    int32_t end = UNMATCHED;
    relax_row(state, start, 0, &end);
    while (state->heap.count > 0) {
        const int32_t column = heap_pop(&state->heap);
        if (end != UNMATCHED && distances[column] >= distances[end]) {
            break;
        }
        relax_row(state, state->rows[column], distances[column], &end);
    }
    if (end == UNMATCHED) {
        return false;
    }
    update_duals(state, start, distances[end]);
    for (int32_t column = end; column != UNMATCHED;) {
        const int32_t row = state->sources[column];
        const int32_t left = state->columns[row];
        state->columns[row] = column;
        state->rows[column] = row;
        column = left;
    }
    return true;
}

/* Matches the dense rows, or all the others. */
static strata_status match_rows(Assignment *state, bool dense, HostMatrix a)
{
    match_greedily(state, dense, true);
    match_greedily(state, dense, false);
    for (int32_t row = 0; row < state->csr.rows; row++) {
        if (state->columns[row] == UNMATCHED && is_dense(state->csr, row) == dense &&
            !augment(state, row)) {
            return FAIL_AT_ROW(
                STRATA_ERROR_PIVOT, row,
                "the matrix%s is structurally singular: no order of its rows fills the "
                "diagonal, and %s is left unmatched; look for a missing or repeated "
                "equation",
                a.is_mirrored ? ", of which only the lower triangle is read," : "",
                row_name(row, a.base).text);
        }
    }
    return STRATA_OK;
}

/* A constant may move from u to v, and does so to bring both near 0. */
static void scale_by_duals(const Assignment *state, Matching *matching)
{
    const int32_t n = state->csr.rows;
    double shift = 0;
    for (int32_t k = 0; k < n; k++) {
        shift += (state->u[k] - state->v[k]) / 2 / n;
    }
    for (int32_t k = 0; k < n; k++) {
        matching->row_scales[k] =
            exp(fmax(fmin(state->u[k] - shift, largest_log_scale), -largest_log_scale));
        matching->column_scales[k] =
            exp(fmax(fmin(state->v[k] + shift, largest_log_scale), -largest_log_scale));
    }
}

static strata_status solve_assignment(Arena *scratch, HostMatrix a, Matching *matching)
{
    const int32_t n = a.csr.rows;
    Assignment state = {.csr = a.csr,
                        .costs = HOST_ARRAY_IN(scratch, double, a.csr.nnz),
                        .u = HOST_ARRAY_IN(scratch, double, n),
                        .v = HOST_ARRAY_IN(scratch, double, n),
                        .columns = matching->columns,
                        .rows = HOST_ARRAY_IN(scratch, int32_t, n),
                        .heap = {HOST_ARRAY_IN(scratch, double, n),
                                 HOST_ARRAY_IN(scratch, int32_t, (size_t)n + 1),
                                 HOST_ARRAY_IN(scratch, int32_t, n), 0},
                        .sources = HOST_ARRAY_IN(scratch, int32_t, n),
                        .reached = HOST_ARRAY_IN(scratch, int32_t, n)};
    TRY(arena_status(scratch));
    start_duals(&state, a.magnitudes);
    /* A search scans only matched rows. So dense ones go last, or most searches might scan them. */
    TRY(match_rows(&state, false, a));
    TRY(match_rows(&state, true, a));
    scale_by_duals(&state, matching);
    return STRATA_OK;
}

strata_status matching_find(Arena *scratch, HostMatrix a, Matching *matching)
{
    TRY(matching_of_diagonal(scratch, a, matching));
    if (diagonal_is_best(a, matching->row_scales)) {
        return STRATA_OK;
    }
    Arena search = {.context = scratch->context};
    return arena_release(&search, solve_assignment(&search, a, matching));
}

/* An odd cycle leaves out its row with the largest diagonal. */
static void pair_cycle(const int32_t *next, const double *diagonals, int32_t start,
                       int32_t *partners)
{
    int32_t length = 0;
    int32_t largest = start;
    for (int32_t row = start; length == 0 || row != start; row = next[row], length++) {
        largest = diagonals[row] > diagonals[largest] ? row : largest;
        partners[row] = row;
    }
    for (int32_t row = next[largest]; length >= 2; row = next[next[row]], length -= 2) {
        if (fmin(diagonals[row], diagonals[next[row]]) < ample_diagonal) {
            partners[row] = next[row];
            partners[next[row]] = row;
        }
    }
}

strata_status matching_make_symmetric(Arena *scratch, HostMatrix a, Matching *matching)
{
    const int32_t n = a.csr.rows;
    int32_t *partners = HOST_ARRAY_IN(scratch, int32_t, n);
    double *diagonals = HOST_ARRAY_IN(scratch, double, n);
    TRY(arena_status(scratch));
    for (int32_t row = 0; row < n; row++) {
        const double scale = sqrt(matching->row_scales[row]) * sqrt(matching->column_scales[row]);
        matching->row_scales[row] = matching->column_scales[row] = scale;
        diagonals[row] = scale * diagonal_of(a, row) * scale;
        partners[row] = UNMATCHED;
    }
    for (int32_t row = 0; row < n; row++) {
        if (partners[row] == UNMATCHED) {
            pair_cycle(matching->columns, diagonals, row, partners);
        }
    }
    matching->columns = partners;
    return STRATA_OK;
}
