/* What each test starts with: a context and a type. Tests speak in doubles on the host; everything
 * that these helpers make is freed after the test, and the context must then hold nothing more. */
#ifndef STRATA_TESTS_FIXTURE_H
#define STRATA_TESTS_FIXTURE_H

#include "support/allocator.h"
#include "support/harness.h"

#include <stdint.h>

typedef struct {
    strata_context *context;
    strata_backend backend;
    strata_type type;
    size_t value_bytes;
    double tolerance;         /* For a short, well-conditioned computation in this type. */
    TestAllocator *allocator; /* That of the context which the test starts with. */
} Fixture;

extern Fixture fixture;

void fixture_set_up(strata_backend backend, strata_type type);
void fixture_tear_down(void);

/* Calls `destroy` on the object after the test, and returns the object. */
void *defer(void (*destroy)(void *), void *object);

/* For loops: frees now whatever was deferred after the mark was taken. */
const void *defer_mark(void);
void release_since(const void *mark);

strata_context *keep_context(strata_context *context);
strata_matrix *keep_matrix(strata_matrix *matrix);
strata_levels *keep_levels(strata_levels *levels);
strata_sweep *keep_sweep(strata_sweep *sweep);
strata_precond *keep_precond(strata_precond *precond);
strata_solver *keep_solver(strata_solver *solver);

/* Makes a new context the fixture's, and returns the one that was. */
strata_context *switch_context(strata_context_options options);

/* The same with a CPU context, for the oracle's answer. */
strata_context *switch_to_cpu(void);

int64_t bytes_held(void);

/* The library's requests so far, to the fixture's allocator and to the host's heap. */
int64_t allocations(void);

/* Zeroed host memory. */
void *host_bytes(size_t bytes);
#define HOST_ARRAY(Type, count) ((Type *)host_bytes(sizeof(Type) * (size_t)(count)))

/* Between doubles and host values of the fixture's type. */
void *to_typed(const double *values, int64_t count);
double *from_typed(const void *values, int64_t count);

/* Device arrays start one element into their allocation, so only element alignment holds. */
void *device_array(int64_t count, size_t element_bytes);
void *upload(const void *host, int64_t count, size_t element_bytes);
void *download(const void *device, int64_t count, size_t element_bytes);
void *to_device(const double *values, int64_t count);
double *to_host(const void *device, int64_t count);
void overwrite(void *device, const double *values, int64_t count);
void *device_nans(int64_t count);

double *filled(double value, int64_t count);
double *scaled(const double *values, double factor, int64_t count);
double *cosines(int64_t count);
double norm2(const double *values, int64_t count);

/* Random numbers restart from the same seed in every test. */
void random_seed(uint64_t seed);
int32_t random_below(int32_t limit);
double random_unit(void);
double *random_vector(int64_t count);

/* Each element within `tolerance` times the largest wanted magnitude. NaN matches only NaN. */
void expect_close(const double *got, const double *wanted, int64_t count, double tolerance,
                  const char *file, int line);
#define ASSERT_CLOSE(got, wanted, count, tolerance) \
    expect_close((got), (wanted), (count), (tolerance), __FILE__, __LINE__)

/* A device vector against listed values. */
#define ASSERT_VECTOR(device, ...) \
    ASSERT_CLOSE(to_host((device), COUNT_OF(((const double[]){__VA_ARGS__}))), \
                 ((const double[]){__VA_ARGS__}), COUNT_OF(((const double[]){__VA_ARGS__})), \
                 fixture.tolerance)

#define DEVICE_VECTOR(...) \
    to_device((const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

#define ASSERT_SAME_BYTES(got, wanted, bytes) \
    ck_assert_msg(memcmp((got), (wanted), (bytes)) == 0, "%s differs from %s [%s]", #got, #wanted, \
                  description())

/* 32-bit device indices against listed ones. */
#define ASSERT_INDICES(device, ...) \
    ASSERT_SAME_BYTES( \
        download((device), COUNT_OF(((const int32_t[]){__VA_ARGS__})), sizeof(int32_t)), \
        ((const int32_t[]){__VA_ARGS__}), sizeof((const int32_t[]){__VA_ARGS__}))

#endif
