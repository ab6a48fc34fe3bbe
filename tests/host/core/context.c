/* Contexts, buffers, the life of handles, and structs of other sizes. */
#include "support/objects.h"

#include <pthread.h>
#include <stddef.h>
#include <stdio.h>

#ifdef STRATA_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static strata_context_info info_of(const strata_context *context)
{
    strata_context_info info = {.size = sizeof info};
    OK(strata_context_get_info(context, &info));
    return info;
}

TEST(the_version_matches_the_headers, ONCE)
{
    char wanted[32];
    snprintf(wanted, sizeof wanted, "%d.%d.%d", STRATA_VERSION_MAJOR, STRATA_VERSION_MINOR,
             STRATA_VERSION_PATCH);
    ck_assert_str_eq(strata_version(), wanted);
}

TEST(a_context_says_where_it_runs, F64_ONLY)
{
    const strata_context_info info = info_of(fixture.context);
    ASSERT_EQUAL(info.backend, fixture.backend);
    ASSERT_EQUAL(info.device, fixture.backend == STRATA_BACKEND_CPU ? -1 : 0);
    ASSERT_EQUAL(strcmp(info.device_name, "CPU") == 0, fixture.backend == STRATA_BACKEND_CPU);
}

TEST(the_default_is_the_gpu_if_there_is_one, ONCE)
{
    strata_context_options options = {.size = sizeof options, .backend = STRATA_BACKEND_GPU};
    strata_context *context = NULL;
    const bool has_gpu = strata_context_create(&options, &context) == STRATA_OK;
    strata_context_destroy(context);
    OK(strata_context_create(NULL, &context));
    const strata_backend chosen = info_of(context).backend;
    strata_context_destroy(context);
    ASSERT_EQUAL(chosen, has_gpu ? STRATA_BACKEND_GPU : STRATA_BACKEND_CPU);
    ASSERT_EQUAL(strata_device_count() > 0, has_gpu);

    /* A stream asks for a GPU. This is the handle of CUDA's legacy one. */
    options = (strata_context_options){.size = sizeof options, .stream = (void *)1};
    ASSERT_EQUAL(strata_context_create(&options, &context),
                 has_gpu ? STRATA_OK : STRATA_ERROR_NO_DEVICE);
    strata_context_destroy(context);

    options = (strata_context_options){
        .size = sizeof options, .use_device = 1, .device = strata_device_count()};
    FAILS(strata_context_create(&options, &context), STRATA_ERROR_NO_DEVICE, "GPU");
    /* Cut to 32 bits, this would be device 0. */
    options.device = (int64_t)1 << 32;
    FAILS(strata_context_create(&options, &context), STRATA_ERROR_NO_DEVICE, "GPU");
}

TEST(bytes_are_counted_and_the_peak_resets, F64_ONLY)
{
    const int64_t before = bytes_held();
    void *buffer = NULL;
    OK(strata_buffer_create(fixture.context, 1000, &buffer));
    ASSERT_EQUAL(bytes_held(), before + 1000);
    ASSERT_EQUAL(fixture.allocator->live_bytes, before + 1000);
    strata_buffer_destroy(fixture.context, buffer);
    ASSERT_EQUAL(info_of(fixture.context).peak_bytes, before + 1000);
    OK(strata_context_reset_peak(fixture.context));
    ASSERT_EQUAL(info_of(fixture.context).peak_bytes, before);
}

TEST(the_default_allocator_copies_every_way, F64_ONLY)
{
    switch_context((strata_context_options){.backend = fixture.backend});
    void *target = device_nans(3);
    OK(strata_buffer_copy(fixture.context, 24, STRATA_DEVICE, DEVICE_VECTOR(1, 2, 3), STRATA_DEVICE,
                          target));
    ASSERT_VECTOR(target, 1, 2, 3);
    double copy[2] = {0};
    OK(strata_buffer_copy(fixture.context, 16, STRATA_HOST, to_typed(VECTOR(4, 5), 2), STRATA_HOST,
                          copy));
    ASSERT_VALUES(from_typed(copy, 2), 4, 5);
    OK(strata_buffer_copy(fixture.context, 0, STRATA_DEVICE, NULL, STRATA_HOST, NULL));
}

