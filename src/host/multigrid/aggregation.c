#include "multigrid/aggregation.h"

#include "core/builder.h"
#include "multigrid/galerkin.h"

/* Rounds of Luby's algorithm. A fixed number needs no wait for the device. The few candidates that
 * outlast them join an aggregate like any other row. */
enum { LUBY_ROUNDS = 10 };

/* The first brings in rows two links from a root, and the second those that hang on them. */
enum { JOINS = 2 };

/* A level that keeps more than this part of the rows is not worth its cost. */
static const double most_rows_part = 0.8;

/* On a mesh, a row's neighbours share their aggregates, and A P is little larger than A. Where it
 * is this many times larger, as on a random graph, smoothing P would fill the coarse level. */
enum { MOST_AP_GROWTH = 2 };

typedef struct {
    strata_context *context;
    GridLevel fine; /* As it will be if a level is added below it. */
    Coarsening work;
    int32_t coarse_rows;

    Arena scratch;
    Arena aggregates; /* What lasts if there is a new level, */
    Arena products;   /* and what also goes if P is made again. */
} Aggregation;

static strata_status pass(const Aggregation *aggregation, RowPass kind)
{
    return level_pass(aggregation->context, kind, &aggregation->fine.view, &aggregation->work);
}

/* Leaves each row's root in `nearby`. */
static strata_status find_roots(Aggregation *aggregation)
{
    Coarsening *work = &aggregation->work;
    TRY(pass(aggregation, PASS_STRONGEST));
    TRY(pass(aggregation, PASS_LINK));
    TRY(pass(aggregation, PASS_SPREAD));
    for (int round = 0; round < LUBY_ROUNDS; round++) {
        TRY(pass(aggregation, PASS_ELECT));
        TRY(pass(aggregation, PASS_SPREAD));
    }
    for (int join = 0; join < JOINS; join++) {
        TRY(pass(aggregation, PASS_JOIN));
        uint32_t *joined = work->labels;
        work->labels = work->nearby;
        work->nearby = joined;
    }
    return STRATA_OK;
}

static strata_status find_aggregates(Aggregation *aggregation)
{
    Level *level = &aggregation->fine.view;
    Coarsening *work = &aggregation->work;
    Arena *scratch = &aggregation->scratch;
    const Csr a = level->a.csr;
    work->strongest = arena_values(scratch, level->a.type, a.rows);
    work->links = ARENA_ARRAY(scratch, int32_t, a.nnz);
    work->labels = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->nearby = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->numbers = ARENA_ARRAY(scratch, int32_t, (size_t)a.rows + 1);
    TRY(arena_status(scratch));
    TRY(find_roots(aggregation));
    arena_free(scratch, work->links);
    TRY(pass(aggregation, PASS_COUNT_ROOT));
    TRY(aggregation->context->backend->multigrid->scan(scratch->context, work->numbers, a.rows,
                                                       &aggregation->coarse_rows));

    Arena *arena = &aggregation->aggregates;
    level->aggregates = ARENA_ARRAY(arena, int32_t, a.rows);
    if (level->components != NULL) {
        work->coarse_components = ARENA_ARRAY(arena, int32_t, aggregation->coarse_rows);
    }
    TRY(arena_status(arena));
    return pass(aggregation, PASS_NUMBER);
}

static strata_status make_prolongator(Aggregation *aggregation, int32_t width)
{
    Level *level = &aggregation->fine.view;
    Coarsening *work = &aggregation->work;
    const int32_t rows = level->a.csr.rows;
    CsrBuilder p;
    TRY(builder_begin(&aggregation->products, &aggregation->products, level->a.type, rows,
                      aggregation->coarse_rows, &p));
    work->width = width;
    work->offsets = p.offsets;
    work->choices = ARENA_ARRAY(&aggregation->scratch, int32_t, (size_t)rows *PROLONGATOR_WIDTH);
    TRY(arena_status(&aggregation->scratch));
    TRY(pass(aggregation, PASS_CHOOSE));
    int32_t nnz = 0;
    TRY(aggregation->context->backend->multigrid->scan(aggregation->scratch.context, p.offsets,
                                                       rows, &nnz));
    TRY(builder_allocate(&p, nnz, "nnz"));
    work->columns = p.columns;
    TRY(pass(aggregation, PASS_LIST));
    arena_free(&aggregation->scratch, work->choices);
    level->p = p.matrix;
    return pass(aggregation, PASS_INTERPOLATE);
}

static strata_status make_coarse_matrix(Aggregation *aggregation, int32_t width,
                                        int64_t most_entries)
{
    GridLevel *fine = &aggregation->fine;
    arena_release(&aggregation->products, STRATA_OK);
    TRY(make_prolongator(aggregation, width));
    return galerkin_create(&aggregation->products, fine,
                           MOST_AP_GROWTH * (int64_t)fine->view.a.csr.nnz, most_entries);
}

/* Leaves `coarse` alone if no level is worth having. */
static strata_status aggregate(Aggregation *aggregation, int64_t most_entries, Level *coarse)
{
    const GridLevel *fine = &aggregation->fine;
    TRY(find_aggregates(aggregation));
    if (aggregation->coarse_rows == 0 ||
        aggregation->coarse_rows > most_rows_part * fine->view.a.csr.rows) {
        return STRATA_OK;
    }
    /* A smoothed P must leave entries for the levels below. A plain one adds no fill. */
    strata_status status = make_coarse_matrix(aggregation, PROLONGATOR_WIDTH, most_entries * 2 / 3);
    if (status == STRATA_ERROR_OVERFLOW) {
        status = make_coarse_matrix(aggregation, 1, most_entries);
    }
    if (status == STRATA_OK) {
        *coarse = (Level){.a = fine->rap.matrix,
                          .components = aggregation->work.coarse_components,
                          .noise = fine->coarse_noise};
    }
    return status == STRATA_ERROR_OVERFLOW ? STRATA_OK : status;
}

static strata_status coarsen(Arena *arena, GridLevel *fine, int64_t most_entries, Level *coarse)
{
    const Arena empty = {.context = arena->context};
    Aggregation aggregation = {.context = arena->context,
                               .fine = *fine,
                               .scratch = empty,
                               .aggregates = empty,
                               .products = empty};
    *coarse = (Level){0};
    const strata_status status = aggregate(&aggregation, most_entries, coarse);
    if (coarse->a.csr.rows > 0) {
        *fine = aggregation.fine;
        arena_keep(arena, &aggregation.aggregates, STRATA_OK);
        arena_keep(arena, &aggregation.products, STRATA_OK);
    }
    arena_release(&aggregation.products, status);
    arena_release(&aggregation.aggregates, status);
    return arena_release(&aggregation.scratch, status);
}

/* Each of a node's unknowns is coarsened apart from the others. */
static strata_status label_components(Arena *arena, GridLevel *finest, int32_t block_size)
{
    if (block_size == 1) {
        return STRATA_OK;
    }
    finest->view.components = ARENA_ARRAY(arena, int32_t, finest->view.a.csr.rows);
    TRY(arena_status(arena));
    return level_pass(arena->context, PASS_COMPONENT, &finest->view,
                      &(Coarsening){.unknowns_per_node = block_size});
}

static strata_status interpolate(strata_context *context, const GridLevel *fine)
{
    return level_pass(context, PASS_INTERPOLATE, &fine->view, NULL);
}

const Coarsener smoothed_aggregation = {label_components, coarsen, interpolate};
