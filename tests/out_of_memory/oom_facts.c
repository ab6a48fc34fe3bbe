/* Facts and what uses them, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/physics.h"

static void attempt_both_applies(strata_precond *precond, int32_t n)
{
    void *x = to_device(cosines(n), n);
    ATTEMPT(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    ATTEMPT(strata_precond_apply(precond, STRATA_TRANSPOSED, x, x));
    note_vector(x, n);
}

TEST(multigrid_with_coordinates, F64_ONLY)
{
    const Physics system = truss(14, true);
    const int32_t n = system.csr.rows;
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(system.csr);
        int64_t block_size = 0;
        ATTEMPT(strata_matrix_get_block_size(matrix, &block_size));
        ATTEMPT(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_ROW_MAJOR, n / 2, 2,
                                              to_typed(system.coordinates, n)));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        "precond=amg");
        attempt_both_applies(precond, n);
    }
}

TEST_EACH(multigrid_without_symmetry, F64_ONLY, 2)
{
    const HostCsr csr = neumann(14, 30);
    while (next_shortage()) {
        strata_precond *precond = NULL;
        const strata_matrix *matrix = make_matrix(csr);
        make_precond(matrix, STRATA_PRECOND_JACOBI); /* The matrix keeps its diagonal's places. */
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        run == 0 ? "precond=amg" : "precond=amg precond.smoother=ilu");
        attempt_both_applies(precond, csr.rows);
    }
}

/* Its rows and columns are scaled so unevenly that multigrid balances them. In a complex type it
 * also damps. */
TEST(multigrid_on_a_copy_of_the_matrix, WIDE_ONLY)
{
    HostCsr csr = diffusion(12, 1, 1);
    Value *factors = filled(1, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        factors[row] = 1 << random_below(8);
    }
    csr = scaled_both_ways(csr, factors);
    const char *settings =
        fixture.is_complex ? "precond=amg precond.imaginary_shift=0.1" : "precond=amg";
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(csr);
        make_precond(matrix, STRATA_PRECOND_JACOBI); /* The matrix keeps its diagonal's places. */
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        settings);
        attempt_both_applies(precond, csr.rows);
    }
}

TEST(a_transposed_solve_with_a_complex_null_space, WIDE_ONLY | COMPLEX_ONLY)
{
    const HostCsr csr = neumann(3, 1);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        OK(strata_matrix_set_constant_null_space(matrix));
        strata_solver *solver = solver_from(matrix, "precond=none");
        strata_solve_report report = {.size = sizeof report};
        Value x[9];
        ATTEMPT(strata_solver_solve_transposed(solver, STRATA_HOST, cosines(9), x, &report));
        note_values(x, 9);
    }
}

TEST(a_null_space_and_a_history, F64_ONLY)
{
    const HostCsr csr = neumann(3, 1);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        ATTEMPT(strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 9, 1,
                                            to_typed(filled(1, 9), 9)));
        ATTEMPT(strata_matrix_set_constant_null_space(matrix));
        ATTEMPT(strata_matrix_set_null_space(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 9, 1,
                                             to_typed(filled(2, 9), 9)));
        strata_solver *solver = NULL;
        ATTEMPT_TO_MAKE(solver, keep_solver, strata_solver_create_from_settings, matrix, NULL, NULL,
                        "precond=none guess_history=2");
        strata_solve_report report = {.size = sizeof report};
        double x[9];
        ATTEMPT(strata_solver_solve(solver, STRATA_HOST, to_typed(cosines(9), 9), x, &report));
        note_values(from_typed(x, 9), 9);
    }
}
