/* What a STRATA_PRECOND_AMG preconditioner made of its matrix, and its aggregation alone. */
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

/** The aggregates that multigrid would make of A, for a hierarchy of your own. Each `block_size`
 *  consecutive rows are a node. `aggregates` receives the number of each node's aggregate, or
 *  `base` - 1 for a node that is left to the smoother, and `count` how many there are. `strength`
 *  is the setting precond.strength, and 0 takes its default. A zero on the diagonal is
 *  STRATA_ERROR_PIVOT. It waits for the device. */
STRATA_API strata_status strata_multigrid_find_aggregates(const strata_matrix *a,
                                                          int64_t block_size, double strength,
                                                          strata_index index, int32_t base,
                                                          strata_memory memory, void *aggregates,
                                                          int64_t *count);

#endif
