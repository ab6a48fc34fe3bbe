/* What is allocated, and when. */
#include "support/heap.h"
#include "support/operators.h"
#include "support/products.h"
#include "support/solving.h"
#include "support/structures.h"

TEST_EACH(declared_uses_and_updates_allocate_nothing, EVERYWHERE, SMALL_KINDS)
{
    enum { COLUMNS = 9 };
    const HostCsr csr = small_structure(run).csr;
    strata_csr arrays = device_arrays(csr);
    arrays.transposed_use = 1;
    strata_matrix *matrix = create_matrix(arrays);
    const strata_matrix *twin = make_matrix(csr);
    strata_sweep *sweep = make_sweep(matrix, STRATA_UPPER,
                                     (strata_sweep_options){.transposed_use = 1, .block_width = 2});
    strata_precond *preconds[STRATA_PRECOND_DILU + 1];
    for (int kind = 0; kind < COUNT_OF(preconds); kind++) {
        preconds[kind] = make_precond_with(
            matrix, kind, (strata_precond_options){.transposed_use = 1, .block_width = 2});
    }
    strata_matrix *factor = make_factor(preconds[STRATA_PRECOND_IC], STRATA_LOWER);
    const int64_t count = (int64_t)COLUMNS * csr.rows;
    const void *b = to_device(random_vector(count), count);
    void *x = device_nans(count);

    const int64_t before = allocations();
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        const strata_matrix *source = op == STRATA_PLAIN ? matrix : twin;
        OK(strata_matrix_update(matrix, STRATA_DEVICE, arrays.values));
        OK(strata_matrix_apply(matrix, op, 1, b, 0, x));
        OK(strata_sweep_update(sweep, source));
        OK(strata_sweep_apply(sweep, op, 1, b, x));
        OK(strata_sweep_apply_block(sweep, op, STRATA_ROW_MAJOR, COLUMNS, 1, b, COLUMNS, x,
                                    COLUMNS));
        for (int kind = 0; kind < COUNT_OF(preconds); kind++) {
            OK(strata_precond_update(preconds[kind], source));
            OK(strata_precond_apply(preconds[kind], op, b, x));
            OK(strata_precond_apply_block(preconds[kind], op, STRATA_COLUMN_MAJOR, COLUMNS, x,
                                          csr.rows, x, csr.rows));
        }
        OK(strata_matrix_refresh_factor(factor, preconds[STRATA_PRECOND_IC]));
    }
    ASSERT_EQUAL(allocations(), before);
}

TEST_EACH(a_second_solve_allocates_nothing, EVERYWHERE, 2 * ALL_METHODS)
{
    const HostCsr csr = gallery_csr("grid2d", 13);
    const strata_csr arrays = device_arrays(csr);
    strata_matrix *matrix = create_matrix(arrays);
    strata_solver *solver = make_solver(matrix, NULL, any_method(run));
    const bool on_host = run < ALL_METHODS;
    const Value *v = cosines(csr.rows);
    const void *b = on_host ? to_typed(v, csr.rows) : to_device(v, csr.rows);
    void *x = on_host ? to_typed(v, csr.rows) : device_nans(csr.rows);
    int64_t requests[2];
    for (int k = 0; k < 2; k++) {
        strata_solve_report report = {.size = sizeof report};
        OK(strata_matrix_update(matrix, STRATA_DEVICE, arrays.values));
        OK(strata_solver_solve(solver, on_host ? STRATA_HOST : STRATA_DEVICE, b, x, &report));
        ck_assert(report.converged);
        requests[k] = allocations();
    }
    ASSERT_EQUAL(requests[1], requests[0]);
}

TEST_EACH(t_needs_under_a_mebibyte, EVERYWHERE, ALL_METHODS)
{
    for (int kind = 0; kind <= PRECOND_KINDS; kind++) {
        const void *mark = defer_mark();
        strata_matrix *matrix = make_matrix(matrix_t());
        strata_precond *precond = kind < PRECOND_KINDS ? make_precond(matrix, kind) : NULL;
        const Solution solution =
            solve(make_solver(matrix, precond, any_method(run)), VECTOR(2, 4, 10), NULL, 3);
        ASSERT_CLOSE(solution.x, VECTOR(1, 2, 3), 3, 10 * default_rtol());
        release_since(mark);
    }
    ck_assert_int_lt(peak_bytes(), 1 << 20);
    ck_assert_uint_lt(heap.largest_request, 1 << 20);
}

/* What a graph needs of an apply, as far as that means anything without one. */
TEST_EACH(the_very_first_apply_allocates_nothing_and_sees_each_new_b, EVERYWHERE, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    const Operators operators = make_operators(csr, false);
    void *b = device_nans(csr.rows);
    void *x = device_nans((int64_t)OPERATORS * csr.rows);
    for (int round = 0; round < 2; round++) {
        const Value *values = random_vector(csr.rows);
        const void *source = to_device(values, csr.rows);
        const int64_t before = allocations();
        OK(strata_buffer_copy(fixture.context, csr.rows * (int64_t)fixture.value_bytes,
                              STRATA_DEVICE, source, STRATA_DEVICE, b));
        apply_operators(&operators, STRATA_PLAIN, b, x);
        ASSERT_EQUAL(allocations(), before);
        check_operators(csr, STRATA_PLAIN, values, x);
    }
}

static const struct {
    const char *name;
    int64_t size;
} suite_problems[] = {{"tridiagonal", 30000}, {"grid2d", 128},     {"grid3d-7", 25},
                      {"grid3d-27", 20},      {"elastic3d", 11},   {"mesh", 22},
                      {"mesh-shuffled", 22},  {"powerlaw", 16384}, {"band", 4000}};

TEST_EACH(ilu_holds_at_most_four_times_the_matrix, EVERYWHERE, COUNT_OF(suite_problems))
{
    const int64_t size = suite_problems[run].size;
    const HostCsr csr = run == 0 ? tridiagonal((int32_t)size, -1, 4, -1)
                                 : gallery_csr(suite_problems[run].name, size);
    const strata_matrix *matrix = make_matrix(csr);
    const int64_t before = bytes_held();
    make_precond(matrix, STRATA_PRECOND_ILU);
    const double matrix_bytes =
        (double)csr.nnz * (double)(fixture.value_bytes + 4) + 4.0 * (csr.rows + 1);
    const double ratio = (double)(bytes_held() - before) / matrix_bytes;
    ck_assert_msg(ratio <= 4, "ILU(0) of %s holds %.2f times its bytes", suite_problems[run].name,
                  ratio);
}
