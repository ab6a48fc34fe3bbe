#include "support/fixture.h"

#include "support/heap.h"
#include "support/values.h"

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

int64_t peak_bytes(void)
{
    strata_context_info info = {.size = sizeof info};
    OK(strata_context_get_info(fixture.context, &info));
    return info.peak_bytes;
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
    random_seed(1);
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
