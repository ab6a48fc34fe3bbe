/* What the two sides of the complete factorizations share. */
#ifndef BENCH_OPS_DIRECT_H
#define BENCH_OPS_DIRECT_H

#include "core/operation.h"

/* An operation's `settings`. */
typedef struct {
    const char *text;
    bool is_cholesky;
} Factorization;

static inline const Factorization *factorization_of(const Run *run)
{
    return run->operation->settings;
}

static inline KeptFactors *kept_factors(const Run *run)
{
    Kept *kept = run->problem->kept;
    return factorization_of(run)->is_cholesky ? &kept->cholesky : &kept->lu;
}

/* Their variant is a CudssMode. */
extern const Side cudss_setup_side;
extern const Side cudss_refactor_side;
extern const Side cudss_solve_side;

#endif
