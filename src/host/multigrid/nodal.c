#include "multigrid/nodal.h"

#include "common/contract/pattern_ops.h"
#include "core/transfer.h"
#include "matrix/nodes.h"
#include "multigrid/blocks.h"
#include "multigrid/spectrum.h"

/* If filling A's blocks with zeros multiplies its entries by more than this, the block size was a
 * poor hint. */
enum { MOST_PADDING = 4 };

/* A level's `coarsener_state`. */
typedef struct {
    NodeLevel nodes;
    bool is_padded;     /* Otherwise the blocks are A's own values. */
    Spectrum *spectrum; /* NULL if W stays diagonal. */
} Nodal;

/* One level's coarsening. */
typedef struct {
    GridLevel fine; /* As it will be if a level is added below it. */
    Nodal *nodal;
    Aggregates aggregates;

    CoarseningArenas arenas;
} Aggregation;

/* The passes' view, with the level's present values. */
static NodeWork work_on(const GridLevel *level)
{
    const Nodal *nodal = level->coarsener_state;
    NodeWork work = {.level = nodal->nodes};
    work.level.a = level->view.a;
    work.level.weights = level->view.weights;
    work.level.scales = level->view.scales;
    work.level.noise = level->view.noise;
    if (!nodal->is_padded) {
        work.level.blocks.values = level->view.a.values;
    }
    return work;
}

static strata_status pass(strata_context *context, NodePass kind, const GridLevel *level)
{
    const NodeWork work = work_on(level);
    return node_pass(context, kind, &work);
}

static strata_status begin(Arena *arena, const CoarseningRule *rule, GridLevel *finest)
{
    const Sparse a = finest->view.a;
    Nodal *nodal = arena_host(arena, sizeof *nodal);
    TRY(arena_status(arena));
    NodeLevel *nodes = &nodal->nodes;
    *nodes = (NodeLevel){.type = a.type,
                         .a = a,
                         .blocks = {rule->graph, rule->block_size, rule->block_size, NULL},
                         .count = rule->vector_count};
    const double entries = (double)nodes->blocks.graph.nnz * rule->block_size * rule->block_size;
    if (entries > fmin(MOST_PADDING * (double)a.csr.nnz, INT32_MAX)) {
        return STRATA_OK;
    }
    finest->coarsener_state = nodal;
    nodal->is_padded = entries > a.csr.nnz;
    if (nodal->is_padded) {
        TRY(blocks_allocate(arena, a.type, INT32_MAX, &nodes->blocks));
        TRY(pass(arena->context, NODES_PAD, finest));
    }
    nodes->vectors = ARENA_ARRAY(arena, double, (int64_t)a.csr.rows * nodes->count);
    TRY(arena_status(arena));
    NodeWork work = work_on(finest);
    work.given = rule->vectors;
    work.is_rigid = rule->is_rigid;
    return node_pass(arena->context, NODES_VECTORS, &work);
}

/* The block products cost the square of a row's length, so a very long row ends the coarsening. */
strata_status nodal_find_aggregates(Aggregates *aggregates, Arena *arena, const GridLevel *level)
{
    if (level->coarsener_state == NULL) {
        return STRATA_OK;
    }
    Arena *scratch = aggregates->scratch;
    NodeWork work = work_on(level);
    const Csr graph = work.level.blocks.graph;
    work.strengths = arena_values(scratch, work.level.type, graph.nnz);
    work.found_hub = ARENA_ARRAY(scratch, int32_t, 1);
    TRY(arena_status(scratch));
    int32_t found_hub = 0;
    TRY(device_fill(scratch->context, work.found_hub, 0, sizeof found_hub));
    TRY(node_pass(scratch->context, NODES_STRENGTH, &work));
    TRY(host_copy(scratch->context, &found_hub, work.found_hub, sizeof found_hub));
    aggregates->view.a = (Sparse){work.level.type, graph, work.strengths};
    return found_hub ? STRATA_OK : aggregates_find(aggregates, arena);
}

