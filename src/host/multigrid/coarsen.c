/* Finding the levels: aggregates, P and the Galerkin products, within a budget of entries.
 * portable/aggregation_rows.h has the rules for a row. */
#include "multigrid/hierarchy.h"

/* A fixed number needs no wait for the device. The few candidates that outlast them join an
 * aggregate like any other row. */
enum { ELECTION_ROUNDS = 10 };

/* The first brings in rows two links from a root, and the second those that hang on them. */
enum { JOINS = 2 };

/* The coarse levels may have this many times A's entries in all, or enough for a dense level. */
static const double coarse_entries_part = 1.49;

/* A level that keeps more than this part of the rows is not worth its cost. */
static const double most_rows_part = 0.8;

/* On a mesh, a row's neighbours share their aggregates, and A P is little larger than A. Where it
 * is this many times larger, as on a random graph, smoothing P would fill the coarse level. */
enum { MOST_AP_GROWTH = 2 };

typedef struct {
    Hierarchy *hierarchy;
    Stage stage; /* The last one, as it will be if a level is added below it. */
    Coarsening work;
    int32_t coarse_rows;
    int64_t budget;

    Arena scratch;
    Arena aggregates; /* What lasts if there is a new level, */
    Arena products;   /* and what also goes if P is made again. */
} Descent;

static strata_status pass(const Descent *descent, RowPass kind)
{
    return hierarchy_pass(descent->hierarchy, kind, &descent->stage.level, &descent->work);
}

/* Leaves each row's root in `nearby`. */
static strata_status find_roots(Descent *descent)
{
    Coarsening *work = &descent->work;
    TRY(pass(descent, PASS_STRONGEST));
    TRY(pass(descent, PASS_LINK));
    TRY(pass(descent, PASS_SPREAD));
    for (int round = 0; round < ELECTION_ROUNDS; round++) {
        TRY(pass(descent, PASS_ELECT));
        TRY(pass(descent, PASS_SPREAD));
    }
    for (int join = 0; join < JOINS; join++) {
        TRY(pass(descent, PASS_JOIN));
        uint32_t *joined = work->labels;
        work->labels = work->nearby;
        work->nearby = joined;
    }
    return STRATA_OK;
}

static strata_status find_aggregates(Descent *descent)
{
    Level *level = &descent->stage.level;
    Coarsening *work = &descent->work;
    Arena *scratch = &descent->scratch;
    const Csr a = level->a.csr;
    work->strongest = arena_values(scratch, level->a.type, a.rows);
    work->links = ARENA_ARRAY(scratch, int32_t, a.nnz);
    work->labels = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->nearby = ARENA_ARRAY(scratch, uint32_t, a.rows);
    work->numbers = ARENA_ARRAY(scratch, int32_t, (size_t)a.rows + 1);
    TRY(arena_status(scratch));
    TRY(find_roots(descent));
    arena_free(scratch, work->links);
    TRY(pass(descent, PASS_COUNT_ROOT));
    TRY(descent->hierarchy->ops->scan(scratch->context, work->numbers, a.rows,
                                      &descent->coarse_rows));

    Arena *arena = &descent->aggregates;
    level->aggregates = ARENA_ARRAY(arena, int32_t, a.rows);
    if (level->components != NULL) {
        work->coarse_components = ARENA_ARRAY(arena, int32_t, descent->coarse_rows);
    }
    TRY(arena_status(arena));
    return pass(descent, PASS_NUMBER);
}

static strata_status make_prolongator(Descent *descent, int32_t width)
{
    Level *level = &descent->stage.level;
    Coarsening *work = &descent->work;
    const int32_t rows = level->a.csr.rows;
    Draft p;
    TRY(draft_begin(&descent->products, &descent->products, level->a.type, rows,
                    descent->coarse_rows, &p));
    work->width = width;
    work->offsets = p.offsets;
    work->choices = ARENA_ARRAY(&descent->scratch, int32_t, (size_t)rows *PROLONGATOR_WIDTH);
    TRY(arena_status(&descent->scratch));
    TRY(pass(descent, PASS_CHOOSE));
    int32_t nnz = 0;
    TRY(descent->hierarchy->ops->scan(descent->scratch.context, p.offsets, rows, &nnz));
    TRY(draft_allocate(&p, nnz, "nnz"));
    work->columns = p.columns;
    TRY(pass(descent, PASS_LIST));
    arena_free(&descent->scratch, work->choices);
    level->p = p.matrix;
    return pass(descent, PASS_INTERPOLATE);
}

