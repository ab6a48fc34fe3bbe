/* cuSPARSE's routines for block CSR: the product, and ILU(0) with its two triangular solves. */
#ifndef BENCH_PEER_BLOCKS_H
#define BENCH_PEER_BLOCKS_H

#include "core/scope.h"

typedef struct {
    const Device *device;
    strata_csr csr;
    cusparseMatDescr_t whole;

    void *factors; /* The rest is for ILU(0). */
    cusparseSolvePolicy_t policy;
    bsrilu02Info_t ilu;
    cusparseMatDescr_t triangles[2]; /* These two by strata_triangle. */
    bsrsv2Info_t sweeps[2];
    void *buffers[3]; /* Likewise, and then the factorization's. */
    void *between;    /* The forward solve's result. */
} PeerBlocks;

bool peer_blocks_create(Scope *scope, const strata_csr *csr, PeerBlocks *blocks);

/* y = A x */
bool peer_blocks_multiply(const PeerBlocks *blocks, const void *x, void *y);

/* The three analyses and the numeric phase, with or without level information. */
bool peer_blocks_factorize(Scope *scope, bool with_levels, PeerBlocks *blocks);

/* From new values to ready to apply. */
bool peer_blocks_update(const PeerBlocks *blocks, const void *values);

/* x = M^-1 b */
bool peer_blocks_apply(const PeerBlocks *blocks, const void *b, void *x);

#endif
