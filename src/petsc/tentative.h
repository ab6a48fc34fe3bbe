/* The tentative prolongator T of smoothed aggregation (Vanek, Mandel and Brezina 1996), across
 * ranks.
 *
 * Each rank aggregates its own nodes (Tuminaro and Tong 2000). Within an aggregate the near-null
 * vectors are B = T U, where T is orthonormal and U is the next level's part of B. The layout of
 * T's columns is the next level's, so it alone moves a small level to fewer ranks. */
#ifndef STRATA_PETSC_TENTATIVE_H
#define STRATA_PETSC_TENTATIVE_H

#include "local.h"

typedef struct {
    strata_context_options place;
    double strength;       /* 0 is the default. */
    PetscInt rank_rows;    /* A level is on no more ranks than can each have this many rows. */
    double most_rank_rows; /* One that has hardly shrunk moves to half of them, up to this limit. */
} Aggregation;

/* A level that keeps more than this share of the rows is not worth its cost. */
static const double most_rows_kept = 0.8;

static inline bool has_shrunk(int64_t rows, int64_t fine_rows)
{
    return (double)rows <= most_rows_kept * (double)fine_rows;
}

/* *t is NULL if no level is worth making below this one, or if a rank has met a bad pivot. `fine`
 * has at least one vector. Collective. */
PetscErrorCode tentative_create(Mat a, const NearNull *fine, Aggregation rule, Pivot *pivot, Mat *t,
                                NearNull *coarse);

#endif
