/* The largest eigenvalue of W A, from a few iterations of CG. Their alphas and betas give the
 * tridiagonal matrix of Lanczos's method (Saad 2003, section 6.7.3). */
#ifndef STRATA_COMMON_MULTIGRID_LANCZOS_H
#define STRATA_COMMON_MULTIGRID_LANCZOS_H

#include "common/krylov/state.h"

enum { LANCZOS_STEPS = 8, BISECTIONS = 20 };

/* An estimate is always too low, but after so many steps seldom by this factor. */
#define LANCZOS_MARGIN 1.1

/* No block Jacobi of a definite matrix has an eigenvalue past the length of its rows. */
#define HIGHEST_ESTIMATE 4096.0

typedef struct {
    Recurrence after[LANCZOS_STEPS]; /* CG's state after each iteration. */
    double scale;                    /* The result. */
} LanczosLog;

/* Whether bound I - T is positive definite, by the signs of its pivots. */
HOST_DEVICE bool bounds_lanczos_matrix(const LanczosLog *log, double bound)
{
    double pivot = 1;
    for (int k = 0; k < LANCZOS_STEPS && pivot > 0; k++) {
        const double alpha = k > 0 ? real_part(log->after[k - 1].cg.alpha) : 1;
        const double beta = k > 0 ? real_part(log->after[k - 1].cg.beta) : 0;
        pivot = bound - 1 / real_part(log->after[k].cg.alpha) - beta / alpha -
                beta / (alpha * alpha) / pivot;
    }
    return pivot > 0;
}

/* The factor that brings the eigenvalues of W A below 1, or 0 if CG has stopped. */
HOST_DEVICE void find_weight_scale(LanczosLog *log)
{
    double low = 0;
    double high = HIGHEST_ESTIMATE;
    for (int k = 0; k < BISECTIONS && !log->after[LANCZOS_STEPS - 1].stopped; k++) {
        const double middle = (low + high) / 2;
        if (bounds_lanczos_matrix(log, middle)) {
            high = middle;
        } else {
            low = middle;
        }
    }
    log->scale = high < HIGHEST_ESTIMATE ? 1 / (LANCZOS_MARGIN * high) : 0;
}

#endif
