#include "krylov/residual.h"

#include "krylov/operations.h"

/* Any factor near 1 that is no power of two makes a product round differently. */
static const double probe_factor = 0.7;

/* Two evaluations of a residual agree if they differ by less than this factor, */
static const double agreeing_ratio = 4;
/* or both are within this many times epsilon |b|. */
static const double negligible_roundings = 16;

/* r = b - (A x) / factor */
static strata_status subtract_product(Krylov *krylov, const void *b, const void *x, double factor,
                                      double *norm)
{
    const Cycle cycle = outside_cycle(krylov);
    void *r = work_vector(krylov, 0);
    TRY(multiply(&cycle, x, r, NULL, STEP_NONE));
    TRY(combine(&cycle, (Combination){.out = r, .terms = {{1, NULL, b}, {-1 / factor, NULL, r}}}));
    return vector_norm(krylov, r, norm);
}

/* A product has an error of about epsilon |A| |x|, which for a huge x can cancel the residual by
 * chance. A callback's precision cannot be raised, but the chance does not repeat with a multiple
 * of x. */
static strata_status confirm(const Solve *solve, const void *x, double *norm)
{
    Krylov *krylov = solve->krylov;
    const Cycle cycle = outside_cycle(krylov);
    void *scaled = work_vector(krylov, 1);
    TRY(combine(&cycle, (Combination){.out = scaled, .terms = {{probe_factor, NULL, x}}}));
    double second = 0;
    TRY(subtract_product(krylov, solve->b, scaled, probe_factor, &second));
    const double least = negligible_roundings * machine_epsilon(krylov->a.type) * solve->b_norm;
    *norm = second <= agreeing_ratio * fmax(solve->target, least) ? *norm : second;
    return STRATA_OK;
}

static strata_status enqueue_stored_residual(const Solve *solve, const void *x)
{
    const Krylov *krylov = solve->krylov;
    return krylov->a.residual(&krylov->a, krylov->op,
                              (Residual){.x = x,
                                         .b = solve->b,
                                         .r = work_vector(krylov, 0),
                                         .maxima = work_vector(krylov, 1),
                                         .ignores_rounding = solve->ignores_rounding});
}

strata_status find_true_residual(const Solve *solve, const void *x, double *norm)
{
    Krylov *krylov = solve->krylov;
    if (krylov->a.residual != NULL) {
        TRY(enqueue_stored_residual(solve, x));
        return vector_norm(krylov, work_vector(krylov, 0), norm);
    }
    TRY(subtract_product(krylov, solve->b, x, 1, norm));
    return *norm <= solve->target ? confirm(solve, x, norm) : STRATA_OK;
}

strata_status measure_iterate(const Solve *solve, const void *x, double *residual, double *x_norm)
{
    Krylov *krylov = solve->krylov;
    if (krylov->a.residual == NULL) {
        TRY(find_true_residual(solve, x, residual));
        return vector_norm(krylov, x, x_norm);
    }
    double norms[2];
    TRY(enqueue_stored_residual(solve, x));
    TRY(pair_norms(krylov, (const void *[]){work_vector(krylov, 0), x}, NULL, norms));
    *residual = norms[0];
    *x_norm = norms[1];
    return STRATA_OK;
}

strata_status solve_resume(Solve *solve)
{
    return find_true_residual(solve, solve->x, &solve->residual);
}

strata_status find_scaled_residual(const Solve *solve, strata_reason reason, double *scaled)
{
    Krylov *krylov = solve->krylov;
    if (krylov->a.residual == NULL || solve->residual == 0) {
        *scaled = relative_residual(solve, solve->residual);
        return STRATA_OK;
    }
    double norms[2];
    /* A run that iterates to convergence has just left both vectors. */
    if (reason != STRATA_REASON_CONVERGED || solve->iterations == 0) {
        TRY(find_true_residual(solve, solve->x, norms));
    }
    TRY(pair_norms(krylov, (const void *[]){work_vector(krylov, 0), solve->b},
                   work_vector(krylov, 1), norms));
    *scaled = norms[0] == 0 ? 0 : norms[0] / norms[1];
    return STRATA_OK;
}
