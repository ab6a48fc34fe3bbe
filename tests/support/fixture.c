#include "support/fixture.h"

#include "support/heap.h"

#include <math.h>
#include <stdlib.h>

Fixture fixture;

typedef struct Deferred {
    struct Deferred *next;
    void (*destroy)(void *);
    void *object;
} Deferred;

static Deferred *deferred;
static strata_context *first_context;
static TestAllocator allocator;
static int64_t bytes_at_start;
static uint64_t random_state;

void *defer(void (*destroy)(void *), void *object)
{
    Deferred *entry = malloc(sizeof *entry);
    if (entry == NULL) {
        abort();
    }
    *entry = (Deferred){deferred, destroy, object};
    deferred = entry;
    return object;
}

const void *defer_mark(void)
{
    return deferred;
}

void release_since(const void *mark)
{
    while (deferred != mark) {
        Deferred *entry = deferred;
        deferred = entry->next;
        entry->destroy(entry->object);
        free(entry);
    }
}

int64_t bytes_held(void)
{
    strata_context_info info = {.size = sizeof info};
    OK(strata_context_get_info(fixture.context, &info));
    return info.current_bytes;
}

int64_t allocations(void)
{
    return allocator.requests + heap.requests;
}

void fixture_set_up(strata_backend backend, strata_type type)
{
    /* A test that failed was not torn down. */
    release_since(NULL);
    strata_context_destroy(first_context);
    heap = (Heap){0};

    const bool wide = type == STRATA_F64 || type == STRATA_C128;
    const bool is_complex = type == STRATA_C128 || type == STRATA_C64;
    const size_t part_bytes = wide ? sizeof(double) : sizeof(float);
    /* All bits set is a NaN, but also a likely mark for "not yet written": so try both. */
    allocator = (TestAllocator){.backend = backend, .poison = wide ? POISON_NAN : POISON_HUGE};
    const strata_context_options options = allocator_options(&allocator);
    OK(strata_context_create(&options, &first_context));
    fixture = (Fixture){.context = first_context,
                        .backend = backend,
                        .type = type,
                        .is_complex = is_complex,
                        .is_wide = wide,
                        .value_bytes = part_bytes * (is_complex ? 2 : 1),
                        .part_bytes = part_bytes,
                        .tolerance = wide ? 1e-12 : 2e-5,
                        .allocator = &allocator};
    bytes_at_start = bytes_held();
    random_state = 1;
}

void fixture_tear_down(void)
{
    release_since(NULL);
    fixture.context = first_context;
    OK(strata_context_synchronize(first_context));
    ck_assert_int_eq(bytes_held(), bytes_at_start);
    strata_context_destroy(first_context);
    first_context = NULL;
    ASSERT_EQUAL(allocator.live_bytes, 0);
    ASSERT_EQUAL(heap.blocks, 0);
}

static void destroy_matrix(void *matrix)
{
    strata_matrix_destroy(matrix);
}

static void destroy_levels(void *levels)
{
    strata_levels_destroy(levels);
}

static void destroy_sweep(void *sweep)
{
    strata_sweep_destroy(sweep);
}

static void destroy_precond(void *precond)
{
    strata_precond_destroy(precond);
}

static void destroy_solver(void *solver)
{
    strata_solver_destroy(solver);
}

static void destroy_context(void *context)
{
    strata_context_destroy(context);
}

strata_context *keep_context(strata_context *context)
{
    return defer(destroy_context, context);
}

strata_matrix *keep_matrix(strata_matrix *matrix)
{
    return defer(destroy_matrix, matrix);
}

strata_levels *keep_levels(strata_levels *levels)
{
    return defer(destroy_levels, levels);
}

strata_sweep *keep_sweep(strata_sweep *sweep)
{
    return defer(destroy_sweep, sweep);
}

strata_precond *keep_precond(strata_precond *precond)
{
    return defer(destroy_precond, precond);
}

