/* The caller's stream, and the kinds of memory that the caller may pass. */
#include "support/operators.h"
#include "support/stream.h"
#include "support/structures.h"

#include <time.h>

static void pause_briefly(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

/* Anything that Strata put on another stream would run during the pause, and see the NaNs. */
static void write_after_a_pause(cudaStream_t stream, void *target, const void *source,
                                int64_t count)
{
    CUDA_OK(cudaLaunchHostFunc(stream, pause_briefly, NULL));
    CUDA_OK(cudaMemcpyAsync(target, source, (size_t)count * fixture.value_bytes,
                            cudaMemcpyDeviceToDevice, stream));
}

TEST_EACH(an_apply_sees_what_was_enqueued_before_it, GPU_ONLY, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(csr, false);
    const Value *values = random_vector(csr.rows);
    const void *source = to_device(values, csr.rows);
    void *b = device_nans(csr.rows);
    void *x = device_nans((int64_t)OPERATORS * csr.rows);
    /* Loading a kernel can wait for the device, so the first round does that. */
    apply_operators(&operators, STRATA_PLAIN, b, x);
    write_after_a_pause(stream, b, source, csr.rows);
    apply_operators(&operators, STRATA_PLAIN, b, x);
    check_operators(csr, STRATA_PLAIN, values, x);
}

TEST_EACH(every_kind_of_preconditioner_sees_earlier_work, GPU_ONLY, PRECOND_KINDS)
{
    const HostCsr csr = with_real_diagonal(structure_named("random 1025").csr);
    cudaStream_t stream = switch_to_stream();
    strata_precond *precond = make_precond(make_matrix(csr), (strata_precond_kind)run);
    const Value *values = random_vector(csr.rows);
    const Value *wanted = precond_result(precond, STRATA_PLAIN, values, csr.rows);
    void *b = device_nans(csr.rows);
    void *x = device_nans(csr.rows);
    write_after_a_pause(stream, b, to_device(values, csr.rows), csr.rows);
    OK(strata_precond_apply(precond, STRATA_PLAIN, b, x));
    ASSERT_CLOSE(to_host(x, csr.rows), wanted, csr.rows, 0);
}

TEST(a_constructor_and_a_solve_see_earlier_work, GPU_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    strata_csr arrays = device_arrays(matrix_t());
    void *values = device_nans(arrays.nnz);
    write_after_a_pause(stream, values, arrays.values, arrays.nnz);
    arrays.values = values;
    strata_solver *solver = make_solver(create_matrix(arrays), NULL, (strata_solver_options){0});

    void *b = device_nans(3);
    void *x = device_nans(3);
    write_after_a_pause(stream, b, DEVICE_VECTOR(2, 4, 10), 3);
    strata_solve_report report = {.size = sizeof report};
    OK(strata_solver_solve(solver, STRATA_DEVICE, b, x, &report));
    CUDA_OK(cudaStreamQuery(stream));
    ASSERT_VECTOR(x, 1, 2, 3);
}

TEST(a_new_stream_waits_for_the_work_on_the_old_one, GPU_ONLY)
{
    cudaStream_t old = switch_to_stream();
    cudaStream_t next = new_stream();
    strata_matrix *matrix = make_matrix(matrix_t());
    void *x = device_nans(3);
    void *y = device_nans(3);
    OK(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, y));
    write_after_a_pause(old, x, DEVICE_VECTOR(1, 2, 3), 3);
    OK(strata_context_set_stream(fixture.context, next));
    OK(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, y));
    ASSERT_VECTOR(y, 2, 4, 10);

    write_after_a_pause(next, x, DEVICE_VECTOR(2, 4, 6), 3);
    OK(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, y));
    OK(strata_context_set_stream(fixture.context, old));
    ASSERT_VECTOR(y, 4, 8, 20);
}

static void *pinned_copy(const void *host, size_t bytes)
{
    return memcpy(pinned_bytes(bytes), host, bytes);
}

TEST(pinned_memory_counts_as_device_memory, GPU_ONLY)
{
    strata_csr arrays = host_arrays(matrix_t());
    arrays.row_offsets = pinned_copy(arrays.row_offsets, 4 * sizeof(int32_t));
    arrays.col_indices = pinned_copy(arrays.col_indices, 7 * sizeof(int32_t));
    arrays.values = pinned_copy(arrays.values, 7 * fixture.value_bytes);
    arrays.memory = STRATA_DEVICE;
    void *x = pinned_copy(to_typed(VECTOR(2, 4, 10), 3), 3 * fixture.value_bytes);
    strata_matrix *matrix = NULL;
    OK(strata_matrix_borrow(fixture.context, &arrays, &matrix));
    OK(strata_precond_apply(make_precond(keep_matrix(matrix), STRATA_PRECOND_ILU), STRATA_PLAIN, x,
                            x));
    OK(strata_context_synchronize(fixture.context));
    ASSERT_VALUES(from_typed(x, 3), 1, 2, 3);
}

/* A copy from pinned memory is asynchronous unless Strata waits for it. */
TEST(a_host_array_is_free_when_the_call_returns, GPU_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    strata_matrix *matrix = make_matrix(scaled_csr(matrix_t(), 2));
    void *values = pinned_copy(to_typed(matrix_t().values, 7), 7 * fixture.value_bytes);
    CUDA_OK(cudaLaunchHostFunc(stream, pause_briefly, NULL));
    OK(strata_matrix_update(matrix, STRATA_HOST, values));
    memset(values, 0, 7 * fixture.value_bytes);
    ASSERT_MATRIX(matrix, matrix_t(), 0);
}

/* If the thread ended with one waiting there, the driver could deadlock. */
TEST(no_free_is_left_waiting_in_a_threads_own_stream, GPU_ONLY | F64_ONLY)
{
    switch_context(
        (strata_context_options){.backend = STRATA_BACKEND_GPU, .stream = cudaStreamPerThread});
    void *buffer = NULL;
    OK(strata_buffer_create(fixture.context, 8, &buffer));
    CUDA_OK(cudaLaunchHostFunc(cudaStreamPerThread, pause_briefly, NULL));
    strata_buffer_destroy(fixture.context, buffer);
    CUDA_OK(cudaStreamQuery(cudaStreamPerThread));
}
