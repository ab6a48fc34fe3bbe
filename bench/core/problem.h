/* A matrix and what the operations need beside it, loaded once for all of them. */
#ifndef BENCH_CORE_PROBLEM_H
#define BENCH_CORE_PROBLEM_H

#include "core/cache.h"

/* Where a problem comes from. */
typedef struct {
    const char *name;       /* The gallery's or the application's, or the file's base name. */
    const char *sized_name; /* NAME:SIZE, or NULL at the benchmark's size. */
    const char *path;       /* NULL unless it is a file. */
    int64_t size;           /* 0 for the benchmark's. */
    const char *nodes;      /* For a block shape: the gallery's matrix of its nodes, */
    int32_t block_size;     /* and the size of the block that each entry becomes. */
    bool is_application;
    bool is_coupled;       /* An application that multigrid alone does not suit. */
    bool is_shape;         /* One of the second suite. */
    bool square_overflows; /* A A is known to have too many entries. */
} Source;

/* One set of device arrays, as Strata and as the peer take it. */
typedef struct {
    strata_matrix *matrix;
    strata_csr csr;
} Operand;

enum { DIMENSIONS = 3 };

/* What an application's user would know. None of it is stated on the problem's matrix. */
typedef struct {
    int32_t block_size; /* 0 for a scalar problem, and where it is not known. */
    void *coordinates;  /* On the device: x, y and z for each node. Or NULL. */
    void *fields;       /* Likewise, an int32_t for each row. */
    Operand schur;      /* Its matrix may be NULL. */
} ProblemFacts;

typedef struct {
    Source source;
    Operand a;
    Operand lower;        /* With the diagonal. Only after problem_add_lower. */
    strata_csr blocks[2]; /* A as block CSR, by strata_layout. Only after problem_add_blocks. */
    void *b;
    strata_matrix_properties properties;
    ProblemFacts facts;
    PeerRecords *records;
    Kept *kept;
} Problem;

/* What an operation asks of A. Each but the last two includes those before it. */
typedef enum {
    NEEDS_ENTRIES,
    NEEDS_SQUARE,
    NEEDS_DIAGONAL,
    NEEDS_SYMMETRIC_POSITIVE,
    NEEDS_BLOCKS,
    NEEDS_SQUARING
} Needs;

bool problem_load(Scope *scope, Source source, Problem *problem);

/* Does nothing unless A is square and stores its whole diagonal. */
bool problem_add_lower(Scope *scope, Problem *problem);

/* Does nothing unless its block size is known. */
bool problem_add_blocks(Scope *scope, Problem *problem);

/* Grows the pool by more than any operation on the problem holds. */
bool problem_warm_pool(const Device *device, const Problem *problem);

/* Those of A's three arrays. */
int64_t problem_matrix_bytes(const Problem *problem);

/* Why the problem falls short, or NULL. */
const char *problem_lacks(const Problem *problem, Needs needs);

/* Gives Strata the arrays in `operand->csr`. */
bool operand_borrow(Scope *scope, Operand *operand);

/* The same pattern arrays, with new values: factor times the old. */
bool operand_scaled(Scope *scope, const Operand *operand, double factor, Operand *scaled);

void release_matrix(void *matrix);

#endif
