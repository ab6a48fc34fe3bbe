/* What a STRATA_PRECOND_AMG preconditioner made of its matrix. */
#ifndef STRATA_MULTIGRID_H
#define STRATA_MULTIGRID_H

#include <strata/precond.h>

/** The most levels that a hierarchy has. */
#define STRATA_MULTIGRID_MAX_LEVELS 24

/** A hierarchy's levels, from the finest, which is A. An update does not change them. */
typedef struct strata_multigrid_info {
    int64_t size;
    int64_t levels;                            /**< 1 if A is small or does not coarsen. */
    double operator_complexity;                /**< The entries of all levels over A's. */
    int64_t rows[STRATA_MULTIGRID_MAX_LEVELS]; /**< Of each level's matrix; 0 past the last. */
    int64_t nnz[STRATA_MULTIGRID_MAX_LEVELS];  /**< Likewise. */
} strata_multigrid_info;

/** Fills `info`. Any other kind of preconditioner is an error. */
STRATA_API strata_status strata_multigrid_get_info(const strata_precond *precond,
                                                   strata_multigrid_info *info);

#endif
