/* What each test starts with: a context and a type. Tests speak in Values on the host; everything
 * that these helpers make is freed after the test, and the context must then hold nothing more. */
#ifndef STRATA_TESTS_FIXTURE_H
#define STRATA_TESTS_FIXTURE_H

#include "support/allocator.h"
#include "support/harness.h"

#include <complex.h>
#include <stdint.h>

/* Holds a value of any type. In a real type its imaginary part is 0. */
typedef double complex Value;

typedef struct {
    strata_context *context;
    strata_backend backend;
    strata_type type;
    bool is_complex;
    bool is_wide; /* f64 or c128. */
    size_t value_bytes;
    size_t part_bytes;        /* Of a real or an imaginary part. */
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

/* Between Values and host values of the fixture's type. */
void *to_typed(const Value *values, int64_t count);
Value *from_typed(const void *typed, int64_t count);

/* Device arrays start one element into their allocation, so only element alignment holds. Those of
 * to_device start one part into it. */
void *device_array(int64_t count, size_t element_bytes);
void *upload(const void *host, int64_t count, size_t element_bytes);
void *download(const void *device, int64_t count, size_t element_bytes);
void *to_device(const Value *values, int64_t count);
Value *to_host(const void *device, int64_t count);
void overwrite(void *device, const Value *values, int64_t count);
void *device_nans(int64_t count);

/* Without the imaginary part in a real type. */
Value value_of(double real, double imaginary);

/* Each part rounded to f32. */
Value narrowed(Value value);

bool is_nan(Value value);
bool is_finite_value(Value value);

enum { OPS = STRATA_CONJUGATE_TRANSPOSED + 1 };

/* The last op that differs from those before it in the fixture's type. */
strata_op last_op(void);

/* Plain, or a transpose, which in a complex type conjugates unless `turn` is a multiple of 3. */
strata_op op_in_turn(bool transposed, int turn);

/* The value, conjugated if the op conjugates. */
Value under_op(strata_op op, Value value);

Value *filled(Value value, int64_t count);
Value *scaled(const Value *values, Value factor, int64_t count);
Value *conjugated(const Value *values, int64_t count);

/* u + factor v */
Value *plus(const Value *u, Value factor, const Value *v, int64_t n);

/* cos k + i sin 2k */
Value *cosines(int64_t count);

/* u^H v */
Value inner_product(const Value *u, const Value *v, int64_t count);
double norm2(const Value *values, int64_t count);

/* Random numbers restart from the same seed in every test. */
void random_seed(uint64_t seed);
int32_t random_below(int32_t limit);
double random_unit(void);

/* Each part is between -1 and 1, and exact in f32. */
Value random_value(void);
Value *random_vector(int64_t count);

/* The value as an f32; in a complex type, turned by a random angle of up to `most` either way. */
Value turned(double value, double most);

/* Each part within `tolerance` times the largest wanted part. NaN matches only NaN; but in a
 * complex type, where a product turns an Inf into NaN or not by its formula, any value that is not
 * finite matches any other. */
void expect_close(const Value *got, const Value *wanted, int64_t count, double tolerance,
                  const char *file, int line);
#define ASSERT_CLOSE(got, wanted, count, tolerance) \
    expect_close((got), (wanted), (count), (tolerance), __FILE__, __LINE__)

/* A device vector against listed values. */
#define ASSERT_VECTOR(device, ...) \
    ASSERT_CLOSE(to_host((device), COUNT_OF(((const Value[]){__VA_ARGS__}))), \
                 ((const Value[]){__VA_ARGS__}), COUNT_OF(((const Value[]){__VA_ARGS__})), \
                 fixture.tolerance)

#define DEVICE_VECTOR(...) \
    to_device((const Value[]){__VA_ARGS__}, COUNT_OF(((const Value[]){__VA_ARGS__})))

#define ASSERT_SAME_BYTES(got, wanted, bytes) \
    ck_assert_msg(memcmp((got), (wanted), (bytes)) == 0, "%s differs from %s [%s]", #got, #wanted, \
                  description())

/* 32-bit device indices against listed ones. */
#define ASSERT_INDICES(device, ...) \
    ASSERT_SAME_BYTES( \
        download((device), COUNT_OF(((const int32_t[]){__VA_ARGS__})), sizeof(int32_t)), \
        ((const int32_t[]){__VA_ARGS__}), sizeof((const int32_t[]){__VA_ARGS__}))

#endif