TEST(a_gpu_that_is_too_small_says_so_and_goes_on, GPU_ONLY | F64_ONLY)
{
    switch_context((strata_context_options){.backend = STRATA_BACKEND_GPU});
    void *buffer = NULL;
    FAILS(strata_buffer_create(fixture.context, (int64_t)1 << 50, &buffer),
          STRATA_ERROR_OUT_OF_MEMORY, "out of memory");
    ASSERT_VALUES(matrix_result(make_matrix(matrix_t()), STRATA_PLAIN, VECTOR(1, 2, 3)), 2, 4, 10);
}

TEST(structs_may_be_older_or_newer_than_the_library, ONCE)
{
    strata_context_info older = {.size = offsetof(strata_context_info, peak_bytes),
                                 .peak_bytes = -7};
    OK(strata_context_get_info(fixture.context, &older));
    ck_assert(older.current_bytes == bytes_held() && older.peak_bytes == -7);

    const strata_matrix *matrix = make_matrix(matrix_t());
    struct {
        strata_sweep_options known;
        int64_t unknown;
    } options = {{.size = offsetof(strata_sweep_options, block_width), .block_width = -1}, 1};
    strata_sweep *sweep = NULL;
    OK(strata_sweep_create(matrix, STRATA_LOWER, &options.known, &sweep));
    keep_sweep(sweep);
    options.known = (strata_sweep_options){.size = sizeof options};
    FAILS(strata_sweep_create(matrix, STRATA_LOWER, &options.known, &sweep),
          STRATA_ERROR_UNSUPPORTED, "newer");
    options.unknown = 0;
    OK(strata_sweep_create(matrix, STRATA_LOWER, &options.known, &sweep));
    keep_sweep(sweep);
}

/* One of everything, in a context of its own. */
typedef struct {
    strata_context *context;
    strata_matrix *matrix;
    strata_levels *levels;
    strata_sweep *sweep;
    strata_precond *precond;
    strata_matrix *factor;
    strata_solver *solver;
} Family;

enum { MEMBERS = 7 };

static bool make_family(strata_context_options options, strata_csr arrays, Family *family)
{
    *family = (Family){0};
    return strata_context_create(&options, &family->context) == STRATA_OK &&
           strata_matrix_create(family->context, &arrays, &family->matrix) == STRATA_OK &&
           strata_levels_create(family->matrix, STRATA_LOWER, &family->levels) == STRATA_OK &&
           strata_sweep_create(family->matrix, STRATA_UPPER, NULL, &family->sweep) == STRATA_OK &&
           strata_precond_create(family->matrix, STRATA_PRECOND_ILU, NULL, &family->precond) ==
               STRATA_OK &&
           strata_precond_extract_factor(family->precond, STRATA_UPPER, &family->factor) ==
               STRATA_OK &&
           strata_solver_create(family->matrix, family->precond, NULL, &family->solver) ==
               STRATA_OK;
}

/* The other calls get NULL, and must do nothing. */
static void destroy_member(Family *family, int member)
{
    strata_context_destroy(member == 0 ? family->context : NULL);
    strata_matrix_destroy(member == 1 ? family->matrix : NULL);
    strata_levels_destroy(member == 2 ? family->levels : NULL);
    strata_sweep_destroy(member == 3 ? family->sweep : NULL);
    strata_precond_destroy(member == 4 ? family->precond : NULL);
    strata_matrix_destroy(member == 5 ? family->factor : NULL);
    strata_solver_destroy(member == 6 ? family->solver : NULL);
    family->solver = member == 6 ? NULL : family->solver;
}

/* Destroys the members in one of 42 orders, solving after each for as long as there is a solver.
 * The answer is all ones. It asserts nothing, so that threads can call it. */
static bool solves_while_dying(Family *family, int order, const double *b, double *x, int32_t n)
{
    bool right = true;
    for (int k = 0; k < MEMBERS; k++) {
        destroy_member(family, (order + k * (1 + order / MEMBERS)) % MEMBERS);
        if (family->solver != NULL) {
            strata_solve_report report = {.size = sizeof report};
            right &= strata_solver_solve(family->solver, STRATA_HOST, b, x, &report) == STRATA_OK;
            for (int32_t row = 0; row < n; row++) {
                right &= x[row] > 1 - 1e-6 && x[row] < 1 + 1e-6;
                x[row] = 0;
            }
        }
    }
    return right;
}

