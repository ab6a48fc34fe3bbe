/* What all timed solves share: Strata's side, the tolerance and the checks. */
#ifndef BENCH_OPS_SOLVE_H
#define BENCH_OPS_SOLVE_H

#include "core/operation.h"

/* Enough for every gallery problem, and few enough that a hopeless solve ends soon. */
enum { JACOBI_ITERATIONS = 15000, FACTOR_ITERATIONS = 1500 };

/* Relative to |b|. It is Strata's default for the value type. */
double solve_tolerance(const Run *run);

/* |b - A x| / |b| for the run's output, by cuSPARSE's SpMV. */
bool true_residual(const Run *run, double *residual);

/* Makes a solver and solves from a zero guess. The run's state must start with the report.
 * STRATA_METHOD_AUTO passes no options. */
bool solve_with(Run *run, strata_matrix *matrix, strata_precond *precond, strata_method method,
                int64_t max_iterations);

/* Sets the row's error to the true residual. A success that it belies is wrong. */
bool check_claim(const Run *strata, Row *row);

/* An operation's check: the same, and it is also wrong if only the peer converged. */
bool check_residual(const Run *strata, const Run *peer, Row *row);

/* Fails if the true residual of the peer's output is far above the tolerance. */
bool confirm_peer_solution(const Run *peer);

#endif
