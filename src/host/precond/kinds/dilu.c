/* Diagonal ILU (Pommerell 1992; Barrett et al. 1994, section 3.4): M = (D + L) D^-1 (D + U) with
 * A's own strict triangles, and d(i) = a(i,i) - the sum over k < i of a(i,k) a(k,i) / d(k).
 * Relaxation also takes a share of the dropped fill from d(i), as modified ILU does (Gustafsson
 * 1978). */
#include "precond/incomplete.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    return incomplete_analyze(
        precond, matrix,
        (FactorRule){.diagonal_only = true, .relaxation = precond->settings.relaxation});
}

const PrecondKind dilu_kind = {INCOMPLETE_KIND, .analyze = analyze};
