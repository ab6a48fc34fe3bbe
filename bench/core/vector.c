#include "core/vector.h"

#include <math.h>

enum { COSINE_PERIOD = 65521 };

Scalar scalar(const Device *device, double value)
{
    return is_double(device) ? (Scalar){.c128 = {value, 0}} : (Scalar){.c64 = {(float)value, 0}};
}

static double scalar_value(const Device *device, Scalar value)
{
    return is_double(device) ? value.f64 : value.f32;
}

static int64_t parts_of(Space space)
{
    return part_count(space.device, space.length);
}

bool vector_clear(Space space, void *x)
{
    return SUCCEEDS(
        cudaMemsetAsync(x, 0, value_bytes(space.device, space.length), space.device->stream));
}

bool vector_zeros(Scope *scope, int64_t length, void **x)
{
    TRY(scope_allocate(scope, value_bytes(scope->device, length), x));
    return vector_clear((Space){scope->device, length}, *x);
}

bool vector_cosines(Scope *scope, int64_t length, void **x)
{
    const Device *device = scope->device;
    int64_t filled = length < COSINE_PERIOD ? length : COSINE_PERIOD;
    double *period = scope_host(scope, (size_t)part_count(device, filled) * sizeof(double));
    for (int64_t k = 0; k < filled; k++) {
        period[part_count(device, k)] = cos((double)k);
        if (is_complex(device)) {
            period[2 * k + 1] = sin(2 * (double)k);
        }
    }
    TRY(scope_allocate(scope, value_bytes(device, length), x));
    TRY(vector_upload((Space){device, filled}, period, *x));
    for (; filled < length; filled *= 2) {
        const Space part = {device, length - filled < filled ? length - filled : filled};
        TRY(vector_copy(part, *x, (char *)*x + value_bytes(device, filled)));
    }
    return true;
}

bool vector_scaled(Scope *scope, int64_t length, double factor, const void *x, void **scaled)
{
    TRY(vector_zeros(scope, length, scaled));
    return vector_axpy((Space){scope->device, length}, factor, x, *scaled);
}

bool vector_upload(Space space, const double *host, void *x)
{
    const size_t bytes = value_bytes(space.device, space.length);
    if (is_double(space.device)) {
        return device_transfer(space.device, x, host, bytes);
    }
    Scope scope = {.device = space.device};
    float *narrow = scope_host(&scope, bytes);
    for (int64_t i = 0; i < parts_of(space); i++) {
        narrow[i] = (float)host[i];
    }
    const bool sent = device_transfer(space.device, x, narrow, bytes);
    scope_unwind(&scope, 0);
    return sent;
}

bool vector_download(Space space, const void *x, double *host)
{
    const size_t bytes = value_bytes(space.device, space.length);
    if (is_double(space.device)) {
        return device_transfer(space.device, host, x, bytes);
    }
    Scope scope = {.device = space.device};
    float *narrow = scope_host(&scope, bytes);
    const bool received = device_transfer(space.device, narrow, x, bytes);
    for (int64_t i = 0; i < parts_of(space); i++) {
        host[i] = narrow[i];
    }
    scope_unwind(&scope, 0);
    return received;
}

bool vector_copy(Space space, const void *x, void *y)
{
    return SUCCEEDS(cudaMemcpyAsync(y, x, value_bytes(space.device, space.length),
                                    cudaMemcpyDeviceToDevice, space.device->stream));
}

bool vector_scale(Space space, double alpha, void *x)
{
    cublasHandle_t blas = space.device->blas;
    const Scalar a = scalar(space.device, alpha);
    return is_double(space.device)
               ? SUCCEEDS(cublasDscal(blas, (int)parts_of(space), &a.f64, x, 1))
               : SUCCEEDS(cublasSscal(blas, (int)parts_of(space), &a.f32, x, 1));
}

bool vector_axpy(Space space, double alpha, const void *x, void *y)
{
    cublasHandle_t blas = space.device->blas;
    const int n = (int)parts_of(space);
    const Scalar a = scalar(space.device, alpha);
    return is_double(space.device) ? SUCCEEDS(cublasDaxpy(blas, n, &a.f64, x, 1, y, 1))
                                   : SUCCEEDS(cublasSaxpy(blas, n, &a.f32, x, 1, y, 1));
}

bool vector_dot(Space space, const void *x, const void *y, double *dot)
{
    cublasHandle_t blas = space.device->blas;
    const int n = (int)parts_of(space);
    Scalar sum = {0};
    const bool done = is_double(space.device) ? SUCCEEDS(cublasDdot(blas, n, x, 1, y, 1, &sum.f64))
                                              : SUCCEEDS(cublasSdot(blas, n, x, 1, y, 1, &sum.f32));
    *dot = scalar_value(space.device, sum);
    return done;
}

bool vector_norm(Space space, const void *x, double *norm)
{
    cublasHandle_t blas = space.device->blas;
    const int n = (int)parts_of(space);
    Scalar result = {0};
    const bool done = is_double(space.device) ? SUCCEEDS(cublasDnrm2(blas, n, x, 1, &result.f64))
                                              : SUCCEEDS(cublasSnrm2(blas, n, x, 1, &result.f32));
    *norm = scalar_value(space.device, result);
    return done;
}

bool vector_multiply(Space space, const void *d, const void *x, void *y)
{
    const int n = (int)space.length;
    return TYPED_SUCCEEDS(space.device, cublas, dgmm, space.device->blas, CUBLAS_SIDE_LEFT, n, 1, x,
                          n, d, 1, y, n);
}

bool vector_gemv(Space space, cublasOperation_t op, int count, double alpha, const void *v,
                 const void *x, double beta, void *y)
{
    cublasHandle_t blas = space.device->blas;
    const int n = (int)parts_of(space);
    const Scalar a = scalar(space.device, alpha);
    const Scalar b = scalar(space.device, beta);
    return is_double(space.device)
               ? SUCCEEDS(cublasDgemv(blas, op, n, count, &a.f64, v, n, x, 1, &b.f64, y, 1))
               : SUCCEEDS(cublasSgemv(blas, op, n, count, &a.f32, v, n, x, 1, &b.f32, y, 1));
}

bool vector_difference(Space space, double factor, const void *x, const void *reference,
                       double *difference)
{
    Scope scope = {.device = space.device};
    void *gap = NULL;
    double gap_norm = NAN;
    double reference_norm = NAN;
    const bool done = vector_scaled(&scope, space.length, factor, x, &gap) &&
                      vector_axpy(space, -1, reference, gap) &&
                      vector_norm(space, gap, &gap_norm) &&
                      vector_norm(space, reference, &reference_norm);
    scope_unwind(&scope, 0);
    *difference = gap_norm == 0 ? 0 : gap_norm / reference_norm;
    return done;
}

bool upload_indices(Scope *scope, const int32_t *host, int64_t count, void **indices)
{
    const size_t bytes = (size_t)count * sizeof(int32_t);
    TRY(scope_allocate(scope, bytes, indices));
    return device_transfer(scope->device, *indices, host, bytes);
}
