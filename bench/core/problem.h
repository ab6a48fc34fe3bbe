/* A matrix and what the operations need beside it, loaded once for all of them. */
#ifndef BENCH_CORE_PROBLEM_H
#define BENCH_CORE_PROBLEM_H

#include "core/scope.h"

/* Where a problem comes from. */
typedef struct {
    const char *name; /* The gallery's, or the file's base name. */
    const char *path; /* NULL for the gallery. */
    int64_t size;     /* The gallery's size; 0 for the benchmark's. */
} Source;

/* One set of device arrays, as Strata and as the peer take it. */
typedef struct {
    strata_matrix *matrix;
    strata_csr csr;
} Operand;

/* A peer's run that several operations are set against. */
typedef struct {
    double ms; /* 0 until it has been measured. */
    int64_t bytes;
    int64_t iterations;
} PeerRecord;

typedef struct {
    PeerRecord jacobi;
    PeerRecord ic;
} CgRecords;

typedef struct {
    Source source;
    Operand a;
    Operand lower; /* With the diagonal. Only if A is square and stores all of that. */
    void *b;
    strata_matrix_properties properties;
    CgRecords *peer_cg;
} Problem;

/* What an operation asks of A. Each includes those before it. */
typedef enum { NEEDS_ENTRIES, NEEDS_SQUARE, NEEDS_DIAGONAL, NEEDS_SYMMETRIC_POSITIVE } Needs;

bool problem_load(Scope *scope, Source source, Problem *problem);

/* Why the problem falls short, or NULL. */
const char *problem_lacks(const Problem *problem, Needs needs);

/* Gives Strata the arrays in `operand->csr`. */
bool operand_borrow(Scope *scope, Operand *operand);

/* The same pattern arrays, with new values: factor times the old. */
bool operand_scaled(Scope *scope, const Operand *operand, double factor, Operand *scaled);

void release_matrix(void *matrix);

#endif
