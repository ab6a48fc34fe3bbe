/* The stages that a solve may try, from the cheapest up, and how long to stay with each. All of it
 * follows from counts, so both back ends choose alike, on any machine. */
#ifndef STRATA_KRYLOV_LADDER_H
#define STRATA_KRYLOV_LADDER_H

#include "krylov/prices.h"
#include "krylov/solver.h"
#include "portable/survey.h"

typedef enum {
    CANDIDATE_GIVEN, /* The caller's preconditioner or callback, or else the identity. */
    CANDIDATE_CHEBYSHEV,
    CANDIDATE_JACOBI, /* Those after it have a set-up that costs time and memory. */
    CANDIDATE_AMG,
    CANDIDATE_IC,
    CANDIDATE_ILU0,
    CANDIDATE_ILU1,
    CANDIDATE_ILU2,
    CANDIDATE_ILU4,
    CANDIDATE_ILU8,
    CANDIDATES
} Candidate;

Recipe candidate_recipe(Candidate candidate);

typedef struct {
    strata_method method;
    Candidate candidate;
    double cost;     /* Of one iteration, for comparison with another rung's. */
    double patience; /* With more iterations than this still to go, the next rung will pay. */
} Rung;

enum { MAX_RUNGS = 16 };

typedef struct {
    const char *grounds; /* What about the matrix decided, or NULL if nothing was left to decide. */
    int count;
    Rung rungs[MAX_RUNGS];
} Ladder;

bool solver_chooses_precond(const strata_solver *solver);

/* Whether ladder_plan reads the survey. */
bool ladder_needs_survey(const strata_solver *solver);

/* Some rung has CANDIDATE_GIVEN, which cannot be refused. */
Ladder ladder_plan(const strata_solver *solver, const ValueSurvey *survey);

#endif
