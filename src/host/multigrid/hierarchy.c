/* A hierarchy's memory, and its numeric phase. */
#include "multigrid/hierarchy.h"

static strata_status add_level(Hierarchy *hierarchy, Level level)
{
    Arena *arena = hierarchy->arena;
    const Sparse a = level.a;
    level.weights = arena_values(arena, a.type, a.csr.rows);
    level.scales = arena_values(arena, a.type, a.csr.rows);
    hierarchy->stages[hierarchy->count++] =
        (Stage){.level = level, .right_side = level.noise, .iterates = {level.scales}};
    return arena_status(arena);
}

strata_status hierarchy_begin(Arena *arena, const strata_matrix *matrix, strata_type stored_type,
                              PivotLog *log, Hierarchy **hierarchy)
{
    const Sparse a = sparse_of(matrix);
    Hierarchy *made = arena_host(arena, sizeof *made);
    void *noise = arena_values(arena, a.type, a.csr.rows);
    TRY(arena_status(arena));
    made->arena = arena;
    made->ops = arena->context->backend->multigrid;
    made->stored_type = stored_type;
    *hierarchy = made;
    TRY(add_level(made, (Level){.a = a, .noise = noise, .log = log}));
    made->stages[0].weighted.plan = matrix->pattern->spmv_plan;
    return STRATA_OK;
}

strata_status hierarchy_descend(Hierarchy *hierarchy, int32_t *components)
{
    const Stage *fine = &hierarchy->stages[hierarchy->count - 1];
    Level coarse = {.a = fine->rap.matrix, .noise = fine->coarse_noise};
    coarse.components = components;
    return add_level(hierarchy, coarse);
}

/* The operator takes the source's place if it can. The caller's own matrix is never written. */
static strata_status make_operator(const Hierarchy *hierarchy, Sparse source, bool is_callers,
                                   Operator *made)
{
    Arena *arena = hierarchy->arena;
    made->matrix = source;
    if (is_callers || source.type != hierarchy->stored_type) {
        made->matrix.type = hierarchy->stored_type;
        made->matrix.values = arena_values(arena, hierarchy->stored_type, source.csr.nnz);
        TRY(arena_status(arena));
    }
    return made->plan != NULL
               ? STRATA_OK
               : arena->context->backend->values->plan_spmv(arena, source.csr, &made->plan);
}

static strata_status make_inverse(Hierarchy *hierarchy, Stage *stage)
{
    const strata_type type = stage->level.a.type;
    const int32_t n = stage->level.a.csr.rows;
    const Csr dense = {.rows = n, .cols = n, .nnz = n * n};
    stage->weighted.matrix = (Sparse){type, dense, arena_values(hierarchy->arena, type, dense.nnz)};
    hierarchy->dense_scratch = ARENA_ARRAY(hierarchy->arena, double, (size_t)n *DENSE_ROWS);
    return arena_status(hierarchy->arena);
}

strata_status hierarchy_finish(Hierarchy *hierarchy, bool inverts_last)
{
    Stage *first = hierarchy->stages;
    Stage *last = first + hierarchy->count - 1;
    for (Stage *stage = first; stage < last; stage++) {
        TRY(make_operator(hierarchy, stage->level.a, stage == first, &stage->weighted));
        TRY(make_operator(hierarchy, stage->level.p, false, &stage->prolongator));
        TRY(make_operator(hierarchy, stage->r, false, &stage->restrictor));
    }
    return inverts_last ? make_inverse(hierarchy, last)
                        : make_operator(hierarchy, last->level.a, last == first, &last->weighted);
}

strata_status hierarchy_pass(const Hierarchy *hierarchy, RowPass pass, const Level *level,
                             const Coarsening *coarsening)
{
    const RowWork work = {*level, coarsening != NULL ? *coarsening : (Coarsening){0}};
    return hierarchy->ops->pass(hierarchy->arena->context, pass, &work);
}

static strata_status weigh(const Hierarchy *hierarchy, const Level *level)
{
    TRY(hierarchy_pass(hierarchy, PASS_DIAGONAL, level, NULL));
    return hierarchy_pass(hierarchy, PASS_WEIGH, level, NULL);
}

strata_status hierarchy_weigh(const Hierarchy *hierarchy)
{
    return weigh(hierarchy, &hierarchy->stages[hierarchy->count - 1].level);
}

strata_status stage_restrict(strata_context *context, const Stage *stage)
{
    const ValueOps *ops = context->backend->values;
    const Sparse r = stage->r;
    TRY(ops->gather(context, r.type, (ValueMap){.sources = stage->r_sources}, r.csr.nnz,
                    stage->level.p.values, r.values));
    const Spmv noise = {r.type, r.csr, r.values, 1, stage->level.noise, 0, stage->coarse_noise};
    return ops->spmv(context, stage->restrictor.plan, &noise);
}

static strata_status store_operator(const Hierarchy *hierarchy, const void *row_weights,
                                    Sparse source, const void *column_weights, Operator target)
{
    if (row_weights == NULL && target.matrix.values == source.values) {
        return STRATA_OK;
    }
    return hierarchy->ops->rescale(hierarchy->arena->context,
                                   (Rescaling){source, target.plan, row_weights, column_weights,
                                               target.matrix.type, target.matrix.values});
}

strata_status hierarchy_store(const Hierarchy *hierarchy)
{
    const Stage *last = &hierarchy->stages[hierarchy->count - 1];
    for (const Stage *stage = hierarchy->stages; stage < last; stage++) {
        const Level *level = &stage->level;
        TRY(store_operator(hierarchy, level->weights, level->a, NULL, stage->weighted));
        TRY(store_operator(hierarchy, NULL, level->p, NULL, stage->prolongator));
        TRY(store_operator(hierarchy, stage[1].level.weights, stage->r, level->weights,
                           stage->restrictor));
    }
    if (hierarchy->dense_scratch != NULL) {
        return hierarchy->ops->invert(hierarchy->arena->context, &last->level,
                                      hierarchy->dense_scratch, last->weighted.matrix.values);
    }
    return store_operator(hierarchy, last->level.weights, last->level.a, NULL, last->weighted);
}

static strata_status refill(strata_context *context, Sparse left, Sparse right, Product product)
{
    const Terms terms = {.alpha = 1, .a = left, .b = right};
    return context->backend->algebra->product->refill(context, &terms, product.plan,
                                                      product.matrix);
}

strata_status hierarchy_update(Hierarchy *hierarchy, const void *values)
{
    strata_context *context = hierarchy->arena->context;
    hierarchy->stages[0].level.a.values = (void *)values;
    for (int32_t k = 0; k + 1 < hierarchy->count; k++) {
        const Stage *stage = &hierarchy->stages[k];
        const Level *level = &stage->level;
        TRY(weigh(hierarchy, level));
        TRY(hierarchy_pass(hierarchy, PASS_INTERPOLATE, level, NULL));
        TRY(refill(context, level->a, level->p, stage->ap));
        TRY(stage_restrict(context, stage));
        TRY(refill(context, stage->r, stage->ap.matrix, stage->rap));
    }
    TRY(hierarchy_weigh(hierarchy));
    return hierarchy_store(hierarchy);
}
