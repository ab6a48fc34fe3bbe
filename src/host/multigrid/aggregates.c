#include "multigrid/aggregates.h"

#include "core/builder.h"

/* Rounds of Luby's algorithm. A fixed number needs no wait for the device. The few candidates that
 * outlast them join an aggregate like any other row. */
enum { LUBY_ROUNDS = 10 };

/* Passes that add rows to aggregates: first those two links from a root, then their neighbours. */
enum { JOINS = 2 };

static strata_status pass(const Aggregates *aggregates, RowPass kind)
{
    return level_pass(aggregates->scratch->context, kind, &aggregates->view, &aggregates->work);
}

/* Leaves each row's root in `nearby`. */
static strata_status find_roots(Aggregates *aggregates)
{
    Coarsening *work = &aggregates->work;
    TRY(pass(aggregates, PASS_STRONGEST));
    TRY(pass(aggregates, PASS_LINK));
    TRY(pass(aggregates, PASS_SPREAD));
    for (int round = 0; round < LUBY_ROUNDS; round++) {
        TRY(pass(aggregates, PASS_ELECT));
        TRY(pass(aggregates, PASS_SPREAD));
    }
    for (int join = 0; join < JOINS; join++) {
        TRY(pass(aggregates, PASS_JOIN));
        uint32_t *joined = work->labels;
        work->labels = work->nearby;
        work->nearby = joined;
    }
    return STRATA_OK;
}

strata_status aggregates_find(Aggregates *aggregates, Arena *arena)
{
    Level *level = &aggregates->view;
    Coarsening *work = &aggregates->work;
    Arena *scratch = aggregates->scratch;
    const Csr a = level->a.csr;
    work->strongest = arena_values(scratch, level->a.type, a.rows);
    work->links = ARENA_ARRAY(scratch, int32_t, a.nnz);
    work->link_ends = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->labels = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->nearby = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->numbers = ARENA_ARRAY(scratch, int32_t, (size_t)a.rows + 1);
    TRY(arena_status(scratch));
    TRY(find_roots(aggregates));
    arena_free(scratch, work->links);
    TRY(pass(aggregates, PASS_COUNT_ROOT));
    TRY(scratch->context->backend->multigrid->scan(scratch->context, work->numbers, a.rows,
                                                   &aggregates->count));

    level->aggregates = ARENA_ARRAY(arena, int32_t, a.rows);
    if (level->components != NULL) {
        work->coarse_components = ARENA_ARRAY(arena, int32_t, aggregates->count);
    }
    TRY(arena_status(arena));
    return pass(aggregates, PASS_NUMBER);
}

strata_status aggregates_choose_pattern(Aggregates *aggregates, Arena *arena, int32_t width)
{
    Level *level = &aggregates->view;
    Coarsening *work = &aggregates->work;
    Arena *scratch = aggregates->scratch;
    const int32_t rows = level->a.csr.rows;
    CsrBuilder p;
    TRY(builder_begin(arena, arena, level->a.type, rows, aggregates->count, &p));
    work->width = width;
    work->offsets = p.offsets;
    work->choices = ARENA_ARRAY(scratch, int32_t, (size_t)PROLONGATOR_WIDTH *(size_t)rows);
    TRY(arena_status(scratch));
    TRY(pass(aggregates, PASS_CHOOSE));
    int32_t nnz = 0;
    TRY(scratch->context->backend->multigrid->scan(scratch->context, p.offsets, rows, &nnz));
    TRY(builder_allocate(&p, nnz, "nnz"));
    work->columns = p.columns;
    TRY(pass(aggregates, PASS_LIST));
    arena_free(scratch, work->choices);
    level->p = p.matrix;
    return STRATA_OK;
}

strata_status coarsening_end(CoarseningArenas *arenas, bool has_level, Arena *arena,
                             strata_status status)
{
    if (has_level) {
        arena_keep(arena, &arenas->lasting, STRATA_OK);
        arena_keep(arena, &arenas->products, STRATA_OK);
    }
    arena_release(&arenas->products, status);
    arena_release(&arenas->lasting, status);
    return arena_release(&arenas->scratch, status != STRATA_ERROR_OVERFLOW ? status : STRATA_OK);
}
