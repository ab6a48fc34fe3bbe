/* Whether the factors M have the inertia of A.
 *
 * They do if refinement converges. For then no eigenvalue of I - M^-1 A reaches 1, so no matrix
 * between M and A is singular, and no eigenvalue changes its sign on the way. */
#ifndef STRATA_DIRECT_INERTIA_H
#define STRATA_DIRECT_INERTIA_H

#include "direct/multifrontal.h"

/* It refines a pseudo-random error, and waits for the device. `pattern` is A's. */
strata_status inertia_confirm(const Multifrontal *solver, Csr pattern, bool *is_sure);

#endif
