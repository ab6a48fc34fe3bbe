/* What a complete factorization costs, and what it found. The kinds CHOLESKY, LDL, LU and DIRECT
 * are made, updated and applied as any other preconditioner. */
#ifndef STRATA_DIRECT_H
#define STRATA_DIRECT_H

#include <strata/precond.h>

/** The size of a complete factorization, and for a Hermitian one the signs of its pivots. */
typedef struct strata_direct_info {
    int64_t size;
    /** In the factors, with the zeros that fronts store: L and U, or L alone if it is symmetric. */
    int64_t entries;
    double flops;         /**< Of one numeric phase. A complex operation counts as one. */
    int64_t factor_bytes; /**< The device memory of the factors alone. */
    int64_t bytes;        /**< All the device memory that the preconditioner holds. */
    int64_t levels;       /**< The height of the assembly tree. */
    /** The inertia of the latest numeric phase, or -1 for LU, a complex symmetric matrix, an
     *  augmented system or a prediction. */
    int64_t negative_eigenvalues;
    int64_t positive_eigenvalues;
    int32_t inertia_is_sure;  /**< 1 if no pivot was replaced, and a trial refinement converges. */
    strata_precond_kind kind; /**< CHOLESKY, LDL or LU; for DIRECT, the one that it picked. */
} strata_direct_info;

/** Runs the analysis on the host alone, for settings such as "precond=lu", and allocates nothing
 *  large. If the factors cannot fit the device, the figures are lower bounds. */
STRATA_API strata_status strata_direct_predict(const strata_matrix *matrix, const char *settings,
                                               strata_direct_info *info);

/** Fills `info` for a complete factorization. It waits for the latest numeric phase. Confirming
 *  an inertia takes a copy of A to the host, and a solve or a few. */
STRATA_API strata_status strata_direct_get_info(const strata_precond *precond,
                                                strata_direct_info *info);

#endif
