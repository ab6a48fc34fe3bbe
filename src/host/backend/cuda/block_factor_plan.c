/* Sizes the teams, their rooms and the grid of a factorization by blocks. */
#include "backend/cuda/cuda.h"
#include "kernels/blocks/blocks.h"

enum {
    SHARED_BYTES = 47 << 10, /* What any GPU gives a block, less a little for its ticket. */
    MOST_WARPS = 4,          /* A block's warps wait for each other at each ticket. */
    LEAST_ROOMY_WARPS = 8,   /* Teams are wide enough that so many warps' rooms fit in that. */
    LEAST_TEAM_BITS = 2,
    WARP_BITS = 5,
    LARGEST_ROOM_BYTES = SHARED_BYTES / 2, /* With more, too few warps would be resident. */
};

/* A few long rows do not set the size of every room. */
static const double room_over_mean = 3;
static const double levels_in_flight = 6;

/* A lane for each column of an average row of U, which is what an elimination step can use, and
 * at least one for each column of the tableau. */
static int32_t choose_team_bits(const NodeElimination *nodes, size_t room_bytes)
{
    const double upper_blocks = ((double)nodes->graph.nnz / nodes->graph.rows - 1) / 2;
    const double columns = fmax(upper_blocks, TABLEAU_BLOCKS) * nodes->size;
    int32_t bits = LEAST_TEAM_BITS;
    while (bits < WARP_BITS && (1 << bits < columns ||
                                room_bytes * (WARP >> bits) > SHARED_BYTES / LEAST_ROOMY_WARPS)) {
        bits++;
    }
    return bits;
}

static strata_status find_rooms(Arena *arena, const Elimination *elimination,
                                const NodeElimination *nodes, BlockFactorPlan *plan)
{
    const Csr graph = nodes->graph;
    const size_t block_bytes = value_bytes(elimination->type, (int64_t)nodes->size * nodes->size);
    BlockStatistics statistics = {0};
    TRY(cuda_block_ops.measure(arena->context, elimination->csr,
                               (Blocks){graph, nodes->size, nodes->size, NULL}, &statistics));
    const double wanted =
        fmin(statistics.longest_row, room_over_mean * graph.nnz / graph.rows) + TABLEAU_BLOCKS;
    plan->room_blocks = (int32_t)fmin(wanted, LARGEST_ROOM_BYTES / (double)block_bytes);
    if (statistics.longest_row + TABLEAU_BLOCKS > plan->room_blocks) {
        plan->spill = arena_bytes(
            arena, block_bytes * ((size_t)graph.nnz + TABLEAU_BLOCKS * (size_t)graph.rows));
    }
    const size_t room_bytes = block_bytes * (size_t)plan->room_blocks;
    plan->team_bits = choose_team_bits(nodes, room_bytes);
    const double warp_bytes = (double)(room_bytes * (WARP >> plan->team_bits));
    plan->warps = (int32_t)fmin(SHARED_BYTES / fmax(warp_bytes, 1), MOST_WARPS);
    return arena_status(arena);
}

strata_status cuda_plan_block_factor(Arena *arena, const Elimination *elimination,
                                     const NodeElimination *nodes, BlockFactorPlan **plan)
{
    BlockFactorPlan *made = *plan = arena_host(arena, sizeof *made);
    int32_t *tickets = ARENA_ARRAY(arena, int32_t, 1);
    TRY(arena_status(arena));
    made->tickets = tickets;
    const Schedule schedule = elimination->schedule;
    if (schedule.count == 0) {
        return STRATA_OK;
    }
    TRY(find_rooms(arena, elimination, nodes, made));
    TRY(cuda_cut_levels(arena, schedule, nodes->graph.rows, WARP >> made->team_bits,
                        &made->slices));
    made->grid = grid_for_levels(arena->context, (double)made->slices.count / schedule.count,
                                 levels_in_flight, made->warps);
    return STRATA_OK;
}
