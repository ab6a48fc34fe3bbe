/* The true residual, on which alone success is judged. */
#ifndef STRATA_KRYLOV_RESIDUAL_H
#define STRATA_KRYLOV_RESIDUAL_H

#include "krylov/solve_state.h"

/* Leaves b - A x in work vector 0, and gives its norm. A norm that meets the target is not an
 * artefact of rounding. Work vector 1 is overwritten: with the rows' largest magnitudes, if A is
 * stored. */
strata_status find_true_residual(const Solve *solve, const void *x, double *norm);

/* The same, and the norm of x too. */
strata_status measure_iterate(const Solve *solve, const void *x, double *residual, double *x_norm);

/* find_true_residual for the solve's own x and `residual`, as after a change of method or of M. */
strata_status solve_resume(Solve *solve);

/* |D^-1 (b - A x)| / |D^-1 b| after a run that ended for this reason, where D holds those
 * magnitudes. For a callback, D is the identity. */
strata_status find_scaled_residual(const Solve *solve, strata_reason reason, double *scaled);

#endif
