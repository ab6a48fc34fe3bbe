/* NVIDIA's cuDSS, on the benchmark's stream. */
#ifndef BENCH_PEER_CUDSS_SOLVER_H
#define BENCH_PEER_CUDSS_SOLVER_H

#include "core/scope.h"

/* The factors of one matrix, with the right side and the solution. */
typedef struct CudssSolver CudssSolver;

/* cuDSS's defaults, or those with one change. */
typedef enum { MODE_DEFAULT, MODE_DETERMINISTIC, MODE_AMD } CudssMode;

/* Its arrays must outlive the solver. */
typedef struct {
    strata_csr a;
    void *b;
    void *x;
    bool is_positive_definite; /* Cholesky of the lower triangle, in place of LU. */
} CudssSystem;

/* Why cuDSS cannot run, or NULL. */
const char *cudss_absence(const Device *device);

/* Only describes the system. The scope owns the solver. */
bool cudss_create(Scope *scope, const CudssSystem *system, CudssMode mode, CudssSolver **solver);

/* The ordering, the symbolic phase and a first numeric one. */
bool cudss_factor(const CudssSolver *solver);

/* For the values that A's array holds now. */
bool cudss_refactor(const CudssSolver *solver);

/* x = A^-1 b, unrefined. */
bool cudss_solve(const CudssSolver *solver);

/* Waits, and fails if the factorization did. */
bool cudss_check(const CudssSolver *solver);

/* Shuts cuDSS down, if it was used. */
void cudss_close(void);

#endif
