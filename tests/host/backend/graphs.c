/* Capturing applications and updates in CUDA graphs. */
#include "support/operators.h"
#include "support/stream.h"
#include "support/structures.h"

#include <math.h>

TEST_EACH(the_very_first_apply_is_captured, GPU_ONLY, 2 * SMALL_KINDS)
{
    const HostCsr csr = small_structure(run / 2).csr;
    const strata_op op = op_in_turn(run % 2, run / 2);
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(csr, op != STRATA_PLAIN);
    void *b = device_nans(csr.rows);
    void *x = device_nans((int64_t)OPERATORS * csr.rows);

    const void *before_graph = defer_mark();
    begin_capture(stream);
    apply_operators(&operators, op, b, x);
    cudaGraphExec_t graph = end_capture(stream);
    for (int replay = 0; replay < 2; replay++) {
        const Value *values = random_vector(csr.rows);
        overwrite(b, values, csr.rows);
        CUDA_OK(cudaGraphLaunch(graph, stream));
        check_operators(csr, op, values, x);
    }
    release_since(before_graph);

    const Value *values = random_vector(csr.rows);
    overwrite(b, values, csr.rows);
    apply_operators(&operators, op, b, x);
    check_operators(csr, op, values, x);
}

TEST_EACH(a_declared_block_is_captured, GPU_ONLY, SMALL_KINDS)
{
    enum { COLUMNS = 33 };
    const HostCsr csr = small_structure(run).csr;
    const int64_t count = (int64_t)COLUMNS * csr.rows;
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(csr, true);
    const void *b = to_device(random_vector(count), count);
    void *x[2] = {device_nans(count), device_nans(count)};
    begin_capture(stream);
    for (int k = 0; k < 2; k++) {
        OK(strata_sweep_apply_block(operators.sweep, STRATA_PLAIN, STRATA_ROW_MAJOR, COLUMNS, 2, b,
                                    COLUMNS, x[k], COLUMNS));
        OK(strata_precond_apply_block(operators.preconds[1], STRATA_TRANSPOSED, STRATA_ROW_MAJOR,
                                      COLUMNS, x[k], COLUMNS, x[k], COLUMNS));
        if (k == 0) {
            CUDA_OK(cudaGraphLaunch(end_capture(stream), stream));
        }
    }
    const Value *direct = to_host(x[1], count);
    ck_assert(isfinite(norm2(direct, count)));
    ASSERT_CLOSE(to_host(x[0], count), direct, count, 0);
}

TEST_EACH(a_graph_captured_earlier_uses_the_new_factors, GPU_ONLY, 4)
{
    const strata_op op = op_in_turn(run % 2, run / 2);
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(matrix_t(), op != STRATA_PLAIN);
    strata_precond *factors = operators.preconds[1 + run / 2];
    const void *b = DEVICE_VECTOR(2, 4, 10);
    void *x = device_nans(3);
    begin_capture(stream);
    OK(strata_precond_apply(factors, op, b, x));
    cudaGraphExec_t graph = end_capture(stream);

    set_values(operators.matrix, scaled_csr(matrix_t(), 2));
    OK(strata_precond_update(factors, operators.matrix));
    CUDA_OK(cudaGraphLaunch(graph, stream));
    ASSERT_VECTOR(x, 0.5, 1, 1.5);
}

TEST_EACH(updates_are_captured_with_their_failures, GPU_ONLY, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(scaled_csr(csr, 3), true);
    strata_precond *ilu = operators.preconds[1];
    strata_matrix *upper = make_factor(ilu, STRATA_UPPER);
    void *values = to_device(filled(0, csr.nnz), csr.nnz);
    const Value *host_b = random_vector(csr.rows);
    const void *b = to_device(host_b, csr.rows);
    void *x = device_nans((int64_t)OPERATORS * csr.rows);

    begin_capture(stream);
    OK(strata_matrix_update(operators.matrix, STRATA_DEVICE, values));
    OK(strata_sweep_enqueue_update(operators.sweep, operators.matrix));
    for (int k = 0; k < COUNT_OF(operators.preconds); k++) {
        OK(strata_precond_enqueue_update(operators.preconds[k], operators.matrix));
    }
    OK(strata_matrix_refresh_factor(upper, ilu));
    apply_operators(&operators, STRATA_TRANSPOSED, b, x);
    cudaGraphExec_t graph = end_capture(stream);

    CUDA_OK(cudaGraphLaunch(graph, stream));
    FAILS(strata_sweep_check(operators.sweep), STRATA_ERROR_PIVOT, "row 0");
    FAILS(strata_precond_check(ilu, NULL), STRATA_ERROR_PIVOT, "row 0");
    const int64_t spoiled = (int64_t)(OPERATORS - 1) * csr.rows;
    ASSERT_CLOSE(to_host(x, spoiled + csr.rows) + csr.rows, filled(NAN, spoiled), spoiled, 0);

    overwrite(values, csr.values, csr.nnz);
    CUDA_OK(cudaGraphLaunch(graph, stream));
    OK(strata_precond_check(ilu, NULL));
    check_operators(csr, STRATA_TRANSPOSED, host_b, x);
    ASSERT_MATRIX(upper, read_back(make_factor(ilu, STRATA_UPPER)), 0);
}

