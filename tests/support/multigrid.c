#include "support/multigrid.h"

#include <math.h>

strata_precond_kind cycle_kind(int run)
{
    return run % CYCLE_KINDS == 0 ? STRATA_PRECOND_CHEBYSHEV : STRATA_PRECOND_AMG;
}

strata_multigrid_info summary_of(const strata_precond *precond)
{
    strata_multigrid_info summary = {.size = sizeof summary};
    OK(strata_multigrid_get_info(precond, &summary));
    return summary;
}

int64_t cg_count(HostCsr csr, strata_precond *precond)
{
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
    const strata_solver_options cg = {.method = STRATA_METHOD_CG};
    const Solution solution = solve(make_solver(make_matrix(csr), precond, cg), b, NULL, csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    return solution.report.iterations;
}

void check_definite(strata_precond *precond, int32_t n)
{
    const Value *u = random_vector(n);
    const Value *v = random_vector(n);
    const Value *of_u = precond_result(precond, STRATA_PLAIN, u, n);
    const Value *of_v = precond_result(precond, STRATA_PLAIN, v, n);
    const double uu = creal(inner_product(u, of_u, n));
    const double vv = creal(inner_product(v, of_v, n));
    const double asymmetry = cabs(inner_product(u, of_v, n) - inner_product(of_u, v, n));
    ck_assert_msg(uu > 0 && vv > 0 && asymmetry <= 10 * fixture.tolerance * sqrt(uu * vv),
                  "the forms are %g and %g, and the asymmetry %g [%s]", uu, vv, asymmetry,
                  description());
}

HostCsr scaled_both_ways(HostCsr csr, const Value *factors)
{
    const HostCsr result = scaled_csr(csr, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            result.values[e] *= factors[row] * conj(factors[csr.columns[e]]);
        }
    }
    return result;
}
