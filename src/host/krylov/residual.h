/* The true residual, on which alone success is judged. */
#ifndef STRATA_KRYLOV_RESIDUAL_H
#define STRATA_KRYLOV_RESIDUAL_H

#include "krylov/krylov.h"

/* Leaves b - A x in work vector 0, and gives its norm. It may overwrite work vector 1. A norm that
 * is at most `target` is one that rounding has not faked. */
strata_status find_true_residual(Krylov *krylov, const void *b, double b_norm, const void *x,
                                 double target, double *norm);

#endif
