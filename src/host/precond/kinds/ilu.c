/* Incomplete LU, ILU(k) (Meijerink and van der Vorst 1977; Saad 2003, section 10.3): M = L U, with
 * (L U)(i,j) = a(i,j) wherever the level of fill is at most k. It exchanges rows only within a
 * diagonal block. */
#include "precond/incomplete.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    return incomplete_analyze(precond, matrix, (FactorRule){0});
}

const PrecondKind ilu_kind = {INCOMPLETE_KIND, .analyze = analyze, .accepts_indefinite = true};
