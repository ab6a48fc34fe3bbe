/* A solve from start to end: which b it takes, when x is good enough, and what the report says. */
#ifndef STRATA_SOLVER_VERDICT_H
#define STRATA_SOLVER_VERDICT_H

#include "solver/search.h"

/* What a solver keeps for that. All zeros at first. */
typedef struct {
    void *projected_b; /* By the first solve that needs it. */
    void *conjugated;  /* Room for so many vectors of a null space. */
    int32_t conjugated_count;
    int64_t null_space_epoch; /* Of the values that were last found to annihilate the null space. */
    SettingsText settings;
    Account warning;
} Verdict;

/* b and x are in device memory. */
strata_status verdict_solve(Verdict *verdict, Search *search, const void *b, void *x,
                            strata_solve_report *report);

#endif
