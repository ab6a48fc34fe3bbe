/* Whether a system that a solve has failed on has a solution at all. By the Fredholm alternative it
 * has none if some y has A^T y = 0 and y.b != 0. The residual r is near such a y if there is one,
 * so this solves A^T y = 0 from y = r. */
#ifndef STRATA_KRYLOV_CONSISTENCY_H
#define STRATA_KRYLOV_CONSISTENCY_H

#include "krylov/solve.h"

/* For a stored A. It runs the selected method and M, with `transposed` in place of the solve's own
 * op, for at most `limit` iterations. The answer is true only if it finds a y. It then solves again
 * without b's part along y, and so on for further y, which brings x to the least residual. */
strata_status find_inconsistency(Solve *failed, strata_op transposed, int64_t limit,
                                 bool *is_inconsistent);

#endif
