/* Incomplete factorizations by blocks, node by node. A node's rows are eliminated against those of
 * earlier nodes, and then multiplied by the inverse of their diagonal block. */
#include "backend/cpu/cpu.h"
#include "common/blocks/inversion.h"

struct BlockFactorPlan {
    void *tableau;
};

typedef struct {
    const Elimination *elimination;
    const NodeElimination *nodes;
    int32_t node;
} NodeRow;

strata_status cpu_plan_block_factor(Arena *arena, const Elimination *elimination,
                                    const NodeElimination *nodes, BlockFactorPlan **plan)
{
    *plan = arena_host(arena, sizeof **plan);
    TRY(arena_status(arena));
    (*plan)->tableau =
        arena_values(arena, elimination->type, 2 * (int64_t)nodes->size * nodes->size);
    return arena_status(arena);
}

/* The block of the factors at one of a node's entries in the graph. */
static Dense block_at(NodeRow row, int32_t node, int32_t entry)
{
    const Csr graph = row.nodes->graph;
    const int32_t size = row.nodes->size;
    const int64_t start = block_row((Blocks){graph, size, size, NULL}, node, entry, 0);
    return (Dense){(char *)row.elimination->factors + value_bytes(row.elimination->type, start),
                   (int64_t)row_length(graph, node) * size, 1};
}

static Number element(strata_type type, Dense block, int32_t i, int32_t j)
{
    return load(type, block.values, dense_index(block, i, j));
}

/* target -= left right */
static void subtract_product(strata_type type, int32_t size, Dense left, Dense right, Dense target)
{
    for (int32_t i = 0; i < size; i++) {
        for (int32_t j = 0; j < size; j++) {
            Number rest = element(type, target, i, j);
            for (int32_t k = 0; k < size; k++) {
                rest -= times(type, element(type, left, i, k), element(type, right, k, j));
            }
            store(type, target.values, dense_index(target, i, j), rest);
        }
    }
}

/* Takes the node's block at `entry` times that earlier node's row of U from the blocks after it. */
static void subtract_upper_row(NodeRow row, int32_t entry)
{
    const Csr graph = row.nodes->graph;
    const int32_t earlier = graph.columns[entry];
    const RowMatch match = match_rows(row.nodes, row.elimination->diagonal_only, row.node, entry);
    for (int32_t k = 0; k < span_length(match.walked); k++) {
        const BlockUpdate update = find_update(graph, match, k);
        if (update.target >= 0) {
            subtract_product(row.elimination->type, row.nodes->size, block_at(row, row.node, entry),
                             block_at(row, earlier, update.upper),
                             block_at(row, row.node, update.target));
        }
    }
}

/* block = D^-1 block */
static void divide_block(NodeRow row, const Inversion *inversion, int32_t entry)
{
    const strata_type type = inversion->type;
    const int32_t size = inversion->size;
    const Dense block = block_at(row, row.node, entry);
    for (int32_t j = 0; j < size; j++) {
        Number column[LARGEST_FACTORED_BLOCK];
        for (int32_t i = 0; i < size; i++) {
            column[i] = element(type, block, i, j);
        }
        for (int32_t i = 0; i < size; i++) {
            Number sum = 0;
            for (int32_t k = 0; k < size; k++) {
                sum += times(type, inverse_at(inversion, i, k), column[k]);
            }
            sum = entry == row.nodes->splits[row.node] ? i == j : sum;
            store(type, block.values, dense_index(block, i, j), sum);
            if (row.nodes->stored != type && magnitude(type, sum) > FLT_MAX) {
                log_failure(inversion->log, row.node * size + i);
            }
        }
    }
}

static void factor_node(NodeRow row, void *tableau)
{
    const Elimination *elimination = row.elimination;
    const NodeElimination *nodes = row.nodes;
    const int32_t size = nodes->size;
    const Span span = {nodes->graph.offsets[row.node], nodes->graph.offsets[row.node + 1]};
    const int32_t diagonal = nodes->splits[row.node];
    for (int32_t i = 0; i < size; i++) {
        cpu_load_row(elimination, row.node * size + i);
    }
    for (int32_t e = span.begin; e < diagonal; e++) {
        subtract_upper_row(row, e);
    }
    Inversion inversion = {elimination->type,
                           size,
                           block_at(row, row.node, diagonal),
                           tableau,
                           elimination->rule,
                           elimination->log,
                           nodes->pivots,
                           false};
    invert_block(&inversion, team_of_one(row.node));
    check_inverse(&inversion, team_of_one(row.node));
    for (int32_t k = 0; k < size * size; k++) {
        store(elimination->type, nodes->inverses,
              inverse_index(size, STRATA_PLAIN, row.node, k / size, k % size),
              inverse_at(&inversion, k / size, k % size));
    }
    for (int32_t e = span.begin; e < span.end; e++) {
        divide_block(row, &inversion, e);
    }
}

strata_status cpu_block_factor(strata_context *context, const BlockFactorPlan *plan,
                               const Elimination *elimination, const NodeElimination *nodes)
{
    (void)context;
    for (int32_t node = 0; node < nodes->graph.rows; node++) {
        factor_node((NodeRow){elimination, nodes, node}, plan->tableau);
    }
    return STRATA_OK;
}

static void scale_node(const BlockScaling *scaling, int32_t node, int32_t column)
{
    const strata_type type = scaling->type;
    const int32_t size = scaling->size;
    Number in[LARGEST_FACTORED_BLOCK];
    for (int32_t j = 0; j < size; j++) {
        in[j] = element(type, scaling->in, node * size + j, column);
    }
    for (int32_t i = 0; i < size; i++) {
        Number sum = pivot_log_failed(*scaling->log) ? make_number(NAN, NAN) : 0;
        for (int32_t j = 0; j < size; j++) {
            sum += times(
                type, load(type, scaling->inverses, inverse_index(size, scaling->op, node, i, j)),
                in[j]);
        }
        store(type, scaling->out.values, dense_index(scaling->out, node * size + i, column), sum);
    }
}

strata_status cpu_block_scale(strata_context *context, const BlockScaling *scaling)
{
    (void)context;
    for (int32_t column = 0; column < scaling->columns; column++) {
        for (int32_t node = 0; node < scaling->nodes; node++) {
            scale_node(scaling, node, column);
        }
    }
    return STRATA_OK;
}
