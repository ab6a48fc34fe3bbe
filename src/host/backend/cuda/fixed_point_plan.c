/* Decides whether a factorization tries kernels/factor/fixed_point.h, and lists its terms. */
#include "backend/cuda/cuda.h"
#include "kernels/factor/factor.h"
#include "kernels/sweep/sweep.h"

enum {
    /* With fewer, even a dominant diagonal would seldom settle. */
    MIN_PASSES = 64,
    /* Values that have not settled by then seldom will. */
    MAX_PASSES = 1024,
    CANDIDATES_PER_ENTRY = 4, /* At most, which bounds the terms' memory. */
    SHARES_PER_PROCESSOR = 2,
};

/* Microseconds on an H100. */
static const double level_cost = 0.6;
static const double pass_cost = 8;
static const double pass_cost_per_item = 1e-5; /* An entry or a term. */

/* Passes that do not settle may add this share to the time of the tasks. */
static const double share_at_risk = 0.25;

static int32_t affordable_passes(const Elimination *elimination, double terms)
{
    const double cost = pass_cost + pass_cost_per_item * (elimination->csr.nnz + terms);
    const double passes = share_at_risk * level_cost * elimination->schedule.count / cost;
    return passes < MIN_PASSES ? 0 : (int32_t)fmin(passes, MAX_PASSES);
}

/* The sort is stable, so an entry's terms stay in the order of k. */
static strata_status list_terms(Arena *arena, Arena *scratch, Candidates candidates,
                                FixedPoint *fixed_point, TermCounts *counts)
{
    strata_context *context = arena->context;
    const int32_t nnz = candidates.csr.nnz;
    candidates.targets = ARENA_ARRAY(scratch, int32_t, candidates.count);
    candidates.terms = ARENA_ARRAY(scratch, FactorTerm, candidates.count);
    int32_t *sorted = ARENA_ARRAY(scratch, int32_t, candidates.count);
    int32_t *order = ARENA_ARRAY(scratch, int32_t, candidates.count);
    TRY(arena_status(scratch));
    fixed_point->term_offsets = ARENA_ARRAY(arena, int32_t, (size_t)nnz + 1);
    fixed_point->long_entries = ARENA_ARRAY(arena, int32_t, candidates.count / THREAD_TERMS);
    TRY(arena_status(arena));

    TRY(exclusive_scan(context, STRATA_I32, candidates.starts, (int64_t)nnz + 1));
    TRY(CUDA(launch_match_candidates(context->stream, candidates)));
    TRY(sort_pairs(context, (PairSort){STRATA_I32, bits_for((int64_t)nnz + 1), candidates.count,
                                       candidates.targets, NULL, sorted, order}));
    TRY(mailbox_zero(context));
    TRY(CUDA(
        launch_index_terms(context->stream, candidates, sorted, *fixed_point, context->mailbox)));
    TRY(MAILBOX_READ(context, counts));
    fixed_point->terms = ARENA_ARRAY(arena, FactorTerm, counts->terms);
    TRY(arena_status(arena));
    return CUDA(launch_gather_terms(context->stream, candidates.terms, order, counts->terms,
                                    fixed_point->terms));
}

/* L's coefficients are free until the factors are loaded into them. */
static void *room_for_sums(Arena *arena, strata_type type, int32_t count, const SweepPlan *lower)
{
    const bool fits = lower != NULL && lower->system.stored == type &&
                      count <= (int64_t)lower->records * lower->record_size;
    return fits ? lower->coefficients : arena_values(arena, type, count);
}

static strata_status plan_passes(Arena *arena, Arena *scratch, const Elimination *elimination,
                                 const SweepPlan *lower, FixedPoint *fixed_point)
{
    strata_context *context = arena->context;
    const int32_t nnz = elimination->csr.nnz;
    Candidates candidates = {.csr = elimination->csr,
                             .splits = elimination->splits,
                             .starts = ARENA_ARRAY(scratch, int32_t, (size_t)nnz + 1)};
    TRY(arena_status(scratch));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_count_candidates(context->stream, candidates, context->mailbox)));
    unsigned long long count = 0;
    TRY(MAILBOX_READ(context, &count));
    if ((double)count > fmin((double)CANDIDATES_PER_ENTRY * nnz, INT32_MAX) ||
        affordable_passes(elimination, (double)count) == 0) {
        return STRATA_OK;
    }
    candidates.count = (int32_t)count;
    TermCounts counts = {0};
    TRY(list_terms(arena, scratch, candidates, fixed_point, &counts));
    fixed_point->long_count = counts.long_entries;
    fixed_point->passes = affordable_passes(elimination, counts.terms);
    fixed_point->shares = SHARES_PER_PROCESSOR * context->processors;
    fixed_point->sum_count = counts.terms < nnz ? counts.terms : nnz;
    fixed_point->sums = room_for_sums(arena, elimination->type, fixed_point->sum_count, lower);
    fixed_point->progress = ARENA_ARRAY(arena, FixedPointProgress, 1);
    return arena_status(arena);
}

strata_status cuda_plan_fixed_point(Arena *arena, const Elimination *elimination,
                                    const SweepPlan *lower, FactorPlan *plan)
{
    if (affordable_passes(elimination, 0) == 0) {
        return STRATA_OK;
    }
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch,
                         plan_passes(arena, &scratch, elimination, lower, &plan->fixed_point));
}
