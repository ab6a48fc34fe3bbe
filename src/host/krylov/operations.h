/* The vocabulary in which the methods are written. It hides whether A and M are Strata's or the
 * caller's, and whether a sum spans several ranks. */
#ifndef STRATA_KRYLOV_OPERATIONS_H
#define STRATA_KRYLOV_OPERATIONS_H

#include "krylov/solver.h"

/* y = A x. The step, unless it is STEP_NONE, runs on y.dot_with. */
strata_status multiply(const Cycle *cycle, const void *x, void *y, const void *dot_with, Step step);

/* z = M^-1 r, for different vectors. */
strata_status precondition(const Cycle *cycle, const void *r, void *z);

strata_status combine(const Cycle *cycle, Combination combination);
strata_status pass_basis(const Cycle *cycle, BasisPass pass);

/* Runs the step on the products of x with `count` consecutive work vectors. */
strata_status dots(const Cycle *cycle, const void *x, const void *first, int32_t count, Step step);

/* Runs a step that takes no sums. */
strata_status take_step(const Cycle *cycle, Step step);

/* These wait for their results. */
strata_status vector_norm(strata_solver *solver, const void *x, double *norm);
strata_status sum_over_ranks(strata_solver *solver, double *values, int32_t count);

/* On one rank, returns `status`. On several, keeps a failure for the next sum, which then fails on
 * them all: leaving now would hang the others. */
strata_status defer_failure(strata_solver *solver, strata_status status);

#endif
