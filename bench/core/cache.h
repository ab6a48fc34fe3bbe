/* What is kept from one operation on a problem to the next. */
#ifndef BENCH_CORE_CACHE_H
#define BENCH_CORE_CACHE_H

#include "core/scope.h"

/* A peer's run that several operations are set against. */
typedef struct {
    enum { NOT_RUN, MEASURED, FAILED } outcome;
    double ms;
    int64_t bytes;
    int64_t iterations;
    const char *settings;
    Failure failure;
} PeerRecord;

enum { BOOMERAMG_VARIANTS = 5 };

typedef struct {
    PeerRecord cg_jacobi;
    PeerRecord cg_ic;
    PeerRecord cg_ic_if_quicker; /* It is given up once it has lost to `cg_jacobi`. */
    PeerRecord boomeramg[BOOMERAMG_VARIANTS];
} PeerRecords;

typedef struct StrataFactors StrataFactors;
typedef struct CudssFactors CudssFactors;

/* Each is NULL until an operation needs it. */
typedef struct {
    StrataFactors *strata;
    CudssFactors *cudss;
    CudssFactors *deterministic_cudss;
} KeptFactors;

/* Complete factorizations, whose analyses take too long to repeat for each operation. */
typedef struct {
    Scope *scope; /* The problem's own. */
    KeptFactors lu;
    KeptFactors cholesky;
} Kept;

#endif