static strata_status plan_products(void *state, int32_t width, int64_t most_entries)
{
    Aggregation *aggregation = state;
    Arena *arena = &aggregation->arenas.products;
    NodeLevel *nodes = &aggregation->nodal->nodes;
    const strata_type type = nodes->type;
    const Blocks a = work_on(&aggregation->fine).level.blocks;
    arena_release(arena, STRATA_OK);
    TRY(aggregates_choose_pattern(&aggregation->aggregates, arena, width));
    const Sparse p = aggregation->aggregates.view.p;
    arena_free(arena, p.values);
    nodes->p = (Blocks){p.csr, a.height, nodes->count, NULL};
    TRY(blocks_allocate(arena, type, INT32_MAX, &nodes->p));
    TRY(blocks_plan_product(arena, type, a, nodes->p, MOST_AP_GROWTH * block_rows(a) * nodes->count,
                            &nodes->ap));

    nodes->r = (Blocks){.height = nodes->count, .width = a.height};
    nodes->r_sources = ARENA_ARRAY(arena, int32_t, p.csr.nnz);
    TRY(arena_status(arena));
    TRY(arena->context->backend->pattern->transpose(arena, p.csr, &nodes->r.graph,
                                                    nodes->r_sources));
    TRY(blocks_allocate(arena, type, INT32_MAX, &nodes->r));
    return blocks_plan_product(arena, type, nodes->r, nodes->ap, most_entries, &nodes->rap);
}

static strata_status compute_coarse_values(strata_context *context, const GridLevel *fine)
{
    const Nodal *nodal = fine->coarsener_state;
    NodeWork work = work_on(fine);
    const NodeLevel nodes = work.level;
    if (nodal->spectrum != NULL) {
        TRY(node_pass(context, NODES_INVERT, &work));
        TRY(spectrum_estimate(nodal->spectrum, fine, &work.scale));
    }
    TRY(node_pass(context, NODES_SCALE, &work));
    TRY(pass(context, NODES_MULTIPLY_VECTOR, fine));
    TRY(pass(context, NODES_INTERPOLATE, fine));
    TRY(pass(context, NODES_RESTRICT, fine));
    TRY(blocks_multiply(context, nodes.type, nodes.blocks, nodes.p, nodes.ap));
    TRY(blocks_multiply(context, nodes.type, nodes.r, nodes.ap, nodes.rap));
    return pass(context, NODES_FINISH, fine);
}

static strata_status factor_vectors(Aggregation *aggregation)
{
    Arena *arena = &aggregation->arenas.lasting;
    NodeLevel *nodes = &aggregation->nodal->nodes;
    const int64_t coarse_rows = (int64_t)aggregation->aggregates.count * nodes->count;
    nodes->aggregates = aggregation->aggregates.view.aggregates;
    nodes->transforms = ARENA_ARRAY(arena, double, coarse_rows * nodes->count);
    nodes->coarse_vectors = ARENA_ARRAY(arena, double, coarse_rows * nodes->count);
    nodes->coarse_noise = arena_values(arena, nodes->type, coarse_rows);
    TRY(arena_status(arena));
    TRY(pass(arena->context, NODES_GRAM, &aggregation->fine));
    return pass(arena->context, NODES_ORTHONORMAL, &aggregation->fine);
}

static strata_status create_weights(Aggregation *aggregation, const CoarseningRule *rule)
{
    Arena *arena = &aggregation->arenas.lasting;
    GridLevel *fine = &aggregation->fine;
    NodeLevel *nodes = &aggregation->nodal->nodes;
    const int64_t count = (int64_t)fine->view.a.csr.rows * nodes->blocks.height;
    nodes->block_weights = ARENA_ARRAY(arena, double, count);
    nodes->weight_inverses = ARENA_ARRAY(arena, double, count);
    TRY(arena_status(arena));
    fine->block_weights = (Weights){.blocks = nodes->block_weights, .size = nodes->blocks.height};
    return rule->is_symmetric && rule->allows_block_weights
               ? spectrum_create(arena, fine, &aggregation->nodal->spectrum)
               : STRATA_OK;
}

static strata_status expand_with_plan(Arena *arena, Blocks blocks, Csr *csr, const SpmvPlan **plan)
{
    const Backend *backend = arena->context->backend;
    TRY(blocks_expand(arena, blocks, csr));
    TRY(backend->values->plan_spmv(arena, *csr, plan));
    return backend->blocks->plan_spmv(arena, blocks, plan);
}

static strata_status start_coarse_level(Arena *arena, const NodeLevel *nodes, GridLevel *coarse)
{
    Nodal *nodal = arena_host(arena, sizeof *nodal);
    TRY(arena_status(arena));
    nodal->nodes = (NodeLevel){.type = nodes->type,
                               .blocks = nodes->rap,
                               .count = nodes->count,
                               .vectors = nodes->coarse_vectors};
    Sparse a = {.type = nodes->type, .values = nodes->rap.values};
    const SpmvPlan *plan = NULL;
    TRY(expand_with_plan(arena, nodes->rap, &a.csr, &plan));
    *coarse = (GridLevel){.view = {.a = a, .noise = nodes->coarse_noise},
                          .a_plan = plan,
                          .block_size = nodes->count,
                          .coarsener_state = nodal};
    return STRATA_OK;
}

