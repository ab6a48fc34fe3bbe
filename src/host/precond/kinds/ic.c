/* Incomplete Cholesky, IC(k) (Meijerink and van der Vorst 1977): M = L L^H, with
 * (L L^H)(i,j) = a(i,j) wherever the level of fill is at most k. It reads A's lower triangle. */
#include "precond/incomplete.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    return incomplete_analyze(precond, matrix, (FactorRule){.cholesky = true});
}

const PrecondKind ic_kind = {INCOMPLETE_KIND, .analyze = analyze};
