/* Cholesky: A = L D L^H with a positive D, and no pivoting. A pivot that is not positive is an
 * error. */
#include "precond/complete.h"

const PrecondKind cholesky_kind = {COMPLETE_KIND};
