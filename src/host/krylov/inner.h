/* An inner solve as an operator: y is A^-1 x, as far as a few iterations find it. */
#ifndef STRATA_KRYLOV_INNER_H
#define STRATA_KRYLOV_INNER_H

#include "krylov/krylov.h"

typedef struct {
    Krylov *krylov; /* With its method and its M^-1 selected. */
    double rtol;
    int64_t max_iterations;
} InnerSolve;

/* It takes columns whose elements are adjacent, and not in place. `inner` must outlive it. */
Operator inner_solve_operator(InnerSolve *inner);

#endif
