/* The transpose of every preconditioner, and solves with the transpose of A. */
#include "support/physics.h"

#include <math.h>

static const char *const kinds[] = {
    "precond=none",
    "precond=jacobi",
    "precond=ilu precond.fill=1",
    "precond=ilu precond.sweeps=2",
    "precond=dilu",
    "precond=chebyshev",
    "precond=amg",
    "precond=amg precond.transposed_use=true",
    "precond=amg precond.store_f32=true precond.cycle=w",
    "precond=amg precond.smoother=ilu",
    "precond=amg precond.smoother=chebyshev precond.smoother_degree=2",
};

/* Convection, rows that need balancing, and blocks. */
enum { SYSTEMS = 3 };

static Physics system_number(int index)
{
    if (index == 1) {
        return (Physics){.csr = neumann(40, 30)};
    }
    return index == 0 ? physics("recirculating", 48, 0) : truss(30, true);
}

TEST_EACH(it_is_the_adjoint_before_and_after_an_update, EVERYWHERE, SYSTEMS *COUNT_OF(kinds))
{
    Physics system = system_number(run % SYSTEMS);
    system.csr = with_phases(system.csr, 1.0 / system.csr.rows);
    const HostCsr csr = system.csr;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] *= csr.columns[e] == row ? 1.01 : 1;
        }
    }
    describe("system %d, %s", run % SYSTEMS, kinds[run / SYSTEMS]);
    strata_matrix *matrix = matrix_with_facts(system);
    strata_precond *precond = precond_from(matrix, kinds[run / SYSTEMS]);
    check_adjoint(precond, csr.rows);
    Value *factors = filled(0, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        factors[row] = 2 + 0.01 * random_unit();
    }
    set_values(matrix, scaled_both_ways(csr, factors));
    OK(strata_precond_update(precond, matrix));
    check_adjoint(precond, csr.rows);
}

static strata_solve_report solve_adjoint(strata_solver *solver, strata_op op, HostCsr csr,
                                         const Value *b)
{
    strata_solve_report report = {.size = sizeof report};
    void *x = to_typed(filled(NAN, csr.rows), csr.rows);
    OK(strata_solver_solve_block(solver, op, STRATA_HOST, STRATA_COLUMN_MAJOR, 1,
                                 to_typed(b, csr.rows), csr.rows, x, csr.rows, &report));
    ck_assert_msg(report.converged, "%s", report.account);
    Value *residual = host_product(csr, op, from_typed(x, csr.rows));
    for (int32_t row = 0; row < csr.rows; row++) {
        residual[row] -= b[row];
    }
    ck_assert_double_le(norm2(residual, csr.rows), 2 * default_rtol() * norm2(b, csr.rows));
    return report;
}

TEST_EACH(an_adjoint_solve_reuses_the_set_up, EVERYWHERE, 3)
{
    const char *const settings[] = {"precond=amg", "method=gmres precond=amg", "precond=ilu"};
    const HostCsr csr = with_phases(physics("recirculating", 48, 0).csr, 1e-4);
    const Value *b = host_product(csr, STRATA_PLAIN, random_vector(csr.rows));
    const Value *c = host_product(csr, STRATA_TRANSPOSED, random_vector(csr.rows));
    strata_solver *solver = solver_from(make_matrix(csr), settings[run]);
    solve(solver, b, NULL, csr.rows);
    const Solution plain = solve(solver, b, NULL, csr.rows);
    const strata_solve_report adjoint = solve_adjoint(solver, STRATA_TRANSPOSED, csr, c);
    ck_assert_ptr_eq(adjoint.precond, plain.report.precond);
    ck_assert_int_le(adjoint.iterations, 2 * plain.report.iterations);

    const int64_t held = bytes_held();
    solve_adjoint(solver, STRATA_CONJUGATE_TRANSPOSED, csr, c);
    ASSERT_EQUAL(bytes_held(), held);
    ASSERT_CLOSE(solve(solver, b, NULL, csr.rows).x, plain.x, csr.rows, 0);
}
