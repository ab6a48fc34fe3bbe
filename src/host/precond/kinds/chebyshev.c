/* Polynomial preconditioning (Saad 2003, section 12.3): M^-1 = p(W A) W, where 1 - t p(t) is the
 * Chebyshev polynomial that is smallest on most of W A's spectrum. It is multigrid's smoother,
 * standing alone. */
#include "multigrid/chebyshev.h"

#include "multigrid/coarsest.h"
#include "precond/multilevel.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    /* A polynomial of this degree cannot damp eigenvalues much below `lowest`. They are left to the
     * Krylov method. */
    const int32_t iterations = (int32_t)precond->settings.degree + 1;
    const double stated = precond->settings.lowest_eigenvalue;
    const double lowest = stated != AUTO ? stated : 0.5 / (iterations * iterations);
    const MultigridMethod method = {.finest_smoother = chebyshev_smoother(iterations, lowest),
                                    .coarsest = &one_smoothing};
    TRY(multilevel_begin(precond, matrix, method));
    return multilevel_finish(precond);
}

/* Weighting the right side counts as one more product. */
static PrecondCost cost(MatrixProfile matrix, const PrecondSettings *settings)
{
    const double degree = (double)settings->degree;
    return (PrecondCost){.apply = (degree + 1) * product_cost(matrix), .gain = degree};
}

const PrecondKind chebyshev_kind = {
    .state_bytes = sizeof(Multilevel),
    .analyze = analyze,
    .update = multilevel_update,
    .apply = multilevel_apply,
    .widen = multilevel_widen,
    .check = pivots_check,
    .cost = cost,
};