static strata_status aggregate(Aggregation *aggregation, const CoarseningRule *rule,
                               int64_t most_entries, GridLevel *coarse)
{
    Arena *arena = &aggregation->arenas.lasting;
    GridLevel *fine = &aggregation->fine;
    const NodeLevel *nodes = &aggregation->nodal->nodes;
    TRY(nodal_find_aggregates(&aggregation->aggregates, arena, fine));
    if (!is_coarse_enough((int64_t)aggregation->aggregates.count * nodes->count,
                          fine->view.a.csr.rows)) {
        return STRATA_OK;
    }
    TRY(make_smoothed_or_plain(plan_products, aggregation, most_entries));
    arena_release(&aggregation->arenas.scratch, STRATA_OK);
    TRY(factor_vectors(aggregation));
    TRY(create_weights(aggregation, rule));
    TRY(compute_coarse_values(arena->context, fine));
    return start_coarse_level(arena, nodes, coarse);
}

static strata_status coarsen(Arena *arena, const CoarseningRule *rule, GridLevel *fine,
                             int64_t most_entries, GridLevel *coarse)
{
    if (fine->coarsener_state == NULL) {
        return STRATA_OK;
    }
    Aggregation aggregation = {
        .fine = *fine, .nodal = fine->coarsener_state, .arenas = coarsening_begin(arena->context)};
    aggregation.aggregates =
        (Aggregates){.scratch = &aggregation.arenas.scratch, .work.strong_part = rule->strength};
    const strata_status status = aggregate(&aggregation, rule, most_entries, coarse);
    const bool has_level = coarse->view.a.csr.rows > 0;
    if (has_level) {
        *fine = aggregation.fine;
    }
    return coarsening_end(&aggregation.arenas, has_level, arena, status);
}

static strata_status update(strata_context *context, const GridLevel *fine)
{
    if (((const Nodal *)fine->coarsener_state)->is_padded) {
        TRY(pass(context, NODES_PAD, fine));
    }
    return compute_coarse_values(context, fine);
}

/* `copy` may come with its pattern and its plan. */
static strata_status create_copy(Arena *arena, Blocks blocks, strata_type stored, CycleMatrix *copy)
{
    TRY(blocks_allocate(arena, stored, INT32_MAX, &blocks));
    if (copy->matrix.csr.offsets == NULL) {
        TRY(expand_with_plan(arena, blocks, &copy->matrix.csr, &copy->plan));
    }
    copy->blocks = blocks;
    copy->matrix = (Sparse){stored, copy->matrix.csr, blocks.values};
    return STRATA_OK;
}

static strata_status create_copies(Arena *arena, GridLevel *fine, strata_type stored, double gain)
{
    (void)gain; /* The blocks of A P have nearly as many entries as those of A and P. */
    const Nodal *nodal = fine->coarsener_state;
    if (!nodal->is_padded) {
        fine->weighted = (CycleMatrix){.matrix = fine->view.a, .plan = fine->a_plan};
    }
    TRY(create_copy(arena, nodal->nodes.blocks, stored, &fine->weighted));
    TRY(create_copy(arena, nodal->nodes.p, stored, &fine->prolongator));
    return create_copy(arena, nodal->nodes.r, stored, &fine->restrictor);
}

static strata_status load_copy(strata_context *context, strata_type type, Weights row_weights,
                               Blocks source, Weights column_weights, CycleMatrix copy)
{
    return node_pass(context, NODES_WEIGH,
                     &(NodeWork){.level.type = type,
                                 .left = source,
                                 .result = copy.blocks,
                                 .stored = copy.matrix.type,
                                 .row_weights = row_weights,
                                 .column_weights = column_weights});
}

static strata_status load_copies(strata_context *context, const GridLevel *fine)
{
    const NodeLevel nodes = work_on(fine).level;
    const Weights none = {0};
    const Weights inverse = {.blocks = nodes.weight_inverses, .size = nodes.blocks.height};
    TRY(load_copy(context, nodes.type, fine->block_weights, nodes.blocks, none, fine->weighted));
    TRY(load_copy(context, nodes.type, none, nodes.p, none, fine->prolongator));
    return load_copy(context, nodes.type, level_weights(fine + 1), nodes.r, inverse,
                     fine->restrictor);
}

const Coarsener nodal_aggregation = {begin, coarsen, update, create_copies, load_copies};
