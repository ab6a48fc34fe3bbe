/* For the kinds that divide by a diagonal: shifting it, replacing small pivots, and reporting bad
 * ones. Such a kind's state starts with a Pivots, so these functions can be its hooks. */
#ifndef STRATA_PRECOND_PIVOTS_H
#define STRATA_PRECOND_PIVOTS_H

#include "common/pivot.h"
#include "precond/kind.h"

typedef struct {
    /* The kind sets these. */
    const void *values;       /* Row i's pivot is at positions[i], */
    const int32_t *positions; /* or at i if this is NULL. */
    const int32_t *rows;      /* The caller's number for each row, or NULL if it is the same. */
    bool diagonal_is_matched; /* A matching fills it, whatever A's own lacks. */
    int32_t block_size;       /* 0 for scalars. With blocks, the kind looks for missing ones. */
    bool must_be_positive;
    int64_t factor_nnz;

    PivotLog *log;
    double *row_maxima; /* Once there is a relative threshold. */
    int64_t inserted;   /* Diagonal entries, or blocks. */
    double next_shift;  /* The relative shift for the next numeric phase: the setting, or a grown
                           one. */
    double used_shift;  /* By the latest one. */
} Pivots;

/* Starts the analysis. A missing diagonal entry is an error, unless it is to be inserted or
 * matched. */
strata_status pivots_create(strata_precond *precond);

/* Starts a numeric phase, and gives its rule. Only enqueues. */
strata_status pivots_begin_update(strata_precond *precond, const strata_matrix *matrix,
                                  PivotRule *rule);

strata_status pivots_reconfigure(strata_precond *precond);
strata_status pivots_check(strata_precond *precond, strata_pivot_report *report);

/* The kind's update, again and again with a larger shift while a pivot is bad, if grow_shift is set
 * (Manteuffel 1980). */
strata_status pivots_grow_shift(strata_precond *precond, const strata_matrix *matrix);

#endif
