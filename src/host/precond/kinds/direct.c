/* LDL if A is Hermitian or symmetric, and otherwise LU. On a definite matrix LDL does what Cholesky
 * does. */
#include "precond/complete.h"

const PrecondKind direct_kind = {COMPLETE_KIND, .accepts_indefinite = true};
