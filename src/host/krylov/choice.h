/* A solve from start to end: it climbs the ladder until a stage succeeds. */
#ifndef STRATA_KRYLOV_CHOICE_H
#define STRATA_KRYLOV_CHOICE_H

#include "krylov/solver.h"

/* Surveys the matrix, and sets up the first stage. */
strata_status choice_create(strata_solver *solver);
void choice_release(strata_solver *solver);

/* Solves with b and x in device memory. */
strata_status choice_solve(strata_solver *solver, const void *b, void *x,
                           strata_solve_report *report);

#endif
