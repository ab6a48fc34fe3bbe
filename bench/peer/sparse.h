/* cuSPARSE's descriptors, products and triangular solves. A scope owns all that they make. */
#ifndef BENCH_PEER_SPARSE_H
#define BENCH_PEER_SPARSE_H

#include "core/scope.h"

bool peer_matrix(Scope *scope, const strata_csr *csr, cusparseSpMatDescr_t *matrix);

/* A row-major block. */
bool peer_block(Scope *scope, int64_t rows, int width, void *values, cusparseDnMatDescr_t *block);

/* target[k] = source[positions[k]], for k < count. */
bool peer_gather(Scope *scope, cudaDataType type, int64_t length, const void *source, int64_t count,
                 void *positions, void *target);

/* A preprocessed SpMV. */
typedef struct {
    const Device *device;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    cusparseSpMVAlg_t algorithm;
    void *buffer;
} PeerProduct;

/* x and y are any vectors of the right lengths; later calls may use others. */
bool peer_product_create(Scope *scope, const strata_csr *csr, cusparseSpMVAlg_t algorithm, void *x,
                         void *y, PeerProduct *product);

/* y = alpha A x + beta y */
bool peer_product_apply(const PeerProduct *product, double alpha, const void *x, double beta,
                        void *y);

/* How to read a matrix as a triangle. */
typedef struct {
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    cusparseOperation_t op;
} Triangle;

extern const Triangle plain_lower;

bool peer_triangle(Scope *scope, const strata_csr *csr, Triangle triangle,
                   cusparseSpMatDescr_t *matrix);

/* For the older routines. It says: general, from 0. */
bool peer_description(Scope *scope, cusparseMatDescr_t *description);

/* An analysed SpSV. */
typedef struct {
    const Device *device;
    cusparseOperation_t op;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t b;
    cusparseDnVecDescr_t x;
    cusparseSpSVDescr_t analysis;
} PeerSweep;

/* b and x are any vectors of the right length; later calls may use others. */
bool peer_sweep_create(Scope *scope, const strata_csr *csr, Triangle triangle, void *b, void *x,
                       PeerSweep *sweep);

/* x = op(T)^-1 b */
bool peer_sweep_apply(const PeerSweep *sweep, const void *b, void *x);

#endif
