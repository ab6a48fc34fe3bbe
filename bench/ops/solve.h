/* Strata's side of a solve, which the table of preconditioners shares with the operations. */
#ifndef BENCH_OPS_SOLVE_H
#define BENCH_OPS_SOLVE_H

#include "core/operation.h"

/* Enough for every gallery problem, and few enough that a hopeless solve ends soon. */
enum { JACOBI_ITERATIONS = 15000, FACTOR_ITERATIONS = 1500 };

/* Makes a solver and solves from a zero guess. The run's state must start with the report.
 * STRATA_METHOD_AUTO passes no options. */
bool solve_with(Run *run, strata_precond *precond, strata_method method, int64_t max_iterations);

/* Sets the row's error to the true residual. A success that it belies is wrong. */
bool check_claim(const Run *strata, Row *row);

#endif
