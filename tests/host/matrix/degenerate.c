/* Every operation, on matrices with no rows, no columns, no entries, or hardly any. */
#include "host/io/market_files.h"
#include "support/algebra.h"
#include "support/solving.h"

#include <math.h>

enum { SQUARE_SHAPES = 4, SHAPES = 9 };

static HostCsr shaped(int index)
{
    const HostCsr shapes[SHAPES] = {
        empty_csr(0, 0, 0),      DENSE(1, 1, 2),
        empty_csr(3, 3, 0),      DENSE(4, 4, 2, 0, 0, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        empty_csr(3, 0, 0),      empty_csr(0, 3, 0),
        DENSE(4, 1, 1, 2, 3, 4), DENSE(1, 4, 1, 2, 3, 4),
        DENSE(4, 1, 5, 0, 0, 0),
    };
    describe("%d x %d with %d entries", shapes[index].rows, shapes[index].cols, shapes[index].nnz);
    return shapes[index];
}

/* Whatever is empty is NULL, here and below. */
static strata_matrix *matrix_of(HostCsr csr)
{
    strata_csr arrays = device_arrays(csr);
    if (csr.nnz == 0) {
        arrays.row_offsets = arrays.col_indices = arrays.values = NULL;
    }
    return create_matrix(arrays);
}

static void *vector_of(const Value *values, int64_t count)
{
    return count > 0 ? to_device(values, count) : NULL;
}

/* The vector is the first of the block's two columns. */
TEST_EACH(beta_doubles_y, EVERYWHERE, 2 * SHAPES)
{
    const strata_op op = op_in_turn(run % 2, run / 2);
    const HostCsr csr = shaped(run / 2);
    const int64_t n = host_op(op, csr).cols;
    const int64_t m = host_op(op, csr).rows;
    const Value *x = cosines(2 * n);
    Value *wanted = scaled(cosines(2 * m), 2, 2 * m);
    for (int64_t k = 0; k < 2 * m; k++) {
        wanted[k] += 3 * host_product(csr, op, x + k / m * n)[k % m];
    }
    strata_matrix *matrix = matrix_of(csr);
    void *y = vector_of(cosines(m), m);
    OK(strata_matrix_apply(matrix, op, 3, vector_of(x, n), 2, y));
    ASSERT_CLOSE(to_host(y, m), wanted, m, fixture.tolerance);
    y = vector_of(cosines(2 * m), 2 * m);
    OK(strata_matrix_apply_block(matrix, op, STRATA_COLUMN_MAJOR, 2, 3, vector_of(x, 2 * n), n, 2,
                                 y, m));
    ASSERT_CLOSE(to_host(y, 2 * m), wanted, 2 * m, fixture.tolerance);
}

TEST_EACH(products_and_sums_are_made_and_updated, EVERYWHERE, SHAPES)
{
    const HostCsr csr = shaped(run);
    const HostCsr transposed = host_op(STRATA_TRANSPOSED, csr);
    const strata_matrix *a = matrix_of(csr);
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        const HostCsr wanted = host_multiply(1, host_op(op, csr), host_op(op, transposed));
        strata_matrix *product = MADE(strata_matrix_multiply, 1, op, a, !op, a);
        ASSERT_MATRIX(product, wanted, 0);
        OK(strata_matrix_multiply_update(product, 2, a, a));
        ASSERT_MATRIX(product, scaled_csr(wanted, 2), 0);

        strata_matrix *sum = MADE(strata_matrix_add_pattern, op, a, op, a);
        OK(strata_matrix_add_update(sum, 1, a, 2, a));
        ASSERT_MATRIX(sum, scaled_csr(host_op(op, csr), 3), 0);
    }
    int32_t map[4] = {0};
    OK(strata_matrix_add_maps(sum_of(a, a), a, a, STRATA_I32, 1, STRATA_HOST, map, NULL));
    for (int32_t e = 0; e < COUNT_OF(map); e++) {
        ASSERT_EQUAL(map[e], e < csr.nnz ? e + 1 : 0);
    }
}

TEST_EACH(other_matrices_are_made_and_updated, EVERYWHERE, SHAPES)
{
    const HostCsr csr = shaped(run);
    const HostCsr doubled = scaled_csr(csr, 2);
    strata_matrix *a = matrix_of(csr);
    strata_matrix *transpose = MADE(strata_matrix_transpose, a);
    strata_matrix *copy = MADE(strata_matrix_scale, a, NULL, NULL);
    const strata_matrix *lower = MADE(strata_matrix_triangle, a, STRATA_LOWER, 1);
    ASSERT_MATRIX(sum_of(lower, MADE(strata_matrix_triangle, a, STRATA_UPPER, 0)), csr, 0);
    ASSERT_MATRIX(MADE(strata_matrix_drop, a, 1), csr, 0);
    ASSERT_MATRIX(MADE(strata_matrix_drop, a, 9), empty_csr(csr.rows, csr.cols, 0), 0);
    OK(strata_matrix_scale_update(copy, a, vector_of(filled(2, csr.rows), csr.rows),
                                  vector_of(filled(1, csr.cols), csr.cols)));
    ASSERT_MATRIX(copy, doubled, 0);
    OK(strata_matrix_update(a, STRATA_DEVICE, vector_of(doubled.values, csr.nnz)));
    OK(strata_matrix_refresh(transpose, a));
    ASSERT_MATRIX(transpose, host_op(STRATA_TRANSPOSED, doubled), 0);
    if (run < SQUARE_SHAPES) {
        const int32_t *order = csr.rows > 0 ? (const int32_t[]){0, 1, 2, 3} : NULL;
        ASSERT_MATRIX(MADE(strata_matrix_permute, a, STRATA_I32, 0, STRATA_HOST, order), doubled,
                      0);
    }
}

