#include "triangular/colouring.h"

#include "core/transfer.h"
#include "core/triangular_ops.h"
#include "triangular/symbolic.h"

/* Leaves the graph alone if it is symmetric already. */
static strata_status symmetrize(Arena *scratch, Owned *sum, Triangle *graph)
{
    strata_context *context = scratch->context;
    const PatternOps *ops = context->backend->pattern;
    int32_t *sources = ARENA_ARRAY(scratch, int32_t, graph->csr.nnz);
    int32_t *splits = ARENA_ARRAY(scratch, int32_t, graph->csr.rows);
    TRY(arena_status(scratch));
    Csr transposed;
    TRY(ops->transpose(scratch, graph->csr, &transposed, sources));
    bool symmetric = false;
    TRY(ops->compare(context, graph->csr, transposed, &symmetric));
    if (symmetric) {
        return STRATA_OK;
    }
    TRY(symbolic_combine(PATTERN_SUM, graph->csr, transposed, 0, sum));
    *graph = (Triangle){sum->csr, splits, STRATA_LOWER};
    int64_t missing = 0;
    int64_t first_missing = 0;
    return ops->split_rows(context, sum->csr, splits, &missing, &first_missing);
}

static strata_status colour(Arena *arena, Arena *scratch, Triangle graph, Colouring *colouring)
{
    strata_context *context = arena->context;
    const int32_t rows = graph.csr.rows;
    colouring->order = ARENA_ARRAY(arena, int32_t, rows);
    colouring->places = ARENA_ARRAY(arena, int32_t, rows);
    TRY(arena_status(arena));
    Schedule by_colour = {.row_levels = colouring->places, .rows = colouring->order};
    TRY(context->backend->triangular->find_colours(context, graph, &by_colour));
    colouring->colours = by_colour.count;

    const size_t bytes = index_bytes(STRATA_I32, (int64_t)by_colour.count + 1);
    colouring->starts = arena_host(arena, bytes);
    TRY(arena_status(arena));
    int32_t *starts = arena_bytes(scratch, bytes);
    TRY(arena_status(scratch));
    TRY(context->backend->triangular->level_offsets(context, by_colour, rows, starts));
    TRY(host_copy(context, colouring->starts, starts, bytes));
    int64_t absent = 0;
    return context->backend->algebra->invert(context, colouring->order, rows, colouring->places,
                                             &absent);
}

strata_status colouring_find(Arena *arena, Pattern *pattern, bool known_symmetric,
                             Colouring *colouring)
{
    TRY(pattern_split(pattern));
    Triangle graph = pattern_triangle(pattern, STRATA_LOWER);
    Arena scratch = {.context = arena->context};
    Owned sum = {.arena = scratch};
    strata_status status = known_symmetric ? STRATA_OK : symmetrize(&scratch, &sum, &graph);
    if (status == STRATA_OK) {
        status = colour(arena, &scratch, graph, colouring);
    }
    return arena_release(&scratch, arena_release(&sum.arena, status));
}
