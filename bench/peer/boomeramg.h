/* hypre's BoomerAMG (Henson and Yang 2002) on the GPU, under its own PCG or GMRES. hypre has its
 * own streams, so every call waits for the whole device. */
#ifndef BENCH_PEER_BOOMERAMG_H
#define BENCH_PEER_BOOMERAMG_H

#include "core/problem.h"

/* hypre's copies of A, b and x. */
typedef struct BoomerSystem BoomerSystem;

typedef struct {
    int64_t iterations;
    const char *settings; /* The variant, in words. */
} BoomerReport;

/* Why hypre cannot run, or NULL. */
const char *boomeramg_absence(const Device *device);

/* The scope owns the system. */
bool boomeramg_assemble(Scope *scope, const Problem *problem, BoomerSystem **system);

/* Sets up one of BOOMERAMG_VARIANTS, and solves from a zero guess. The scope owns the solver. It
 * fails unless hypre's own residual reaches the tolerance. */
bool boomeramg_solve(Scope *scope, const BoomerSystem *system, int variant, double tolerance,
                     BoomerReport *report);

/* Copies the latest solution to device memory. */
bool boomeramg_solution(const BoomerSystem *system, void *x);

/* Shuts hypre down, if it was used. */
void boomeramg_close(void);

#endif