TEST(handles_die_in_any_order, F64_ONLY)
{
    TestAllocator allocator = {.backend = fixture.backend, .poison = POISON_NAN};
    for (int order = 0; order < MEMBERS * (MEMBERS - 1); order++) {
        Family family;
        ck_assert(make_family(allocator_options(&allocator), host_arrays(matrix_t()), &family));
        ck_assert(solves_while_dying(&family, order, to_typed(VECTOR(3, 2, 3), 3),
                                     HOST_ARRAY(double, 3), 3));
        ASSERT_EQUAL(allocator.live_bytes, 0);
    }
}

TEST(objects_outlive_their_matrix_and_buffers_their_context, F64_ONLY)
{
    const void *mark = defer_mark();
    strata_sweep *sweep = NULL;
    strata_precond *precond = NULL;
    const strata_matrix *matrix = make_matrix(matrix_t());
    OK(strata_sweep_create(matrix, STRATA_LOWER, NULL, &sweep));
    OK(strata_precond_create(matrix, STRATA_PRECOND_ILU, NULL, &precond));
    release_since(mark);
    ASSERT_VALUES(sweep_result(keep_sweep(sweep), STRATA_TRANSPOSED, VECTOR(2, 5, 12), 3), 1, 2, 3);
    ASSERT_VALUES(precond_result(keep_precond(precond), STRATA_TRANSPOSED, VECTOR(2, 4, 10), 3), 1,
                  2, 3);

    TestAllocator allocator = {.backend = fixture.backend};
    const strata_context_options options = allocator_options(&allocator);
    strata_context *context = NULL;
    void *buffer = NULL;
    OK(strata_context_create(&options, &context));
    OK(strata_buffer_create(context, 0, &buffer));
    strata_context_destroy(context);
    strata_buffer_destroy(context, buffer);
    ASSERT_EQUAL(allocator.live_bytes, 0);
}

typedef struct {
    pthread_t thread;
    strata_context_options options;
    strata_csr arrays;
    const double *b;
    double *x;
    int number;
    bool right;
} Worker;

static void *work(void *argument)
{
    Worker *worker = argument;
    char words[32];
    snprintf(words, sizeof words, "backend is %d,", 100 + worker->number);
    const strata_context_options bad = {.size = sizeof bad, .backend = 100 + worker->number};
    strata_context *none = NULL;
    worker->right = strata_context_create(&bad, &none) == STRATA_ERROR_ARGUMENT;
    for (int round = 0; round < 3 && worker->right; round++) {
        Family family;
        worker->right = make_family(worker->options, worker->arrays, &family) &&
                        solves_while_dying(&family, 5 * worker->number + round, worker->b,
                                           worker->x, (int32_t)worker->arrays.rows);
    }
    worker->right &= strstr(strata_error_message(), words) != NULL;
    return NULL;
}

TEST(eight_threads_share_nothing, F64_ONLY)
{
    Worker workers[8];
    for (int k = 0; k < COUNT_OF(workers); k++) {
        const HostCsr csr = tridiagonal(1000 + 333 * k, -1, 4 + k, -2);
        workers[k] = (Worker){
            .options = {.size = sizeof(strata_context_options), .backend = fixture.backend},
            .arrays = host_arrays(csr),
            .b = to_typed(host_product(csr, STRATA_PLAIN, filled(1, csr.rows)), csr.rows),
            .x = HOST_ARRAY(double, csr.rows),
            .number = k};
#ifdef STRATA_WITH_CUDA
        workers[k].options.stream = cudaStreamPerThread;
#endif
    }
    for (int k = 0; k < COUNT_OF(workers); k++) {
        ck_assert_int_eq(pthread_create(&workers[k].thread, NULL, work, &workers[k]), 0);
    }
    int right = 0;
    for (int k = 0; k < COUNT_OF(workers); k++) {
        pthread_join(workers[k].thread, NULL);
        right += workers[k].right;
    }
    ASSERT_EQUAL(right, COUNT_OF(workers));
}
