/* A run is the rows that one tile has in one level; the tile's runs follow each other in time.
 *
 * The constants here were tuned on an H100. They change the order of sums, and so the last bits. */
#include "backend/cuda/sweep_choice.h"

#include "backend/cuda/cuda.h"

enum {
    MIN_TILE_ROWS = 1024,    /* A row for each thread of a block. */
    TILES_PER_PROCESSOR = 4, /* At most. With more, tiles wait for a processor when they are due. */
    RECORD_OVERHEAD = 3,     /* What a lane costs beyond its entries, counted in entries. */
    CACHED_RECORDS = 1 << 17, /* A plan of fewer stays in L2, where prefetching only costs. */
    MAX_LEVEL_BLOCKS_PER_PROCESSOR = 4, /* The polls of more would crowd L2. */
};

/* A row of a chain costs about a third of a hand-off between warps. */
static const double chain_level_rows = 2.5;

/* Each further tile adds a hand-off through global memory, and each further slice in a run
 * lengthens every step. Tiles shrink until their runs are this short, or all but as short as they
 * can get. */
static const double short_run_slices = 1.25;
static const double near_shortest = 1.15;

/* A run this long takes a block as much time as a level takes the whole GPU. */
static const double long_run_slices = 12;

/* Steps of two slices run as fast as steps of one, but need twice the warps. */
static const double single_slice_runs = 0.6;

/* Steps of four slices leave half as many in flight. That costs less where rows take several lanes,
 * whose shuffles lengthen a step anyway. */
static const double several_lanes = 1.5;
static const double double_slice_runs_of_wide_rows = 1.4;

/* More waiting warps than this many levels' worth only slow the hand-offs with their polling. */
static const double levels_in_flight = 4;

_Static_assert(sizeof(SweepStatistics) <= MAILBOX_BYTES, "the statistics must fit the mailbox");

static int32_t cheapest_record_size(const SweepStatistics *statistics)
{
    unsigned best = MIN_RECORD_SIZE;
    for (unsigned record_size = MIN_RECORD_SIZE + 1; record_size <= MAX_RECORD_SIZE;
         record_size++) {
        if (statistics->records[record_size] * (record_size + RECORD_OVERHEAD) <
            statistics->records[best] * (best + RECORD_OVERHEAD)) {
            best = record_size;
        }
    }
    return (int32_t)best;
}

/* The base-2 logarithm of the pieces in a tile. */
static int best_tile_size(const SweepStatistics *statistics, double slices)
{
    const double wanted =
        fmax(short_run_slices, near_shortest * slices / (double)statistics->spans[0]);
    int size = 0;
    while (size + 1 < TILE_SIZES && slices / (double)statistics->spans[size + 1] <= wanted) {
        size++;
    }
    return size;
}

static strata_status measure_triangle(Arena *scratch, RowPieces *scope, SweepStatistics *statistics)
{
    strata_context *context = scratch->context;
    const int32_t rows = scope->triangle.csr.rows;
    const double most_pieces =
        fmin(TILES_PER_PROCESSOR * context->processors, 1 << (TILE_SIZES - 1));
    scope->piece_rows = MIN_TILE_ROWS;
    while (scope->piece_rows * most_pieces < rows) {
        scope->piece_rows *= 2;
    }
    scope->pieces = (int32_t)divide_up(rows, scope->piece_rows);
    scope->piece_levels = ARENA_ARRAY(scratch, Span, scope->pieces);
    TRY(arena_status(scratch));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_measure_triangle(context->stream, *scope, context->mailbox)));
    return MAILBOX_READ(context, statistics);
}

strata_status choose_sweep(Arena *scratch, SweepPlan *plan, Schedule schedule, double *slices)
{
    RowPieces scope = {.triangle = plan->system.triangle,
                       .row_levels = schedule.row_levels,
                       .reach = MIN_TILE_ROWS};
    SweepStatistics statistics = {0};
    TRY(measure_triangle(scratch, &scope, &statistics));
    plan->record_size = cheapest_record_size(&statistics);
    *slices = (double)statistics.records[plan->record_size] / WARP;

    const int32_t rows = scope.triangle.csr.rows;
    const int size = best_tile_size(&statistics, *slices);
    const bool is_local = 2 * statistics.local_rows > statistics.dependent_rows;
    plan->kind = SWEEP_BY_LEVEL;
    plan->tile_rows = rows;
    if (rows < chain_level_rows * schedule.count) {
        plan->kind = SWEEP_BY_CHAIN;
    } else if (is_local && *slices / (double)statistics.spans[size] < long_run_slices) {
        plan->kind = SWEEP_BY_TILE;
        plan->tile_rows = (int32_t)fmin(ldexp(scope.piece_rows, size), rows);
    }
    plan->prefetches =
        plan->kind == SWEEP_BY_TILE && statistics.records[plan->record_size] > CACHED_RECORDS;
    plan->tiles = (int32_t)divide_up(rows, plan->tile_rows);

    const int processors = scratch->context->processors;
    const double blocks = levels_in_flight * *slices / schedule.count / LEVEL_BLOCK_SLICES;
    plan->level_blocks =
        processors * (int32_t)fmin(ceil(blocks / processors), MAX_LEVEL_BLOCKS_PER_PROCESSOR);
    return STRATA_OK;
}

int32_t choose_step_slices(double run_slices, double row_records)
{
    if (run_slices <= single_slice_runs) {
        return 1;
    }
    return run_slices <= (row_records < several_lanes ? 2 : double_slice_runs_of_wide_rows)
               ? 2
               : MAX_STEP_SLICES;
}