static strata_status make_restrictor(Arena *arena, Stage *stage)
{
    const Backend *backend = arena->context->backend;
    const Sparse p = stage->level.p;
    stage->r_sources = ARENA_ARRAY(arena, int32_t, p.csr.nnz);
    TRY(arena_status(arena));
    TRY(backend->pattern->transpose(arena, p.csr, &stage->r.csr, stage->r_sources));
    TRY(backend->values->plan_spmv(arena, stage->r.csr, &stage->restrictor.plan));
    stage->r.type = p.type;
    stage->r.values = arena_values(arena, p.type, p.csr.nnz);
    stage->coarse_noise = arena_values(arena, p.type, p.csr.cols);
    TRY(arena_status(arena));
    return stage_restrict(arena->context, stage);
}

/* More entries than `most` are an overflow, which is found before they are allocated. */
static strata_status multiply(Arena *arena, Sparse left, Sparse right, int64_t most,
                              Product *product)
{
    const Terms terms = {.alpha = 1, .a = left, .b = right};
    Draft draft;
    TRY(draft_begin(arena, arena, left.type, left.csr.rows, right.csr.cols, &draft));
    draft.most_entries = most > 0 ? most : 1;
    TRY(arena->context->backend->algebra->product->form(&terms, true, &draft, &product->plan));
    product->matrix = draft.matrix;
    return STRATA_OK;
}

static strata_status make_coarse_matrix(Descent *descent, int32_t width, int64_t most_entries)
{
    Stage *stage = &descent->stage;
    const Level *level = &stage->level;
    Arena *arena = &descent->products;
    arena_release(arena, STRATA_OK);
    TRY(make_prolongator(descent, width));
    TRY(multiply(arena, level->a, level->p, MOST_AP_GROWTH * (int64_t)level->a.csr.nnz,
                 &stage->ap));
    TRY(make_restrictor(arena, stage));
    return multiply(arena, stage->r, stage->ap.matrix, most_entries, &stage->rap);
}

static strata_status descend(Descent *descent, bool *added)
{
    TRY(find_aggregates(descent));
    if (descent->coarse_rows == 0 ||
        descent->coarse_rows > most_rows_part * descent->stage.level.a.csr.rows) {
        return STRATA_OK;
    }
    /* A smoothed P must leave entries for the levels below. A plain one adds no fill. */
    strata_status status = make_coarse_matrix(descent, PROLONGATOR_WIDTH, descent->budget * 2 / 3);
    if (status == STRATA_ERROR_OVERFLOW) {
        status = make_coarse_matrix(descent, 1, descent->budget);
    }
    if (status != STRATA_OK) {
        return status == STRATA_ERROR_OVERFLOW ? STRATA_OK : status;
    }
    *added = true;
    Hierarchy *hierarchy = descent->hierarchy;
    arena_keep(hierarchy->arena, &descent->aggregates, STRATA_OK);
    arena_keep(hierarchy->arena, &descent->products, STRATA_OK);
    hierarchy->stages[hierarchy->count - 1] = descent->stage;
    TRY(hierarchy_descend(hierarchy, descent->work.coarse_components));
    return hierarchy_weigh(hierarchy);
}

static strata_status try_level(Hierarchy *hierarchy, int64_t budget, bool *added)
{
    const Arena empty = {.context = hierarchy->arena->context};
    Descent descent = {.hierarchy = hierarchy,
                       .stage = hierarchy->stages[hierarchy->count - 1],
                       .budget = budget,
                       .scratch = empty,
                       .aggregates = empty,
                       .products = empty};
    *added = false;
    const strata_status status = descend(&descent, added);
    arena_release(&descent.products, status);
    arena_release(&descent.aggregates, status);
    return arena_release(&descent.scratch, status);
}

static strata_status label_components(Hierarchy *hierarchy, int32_t unknowns_per_node)
{
    Level *level = &hierarchy->stages[0].level;
    level->components = ARENA_ARRAY(hierarchy->arena, int32_t, level->a.csr.rows);
    TRY(arena_status(hierarchy->arena));
    return hierarchy_pass(hierarchy, PASS_COMPONENT, level,
                          &(Coarsening){.unknowns_per_node = unknowns_per_node});
}

static Csr coarsest(const Hierarchy *hierarchy)
{
    return hierarchy->stages[hierarchy->count - 1].level.a.csr;
}

strata_status hierarchy_coarsen(Hierarchy *hierarchy, int32_t unknowns_per_node)
{
    if (unknowns_per_node > 1) {
        TRY(label_components(hierarchy, unknowns_per_node));
    }
    int64_t budget =
        (int64_t)fmax(coarse_entries_part * coarsest(hierarchy).nnz, DENSE_ROWS * DENSE_ROWS);
    bool added = true;
    while (added && coarsest(hierarchy).rows > DENSE_ROWS &&
           hierarchy->count < STRATA_MULTIGRID_MAX_LEVELS) {
        TRY(try_level(hierarchy, budget, &added));
        budget -= coarsest(hierarchy).nnz;
    }
    return hierarchy_finish(hierarchy, coarsest(hierarchy).rows <= DENSE_ROWS);
}
