/* A = L D L^H for any Hermitian A, where D has the inertia of A, and L D L^T for a complex
 * symmetric one. Rows that a symmetric matching pairs are eliminated together, so that a zero
 * diagonal needs no replaced pivot. */
#include "precond/complete.h"

const PrecondKind ldl_kind = {COMPLETE_KIND, .accepts_indefinite = true};
