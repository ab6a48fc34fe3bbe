/* Chooses how a factorization shares out its rows, and lists its tasks. */
#include "backend/cuda/cuda.h"
#include "kernels/factor/factor.h"
#include "kernels/matrix/reorder.h"
#include "kernels/triangular/levels.h"

/* The constants here were tuned on an H100. They change the order of sums, and so the last bits. */
enum {
    WARP_CAPACITY = ENTRIES_PER_LANE * WARP,
    MIN_BLOCKS = 16,              /* A row takes many hand-offs' time to get ready. */
    BUSY_WARPS_PER_PROCESSOR = 3, /* With fewer tasks in a level, rows can afford more lanes. */
};

/* Doubling the capacity slows every short row, while an entry of a long row costs about as much as
 * a whole short one. It pays if it takes in a small share of the entries. Past WARP_CAPACITY a row
 * gets no more lanes, and is quicker by entries unless such rows are the rule. */
static const double share_worth_doubling = 0.02;
static const double share_worth_doubling_past_warp = 0.4;

/* More waiting warps than this many levels' worth only slow the hand-offs with their polling. */
static const double levels_in_flight = 6;

_Static_assert(sizeof(RowStatistics) <= MAILBOX_BYTES, "the statistics must fit the mailbox");

static int32_t choose_capacity(const RowStatistics *statistics, const Elimination *elimination,
                               int processors)
{
    int32_t capacity = MIN_ROW_CAPACITY;
    for (int32_t doubled = 2 * capacity; doubled <= MAX_ROW_CAPACITY; doubled *= 2) {
        const double share =
            doubled <= WARP_CAPACITY ? share_worth_doubling : share_worth_doubling_past_warp;
        if ((double)statistics->entries[bits_for(doubled)] > share * elimination->csr.nnz) {
            capacity = doubled;
        }
    }
    const double level_rows = elimination->csr.rows / fmax(elimination->schedule.count, 1);
    while (capacity < WARP_CAPACITY &&
           level_rows / rows_per_task(capacity) < BUSY_WARPS_PER_PROCESSOR * processors) {
        capacity *= 2;
    }
    return capacity;
}

static bool has_long_rows(const RowStatistics *statistics, int32_t capacity)
{
    bool any = false;
    for (int bin = bits_for(capacity) + 1; bin < ROW_BINS; bin++) {
        any |= statistics->entries[bin] > 0;
    }
    return any;
}

static strata_status index_upper_columns(Arena *arena, Arena *scratch,
                                         const Elimination *elimination, FactorPlan *plan)
{
    const TrianglePart strictly_upper = {
        .triangle = {elimination->csr, elimination->splits, STRATA_UPPER}};
    Csr upper = elimination->csr;
    const int32_t *entries = NULL;
    TRY(cuda_pattern_ops.join_triangles(scratch, (TrianglePart){0}, strictly_upper, &upper, scratch,
                                        &entries));
    int32_t *sources = ARENA_ARRAY(arena, int32_t, upper.nnz);
    TRY(arena_status(arena));
    TRY(cuda_pattern_ops.transpose(arena, upper, &plan->upper_columns, sources));
    plan->upper_entries = sources;
    return CUDA(launch_pick(arena->context->stream, entries, sources, upper.nnz, sources));
}

static strata_status list_tasks(Arena *arena, Arena *scratch, const Elimination *elimination,
                                FactorPlan *plan)
{
    strata_context *context = arena->context;
    const int32_t rows = elimination->csr.rows;
    int32_t *level_offsets = ARENA_ARRAY(scratch, int32_t, (size_t)elimination->schedule.count + 1);
    const TaskSource source = {elimination->csr, elimination->schedule, level_offsets,
                               plan->row_capacity, ARENA_ARRAY(scratch, int32_t, (size_t)rows + 1)};
    TRY(arena_status(scratch));
    TRY(CUDA(launch_level_offsets(context->stream, source.schedule, rows, level_offsets)));
    TRY(CUDA(launch_count_tasks(context->stream, source)));
    TRY(scan_to_offsets(context, source.starts, rows, "the number of factorization tasks",
                        &plan->task_count));
    plan->tasks = ARENA_ARRAY(arena, FactorTask, plan->task_count);
    plan->tickets = ARENA_ARRAY(arena, uint32_t, 1);
    TRY(arena_status(arena));
    return CUDA(launch_list_tasks(context->stream, source, plan->task_count, plan->tasks));
}

strata_status cuda_plan_factor(Arena *arena, const Elimination *elimination, FactorPlan **plan)
{
    strata_context *context = arena->context;
    FactorPlan *made = arena_host(arena, sizeof *made);
    TRY(arena_status(arena));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_measure_rows(context->stream, elimination->csr, context->mailbox)));
    RowStatistics statistics = {0};
    TRY(MAILBOX_READ(context, &statistics));
    made->row_capacity = choose_capacity(&statistics, elimination, context->processors);

    Arena scratch = {.context = context};
    if (elimination->diagonal_only) {
        made->upper_sums = arena_values(arena, elimination->type, elimination->csr.rows);
        TRY(arena_status(arena));
    } else if (has_long_rows(&statistics, made->row_capacity)) {
        TRY(arena_release(&scratch, index_upper_columns(arena, &scratch, elimination, made)));
    }
    TRY(arena_release(&scratch, list_tasks(arena, &scratch, elimination, made)));

    const double level_tasks = made->task_count / fmax(elimination->schedule.count, 1);
    made->blocks = (int32_t)fmin(MIN_BLOCKS + levels_in_flight * level_tasks / FACTOR_BLOCK_WARPS,
                                 FACTOR_BLOCKS_PER_PROCESSOR * context->processors);
    *plan = made;
    return STRATA_OK;
}