strata_solver *keep_solver(strata_solver *solver)
{
    return defer(destroy_solver, solver);
}

strata_context *switch_context(strata_context_options options)
{
    strata_context *previous = fixture.context;
    options.size = sizeof options;
    OK(strata_context_create(&options, &fixture.context));
    keep_context(fixture.context);
    return previous;
}

strata_context *switch_to_cpu(void)
{
    return switch_context((strata_context_options){.backend = STRATA_BACKEND_CPU});
}

void *host_bytes(size_t bytes)
{
    void *memory = calloc(1, bytes + 1);
    if (memory == NULL) {
        abort();
    }
    return defer(free, memory);
}

static int64_t parts(void)
{
    return fixture.is_complex ? 2 : 1;
}

static void set_part(void *typed, int64_t k, double part)
{
    if (fixture.is_wide) {
        ((double *)typed)[k] = part;
    } else {
        ((float *)typed)[k] = (float)part;
    }
}

static double get_part(const void *typed, int64_t k)
{
    return fixture.is_wide ? ((const double *)typed)[k] : ((const float *)typed)[k];
}

void *to_typed(const Value *values, int64_t count)
{
    void *typed = host_bytes(fixture.value_bytes * (size_t)count);
    for (int64_t k = 0; k < count; k++) {
        set_part(typed, k * parts(), creal(values[k]));
        if (fixture.is_complex) {
            set_part(typed, 2 * k + 1, cimag(values[k]));
        }
    }
    return typed;
}

Value *from_typed(const void *typed, int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value_of(get_part(typed, k * parts()), get_part(typed, (k + 1) * parts() - 1));
    }
    return values;
}

typedef struct {
    strata_context *context;
    void *memory;
} Buffer;

static void destroy_buffer(void *object)
{
    const Buffer *buffer = object;
    strata_buffer_destroy(buffer->context, buffer->memory);
}

void *device_array(int64_t count, size_t element_bytes)
{
    Buffer *buffer = HOST_ARRAY(Buffer, 1);
    buffer->context = fixture.context;
    OK(strata_buffer_create(fixture.context, (count + 1) * (int64_t)element_bytes,
                            &buffer->memory));
    defer(destroy_buffer, buffer);
    return (char *)buffer->memory + element_bytes;
}

void *upload(const void *host, int64_t count, size_t element_bytes)
{
    const int64_t bytes = count * (int64_t)element_bytes;
    void *device = device_array(count, element_bytes);
    OK(strata_buffer_copy(fixture.context, bytes, STRATA_HOST, host, STRATA_DEVICE, device));
    return device;
}

void *download(const void *device, int64_t count, size_t element_bytes)
{
    void *host = host_bytes(element_bytes * (size_t)count);
    OK(strata_buffer_copy(fixture.context, count * (int64_t)element_bytes, STRATA_DEVICE, device,
                          STRATA_HOST, host));
    return host;
}

void *to_device(const Value *values, int64_t count)
{
    return upload(to_typed(values, count), count * parts(), fixture.part_bytes);
}

Value *to_host(const void *device, int64_t count)
{
    return from_typed(download(device, count, fixture.value_bytes), count);
}

void overwrite(void *device, const Value *values, int64_t count)
{
    OK(strata_buffer_copy(fixture.context, count * (int64_t)fixture.value_bytes, STRATA_HOST,
                          to_typed(values, count), STRATA_DEVICE, device));
}

void *device_nans(int64_t count)
{
    return to_device(filled(NAN, count), count);
}

Value value_of(double real, double imaginary)
{
    return __builtin_complex(real, fixture.is_complex ? imaginary : 0);
}

Value narrowed(Value value)
{
    return (float complex)value;
}

bool is_nan(Value value)
{
    return isnan(creal(value)) || isnan(cimag(value));
}

bool is_finite_value(Value value)
{
    return isfinite(creal(value)) && isfinite(cimag(value));
}