TEST_EACH(they_are_measured_written_and_read, EVERYWHERE, SHAPES)
{
    const HostCsr csr = shaped(run);
    strata_matrix *matrix = matrix_of(csr);
    strata_matrix_properties properties = {.size = sizeof properties};
    OK(strata_matrix_inspect(matrix, &properties));
    ASSERT_VALUES(VECTOR(properties.frobenius_norm), norm2(csr.values, csr.nnz));

    void *diagonal = DEVICE_VECTOR(0, 0, 0, 0);
    OK(strata_matrix_diagonal(matrix, STRATA_I32, 0, STRATA_DEVICE, NULL, diagonal));
    ASSERT_VECTOR(diagonal, csr.nnz > 0 ? csr.values[0] : 0, run == 3 ? 2 : 0, 0, 0);

    void *b = vector_of(filled(7, csr.rows), csr.rows);
    OK(strata_gallery_rhs(matrix, NULL, STRATA_DEVICE, b));
    ASSERT_CLOSE(to_host(b, csr.rows), host_product(csr, STRATA_PLAIN, cosines(csr.cols)), csr.rows,
                 fixture.tolerance);

    OK(strata_matrix_write(matrix, scratch_path("a.mtx"), NULL));
    ASSERT_MATRIX(read_path(scratch_path("a.mtx")), csr, 0);
}

static HostCsr plus_identity(HostCsr csr)
{
    return host_add(1, csr, 1, tridiagonal(csr.rows, 0, 1, 0));
}

TEST_EACH(they_have_levels_and_unit_sweeps, EVERYWHERE, 2 * SQUARE_SHAPES)
{
    static const int64_t counts[SQUARE_SHAPES] = {0, 1, 1, 2};
    const strata_triangle side = run % 2;
    const HostCsr csr = shaped(run / 2);
    const strata_matrix *matrix = matrix_of(csr);
    ASSERT_EQUAL(make_levels(matrix, side).count, counts[run / 2]);

    const HostCsr unit = plus_identity(read_back(MADE(strata_matrix_triangle, matrix, side, 0)));
    strata_sweep *sweep = make_sweep(matrix, side, (strata_sweep_options){.unit_diagonal = 1});
    OK(strata_sweep_update(sweep, matrix));
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        void *x = vector_of(host_product(unit, op, cosines(csr.rows)), csr.rows);
        OK(strata_sweep_apply(sweep, op, 1, x, x));
        ASSERT_CLOSE(to_host(x, csr.rows), cosines(csr.rows), csr.rows, fixture.tolerance);
    }
}

/* Inserting and shifting the diagonal gives what the stored A + I does. Multigrid and the
 * polynomial have no such options, so they get only that. */
TEST_EACH(they_have_every_preconditioner, EVERYWHERE, SQUARE_SHAPES)
{
    const HostCsr csr = shaped(run);
    const HostCsr shifted = plus_identity(csr);
    const Value *b = host_product(shifted, STRATA_PLAIN, cosines(csr.rows));
    for (strata_precond_kind kind = STRATA_PRECOND_NONE; kind <= STRATA_PRECOND_AMG; kind++) {
        describe("shape %d, %s", run, strata_precond_kind_name(kind));
        strata_matrix *matrix = matrix_of(shifted);
        strata_precond *precond = make_precond(matrix, kind);
        OK(strata_precond_update(precond, matrix));
        const Solution solution =
            solve(make_solver(matrix, precond, (strata_solver_options){0}), b, NULL, csr.rows);
        ASSERT_CLOSE(solution.x, cosines(csr.rows), csr.rows, 10 * default_rtol());
        if (kind == STRATA_PRECOND_NONE || kind > STRATA_PRECOND_DILU) {
            continue;
        }
        strata_precond *inserting =
            make_precond_with(matrix_of(csr), kind,
                              (strata_precond_options){.absolute_shift = 1, .insert_diagonal = 1});
        ASSERT_CLOSE(precond_result(inserting, STRATA_TRANSPOSED, b, csr.rows),
                     precond_result(precond, STRATA_TRANSPOSED, b, csr.rows), csr.rows,
                     fixture.tolerance);
        if (kind != STRATA_PRECOND_JACOBI) {
            ASSERT_MATRIX(make_factor(inserting, STRATA_LOWER),
                          read_back(make_factor(precond, STRATA_LOWER)), fixture.tolerance);
        }
    }
}

/* The last two are singular, and b = 1 is outside their ranges. */
TEST_EACH(every_solver_ends_with_the_truth, EVERYWHERE, ALL_SOLVERS)
{
    for (int index = 0; index < SQUARE_SHAPES; index++) {
        const HostCsr csr = shaped(index);
        strata_solver *solver =
            any_solver(matrix_of(csr), run, (strata_solver_options){.max_iterations = 50});
        void *x = vector_of(filled(7, csr.rows), csr.rows);
        strata_solve_report report = {.size = sizeof report};
        OK(strata_solver_solve(solver, STRATA_DEVICE, vector_of(filled(1, csr.rows), csr.rows), x,
                               &report));
        ASSERT_EQUAL(report.converged, index < 2);
        ck_assert(!report.converged || report.iterations == index);
        ck_assert(isfinite(norm2(to_host(x, csr.rows), csr.rows)));
        if (index == 1) {
            ASSERT_VECTOR(x, 0.5);
        }
    }
}
