/* Device vectors of any value type, through cuBLAS, with real scalars on the host as doubles. Where
 * it can, a complex vector passes for a real one of twice the length. */
#ifndef BENCH_CORE_VECTOR_H
#define BENCH_CORE_VECTOR_H

#include "core/scope.h"

/* Vectors of one length. */
typedef struct {
    const Device *device;
    int64_t length;
} Space;

/* A host scalar whose address cuSPARSE and cuBLAS can read as the device's value type. */
typedef union {
    double f64;
    float f32;
    cuDoubleComplex c128;
    cuComplex c64;
} Scalar;

Scalar scalar(const Device *device, double value);

bool vector_zeros(Scope *scope, int64_t length, void **x);

/* cos(k), plus i sin(2k) in a complex type, repeated with a long, prime period. */
bool vector_cosines(Scope *scope, int64_t length, void **x);

/* A new vector, factor x. */
bool vector_scaled(Scope *scope, int64_t length, double factor, const void *x, void **scaled);

/* On the host a complex value is two doubles. */
bool vector_upload(Space space, const double *host, void *x);
bool vector_download(Space space, const void *x, double *host);

bool vector_clear(Space space, void *x);                             /* x = 0 */
bool vector_copy(Space space, const void *x, void *y);               /* y = x */
bool vector_scale(Space space, double alpha, void *x);               /* x = alpha x */
bool vector_axpy(Space space, double alpha, const void *x, void *y); /* y += alpha x */

/* The real part of x^H y. */
bool vector_dot(Space space, const void *x, const void *y, double *dot);
bool vector_norm(Space space, const void *x, double *norm);

/* y[i] = d[i] x[i] */
bool vector_multiply(Space space, const void *d, const void *x, void *y);

/* y = alpha op(V) x + beta y, where V's `count` columns are consecutive vectors. Only for
 * real types. */
bool vector_gemv(Space space, cublasOperation_t op, int count, double alpha, const void *v,
                 const void *x, double beta, void *y);

/* |factor x - reference| / |reference|, which is not finite if either vector is not. */
bool vector_difference(Space space, double factor, const void *x, const void *reference,
                       double *difference);

/* The scope owns the copy. */
bool upload_indices(Scope *scope, const int32_t *host, int64_t count, void **indices);

#endif
