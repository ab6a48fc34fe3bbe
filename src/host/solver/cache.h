/* The preconditioners that a solver sets up for itself: making them, keeping them up to date, and
 * freeing them. Each decision follows from counts, so equal histories give equal results. */
#ifndef STRATA_SOLVER_CACHE_H
#define STRATA_SOLVER_CACHE_H

#include "krylov/solve.h"
#include "precond/precond.h"
#include "solver/choice.h"

typedef struct {
    PrecondSettings settings; /* The key. */
    strata_precond *precond;
    int64_t epoch;         /* Of the values that it last took, */
    strata_status refusal; /* and how that went. Only a bad pivot depends on the values. */
    char cause[256];       /* The refusal's message. */
    int64_t last_wanted;   /* The latest solve that asked for it. */

    /* An analysis that read the values, as multigrid's does, can go stale as they change. */
    int64_t analysis_epoch;
    double first_iterations_per_digit; /* The most, with the values that it read. */
    double wasted_iterations;          /* Beyond that rate, by all runs with other values. */
    int slow_runs;                     /* Those that wasted any. */
} CachedPrecond;

/* The owner sets the first four fields. */
typedef struct {
    const strata_matrix *matrix;
    const ValueStatistics *statistics; /* Of its present values, or NULL. */
    Krylov *krylov;                    /* It is told of each preconditioner that goes. */
    bool remembers_refusals;           /* Otherwise each is met again. */

    int64_t epoch; /* From 1. The owner raises it whenever the values may have changed. */
    int64_t solves;
    int count;
    CachedPrecond items[MAX_ATTEMPTS];
} PrecondCache;

/* Whether the matrix does not suit a preconditioner, as opposed to something having gone wrong. */
bool is_refusal(strata_status status);

/* Gives the attempt's preconditioner, ready for the present values. */
strata_status cache_prepare(PrecondCache *cache, const Attempt *attempt, strata_precond **precond);

/* Learns how well a preconditioner's analysis still fits, from a run that began at this residual.
 */
void cache_note_run(PrecondCache *cache, const strata_precond *precond, const Solve *solve,
                    double first_residual, RunEnd end);

/* Marks as stale every analysis that read the values, so that the next values redo it. */
void cache_outdate(PrecondCache *cache);

/* Frees a preconditioner, so that it is made afresh when it is next wanted. */
void cache_discard(PrecondCache *cache, const strata_precond *precond);

/* Whether the present solve has used one that has gone stale. */
bool cache_has_stale(const PrecondCache *cache);

/* Frees what is unlikely to be wanted again, but never `kept`. */
void cache_end_solve(PrecondCache *cache, const strata_precond *kept, bool ran_out_of_attempts);

void cache_release(PrecondCache *cache);

#endif
