/* The preconditioners that a solver sets up for itself: making them, keeping them up to date, and
 * giving them up. Each decision follows from counts, so equal histories give equal results. */
#ifndef STRATA_KRYLOV_STOCK_H
#define STRATA_KRYLOV_STOCK_H

#include "krylov/cycles.h"
#include "krylov/ladder.h"

typedef struct {
    strata_precond *precond;
    int64_t epoch;         /* Of the values that it last took, */
    strata_status refusal; /* and how that went. Only a bad pivot depends on them. */
    int64_t wanted_in;     /* The latest solve that asked for it. */

    /* Multigrid chooses its levels from the values, and an update keeps them. */
    int64_t first_epoch;
    double first_pace; /* The most iterations for a digit, with those values. */
    bool is_outworn;
} Stocked;

typedef struct {
    int64_t epoch; /* From 1. Its owner raises it whenever the values may have changed. */
    int64_t solves;
    Stocked items[CANDIDATES];
} Stock;

/* Whether the matrix does not suit a preconditioner, as opposed to something having gone wrong. */
bool is_refusal(strata_status status);

/* Gives a candidate, ready for the present values. It may end the solver's present stage. */
strata_status stock_prepare(Stock *stock, strata_solver *solver, Candidate candidate,
                            strata_precond **precond);

/* Learns how well multigrid's levels still fit, from a stage that began at this residual. */
void stock_judge_levels(Stock *stock, const Solve *solve, double first_residual, StageEnd end);

/* Frees what is unlikely to be wanted again. The present stage's preconditioner stays. A solve was
 * in vain if it ran out of stages. */
void stock_end_solve(Stock *stock, const strata_solver *solver, bool was_in_vain);

void stock_release(Stock *stock);

#endif