strata_op last_op(void)
{
    return fixture.is_complex ? STRATA_CONJUGATE_TRANSPOSED : STRATA_TRANSPOSED;
}

strata_op op_in_turn(bool transposed, int turn)
{
    if (!transposed) {
        return STRATA_PLAIN;
    }
    return turn % 3 == 0 ? STRATA_TRANSPOSED : last_op();
}

Value under_op(strata_op op, Value value)
{
    return op == STRATA_CONJUGATE_TRANSPOSED ? conj(value) : value;
}

Value *filled(Value value, int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value;
    }
    return values;
}

Value *scaled(const Value *values, Value factor, int64_t count)
{
    Value *products = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        products[k] = cimag(factor) == 0 ? creal(factor) * values[k] : factor * values[k];
    }
    return products;
}

Value *conjugated(const Value *values, int64_t count)
{
    Value *conjugates = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        conjugates[k] = conj(values[k]);
    }
    return conjugates;
}

Value *cosines(int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value_of(cos((double)k), fixture.is_complex ? sin(2 * (double)k) : 0);
    }
    return values;
}

Value inner_product(const Value *u, const Value *v, int64_t count)
{
    long double complex sum = 0;
    for (int64_t k = 0; k < count; k++) {
        sum += (long double complex)conj(u[k]) * v[k];
    }
    return (Value)sum;
}

double norm2(const Value *values, int64_t count)
{
    long double sum = 0;
    for (int64_t k = 0; k < count; k++) {
        const long double real = creal(values[k]);
        const long double imaginary = fixture.is_complex ? cimag(values[k]) : 0;
        sum += real * real + imaginary * imaginary;
    }
    return (double)sqrtl(sum);
}

void random_seed(uint64_t seed)
{
    random_state = seed;
}

double random_unit(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)(random_state >> 11U) * 0x1p-53;
}

int32_t random_below(int32_t limit)
{
    return (int32_t)(random_unit() * limit);
}

Value random_value(void)
{
    const double real = (float)(2 * random_unit() - 1);
    return value_of(real, fixture.is_complex ? (float)(2 * random_unit() - 1) : 0);
}

Value turned(double value, double most)
{
    return narrowed(fixture.is_complex ? value * cexp(I * most * (2 * random_unit() - 1)) : value);
}

Value *random_vector(int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = random_value();
    }
    return values;
}

static double larger(double largest, double part)
{
    return fabs(part) > largest && isfinite(part) ? fabs(part) : largest;
}

static bool is_within(double got, double wanted, double margin)
{
    return got == wanted || fabs(got - wanted) <= margin;
}

static bool matches(Value got, Value wanted, double margin)
{
    if (!fixture.is_complex) {
        return is_within(creal(got), creal(wanted), margin) ||
               (isnan(creal(got)) && isnan(creal(wanted)));
    }
    return (is_within(creal(got), creal(wanted), margin) &&
            is_within(cimag(got), cimag(wanted), margin)) ||
           (!is_finite_value(got) && !is_finite_value(wanted));
}

void expect_close(const Value *got, const Value *wanted, int64_t count, double tolerance,
                  const char *file, int line)
{
    double largest = 0;
    for (int64_t k = 0; k < count; k++) {
        largest = larger(larger(largest, creal(wanted[k])), cimag(wanted[k]));
    }
    for (int64_t k = 0; k < count; k++) {
        if (!matches(got[k], wanted[k], tolerance * largest)) {
            ck_abort_msg("%s:%d: element %lld of %lld is %.17g%+.17gi, not %.17g%+.17gi [%s]", file,
                         line, (long long)k, (long long)count, creal(got[k]), cimag(got[k]),
                         creal(wanted[k]), cimag(wanted[k]), description());
        }
    }
}

Value *plus(const Value *u, Value factor, const Value *v, int64_t n)
{
    Value *sum = scaled(v, factor, n);
    for (int64_t k = 0; k < n; k++) {
        sum[k] += u[k];
    }
    return sum;
}
