/* What the tests of the complete factorizations share. */
#ifndef STRATA_TESTS_DIRECT_H
#define STRATA_TESTS_DIRECT_H

#include "support/physics.h"

strata_direct_info factor_info(const strata_precond *precond);

/* The direct solver with no matching, which must replace no pivot. */
strata_precond *factor_unmatched(HostCsr csr);

/* Row i of the result is row order[i], for a random order. */
HostCsr with_rows_shuffled(HostCsr csr);

/* [H B^H; B 0] for a grid's H, where each of the `constraints` rows of B ties three unknowns. So it
 * has that many negative eigenvalues. */
HostCsr saddle_point(int32_t edge, int32_t constraints);

/* A grid of edge x (edge + 2) with `diagonal` on its diagonal, 1 towards later neighbours and
 * `lower` towards earlier ones. With no diagonal it is regular, but most of its parts are singular.
 */
HostCsr hollow_grid(int32_t edge, double diagonal, double lower);

/* A diagonal with `hubs` full rows and columns at its start. */
HostCsr arrow(int32_t n, int32_t hubs);

/* The backward error of op(M)^-1 on a random right side, over the type's tolerance, is under
 * `slack`. */
void check_exact(strata_precond *precond, strata_op op, HostCsr csr, double slack);

#endif
