#include "krylov/residual.h"

#include "krylov/operations.h"

/* Any factor near 1 that is no power of two makes a product round differently. */
static const double probe_factor = 0.7;

/* Two honest evaluations of one residual differ by less than this factor, */
static const double honest_ratio = 4;
/* or both are within this many times epsilon |b|. */
static const double honest_roundings = 16;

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
static strata_status confirm(Krylov *krylov, const void *b, double b_norm, const void *x,
                             double target, double *norm)
{
    const Cycle cycle = outside_cycle(krylov);
    void *scaled = work_vector(krylov, 1);
    TRY(combine(&cycle, (Combination){.out = scaled, .terms = {{probe_factor, NULL, x}}}));
    double second = 0;
    TRY(subtract_product(krylov, b, scaled, probe_factor, &second));
    const double least = honest_roundings * machine_epsilon(krylov->a.type) * b_norm;
    *norm = second <= honest_ratio * fmax(target, least) ? *norm : second;
    return STRATA_OK;
}

strata_status find_true_residual(Krylov *krylov, const void *b, double b_norm, const void *x,
                                 double target, double *norm)
{
    const Operator *a = &krylov->a;
    if (a->residual != NULL) {
        TRY(a->residual(a, b, x, work_vector(krylov, 0)));
        return vector_norm(krylov, work_vector(krylov, 0), norm);
    }
    TRY(subtract_product(krylov, b, x, 1, norm));
    return *norm <= target ? confirm(krylov, b, b_norm, x, target, norm) : STRATA_OK;
}
