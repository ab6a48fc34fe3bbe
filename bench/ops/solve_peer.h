/* The peer's side of a whole solve, from cuSPARSE and cuBLAS, and what it shares with Strata's. */
#ifndef BENCH_OPS_SOLVE_PEER_H
#define BENCH_OPS_SOLVE_PEER_H

#include "ops/solve.h"
#include "peer/krylov.h"

/* An operation's `settings`. */
typedef struct {
    strata_method method; /* With STRATA_METHOD_AUTO, Strata also picks the preconditioner. */
    strata_precond_kind precond;
    bool (*peer_method)(PeerSolve *solve);
} Method;

static inline const Method *method_of(const Run *run)
{
    return run->operation->settings;
}

static inline Space space_of(const Run *run)
{
    return (Space){run->device, run->problem->a.csr.rows};
}

static inline int64_t iteration_limit(strata_precond_kind kind)
{
    return kind == STRATA_PRECOND_JACOBI ? JACOBI_ITERATIONS : FACTOR_ITERATIONS;
}

/* With the operation's preconditioner, with the quicker of Jacobi and IC(0), and without the
 * set-up. */
extern const Side krylov_peer_side;
extern const Side best_krylov_peer_side;
extern const Side krylov_peer_again_side;

#endif
