#include "support/solving.h"

#include <stdlib.h>

strata_solver_options method_options(int run)
{
    return (strata_solver_options){.method = (strata_method)(STRATA_METHOD_CG + run % METHODS)};
}

strata_solver_options any_method(int run)
{
    return (strata_solver_options){.method = (strata_method)((run + 1) % ALL_METHODS)};
}

strata_solver *any_solver(strata_matrix *matrix, int run, strata_solver_options options)
{
    options.method = any_method(run).method;
    const bool chooses = run % ALL_SOLVERS >= ALL_METHODS;
    describe("%s with %s", strata_method_name(options.method), chooses ? "its choice" : "none");
    return make_solver(matrix, chooses ? NULL : make_precond(matrix, STRATA_PRECOND_NONE), options);
}

strata_solver *solver_from(strata_matrix *matrix, const char *settings)
{
    strata_solver *solver = NULL;
    OK(strata_solver_create_from_settings(matrix, NULL, NULL, settings, &solver));
    return keep_solver(solver);
}

int32_t apply_user_matrix(void *user, const void *x, void *y)
{
    return (int32_t)strata_matrix_apply(user, STRATA_PLAIN, 1, x, 0, y);
}

int32_t stop_at_five(void *user, int64_t iteration, double residual)
{
    (void)user;
    (void)residual;
    return iteration == 5;
}

Solution solve(strata_solver *solver, const Value *b, const Value *guess, int64_t n)
{
    Solution solution = {.report = {.size = sizeof solution.report}};
    void *x = guess != NULL ? to_device(guess, n) : device_nans(n);
    OK(strata_solver_solve(solver, STRATA_DEVICE, to_device(b, n), x, &solution.report));
    ASSERT_EQUAL(solution.report.converged, solution.report.reason == STRATA_REASON_CONVERGED);
    solution.x = to_host(x, n);
    return solution;
}

Solution solve_with(HostCsr csr, strata_precond_kind kind, strata_solver_options options,
                    const Value *b)
{
    strata_matrix *matrix = make_matrix(csr);
    return solve(make_solver(matrix, make_precond(matrix, kind), options), b, NULL, csr.rows);
}

double true_residual(HostCsr csr, const Value *b, const Value *x)
{
    Value *residual = host_product(csr, STRATA_PLAIN, x);
    for (int32_t row = 0; row < csr.rows; row++) {
        residual[row] -= b[row];
    }
    return norm2(residual, csr.rows) / norm2(b, csr.rows);
}

double default_rtol(void)
{
    return fixture.is_wide ? 1e-8 : 1e-5;
}

HostCsr real_gallery_csr(const char *name, int64_t size)
{
    strata_matrix *matrix = NULL;
    OK(strata_gallery_create(fixture.context, name, size, fixture.type, &matrix));
    return read_back(keep_matrix(matrix));
}

HostCsr gallery_csr(const char *name, int64_t size)
{
    const HostCsr csr = real_gallery_csr(name, size);
    return with_phases(csr, 0.1 / csr.rows);
}

HostCsr diffusion(int32_t edge, double along_x, double along_y)
{
    HostCsr csr = real_gallery_csr("aniso2d", edge);
    for (int32_t row = 0; row < csr.rows; row++) {
        int32_t diagonal = 0;
        double sum = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t distance = abs(csr.columns[e] - row);
            if (distance == 0) {
                diagonal = e;
            } else {
                csr.values[e] = distance == 1 ? -along_x : -along_y;
                sum -= creal(csr.values[e]);
            }
        }
        csr.values[diagonal] = (1 + 1e-5) * sum;
    }
    return with_phases(csr, 0.1 / csr.rows);
}