#define NOT_CAPTURED(call, words) FAILS(call, STRATA_ERROR_CAPTURE, words)

TEST(what_must_wait_or_allocate_is_refused_and_the_capture_goes_on, GPU_ONLY | F64_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(matrix_t(), false);
    strata_matrix *matrix = operators.matrix;
    strata_sweep *sweep = operators.sweep;
    strata_precond *ilu = operators.preconds[1];
    const strata_matrix *twin = make_matrix(matrix_t());
    strata_solver *solver = make_solver(matrix, ilu, (strata_solver_options){0});
    void *b = DEVICE_VECTOR(2, 4, 10, 2, 4, 10);
    void *x = device_nans((int64_t)OPERATORS * 3);
    Value host[7] = {0};
    strata_solve_report report = {.size = sizeof report};
    strata_matrix_properties properties = {.size = sizeof properties};
    strata_sweep *unmade = NULL;
    void *buffer = NULL;

    begin_capture(stream);
    NOT_CAPTURED(strata_matrix_apply(matrix, STRATA_TRANSPOSED, 1, b, 0, x),
                 "undeclared transpose");
    NOT_CAPTURED(strata_sweep_apply(sweep, STRATA_TRANSPOSED, 1, b, b), "undeclared transpose");
    NOT_CAPTURED(strata_precond_apply(ilu, STRATA_TRANSPOSED, b, b), "undeclared transpose");
    NOT_CAPTURED(
        strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, b, 3, b, 3),
        "undeclared block");
    NOT_CAPTURED(strata_precond_apply_block(ilu, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, b, 3, b, 3),
                 "undeclared block");
    NOT_CAPTURED(strata_matrix_update(matrix, STRATA_HOST, host), "waits");
    NOT_CAPTURED(strata_matrix_export(matrix, STRATA_I32, 0, STRATA_HOST, NULL, NULL, host),
                 "waits");
    NOT_CAPTURED(strata_matrix_inspect(matrix, &properties), "capture");
    NOT_CAPTURED(strata_sweep_create(matrix, STRATA_LOWER, NULL, &unmade), "creating");
    NOT_CAPTURED(strata_sweep_update(sweep, matrix), "waits");
    NOT_CAPTURED(strata_sweep_check(sweep), "waits");
    NOT_CAPTURED(strata_precond_update(ilu, matrix), "waits");
    NOT_CAPTURED(strata_precond_enqueue_update(ilu, twin), "comparing");
    NOT_CAPTURED(strata_precond_check(ilu, NULL), "waits");
    NOT_CAPTURED(strata_solver_solve(solver, STRATA_DEVICE, b, x, &report), "a solve");
    NOT_CAPTURED(strata_buffer_create(fixture.context, 8, &buffer), "allocating");
    NOT_CAPTURED(strata_context_synchronize(fixture.context), "waiting");
    apply_operators(&operators, STRATA_PLAIN, b, x);
    CUDA_OK(cudaGraphLaunch(end_capture(stream), stream));
    check_operators(matrix_t(), STRATA_PLAIN, VECTOR(2, 4, 10), x);
    ASSERT_VALUES(precond_result(ilu, STRATA_TRANSPOSED, VECTOR(2, 4, 10), 3), 1, 2, 3);
}

TEST(a_transpose_that_a_captured_update_would_miss_is_refused, GPU_ONLY | F64_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    const Operators operators = make_operators(matrix_t(), false);
    strata_precond *ilu = operators.preconds[1];
    const void *values = to_device(matrix_t().values, matrix_t().nnz);
    const void *b = DEVICE_VECTOR(2, 4, 10);
    void *x = device_nans(3);
    begin_capture(stream);
    OK(strata_matrix_update(operators.matrix, STRATA_DEVICE, values));
    OK(strata_sweep_enqueue_update(operators.sweep, operators.matrix));
    OK(strata_precond_enqueue_update(ilu, operators.matrix));
    CUDA_OK(cudaGraphLaunch(end_capture(stream), stream));

    NOT_CAPTURED(strata_matrix_apply(operators.matrix, STRATA_TRANSPOSED, 1, b, 0, x), "stale");
    NOT_CAPTURED(strata_sweep_apply(operators.sweep, STRATA_TRANSPOSED, 1, b, x), "stale");
    NOT_CAPTURED(strata_precond_apply(ilu, STRATA_TRANSPOSED, b, x), "stale");
    OK(strata_precond_apply(ilu, STRATA_PLAIN, b, x));
    ASSERT_VECTOR(x, 1, 2, 3);
}
