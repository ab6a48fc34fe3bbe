/* A = L D L^T for any symmetric A. Rows that a symmetric matching pairs are eliminated together, so
 * that a zero diagonal needs no replaced pivot, and D has the inertia of A. */
#include "precond/complete.h"

const PrecondKind ldl_kind = {COMPLETE_KIND, .accepts_indefinite = true};
