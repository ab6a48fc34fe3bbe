#include <stdio.h>
#include <strata/strata.h>

int main(void)
{
    const int32_t offsets[] = {0, 2, 5, 8, 10};
    const int32_t columns[] = {0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
    const double values[] = {2, -1, -1, 2, -1, -1, 2, -1, -1, 2};
    const double b[] = {0, 0, 0, 5};
    double x[4];
    strata_csr csr = {.size = sizeof csr, .rows = 4, .cols = 4, .nnz = 10};
    csr.row_offsets = offsets;
    csr.col_indices = columns;
    csr.values = values;
    strata_solve_report report = {.size = sizeof report};
    strata_context *context = NULL;
    strata_matrix *a = NULL;
    strata_solver *solver = NULL;

    /* Each call returns STRATA_OK, which is 0, or an error. The context takes the GPU if it can. */
    if (strata_context_create(NULL, &context) || strata_matrix_create(context, &csr, &a) ||
        strata_solver_create(a, NULL, NULL, &solver) ||
        strata_solver_solve(solver, STRATA_HOST, b, x, &report)) {
        fprintf(stderr, "%s\n", strata_error_message());
    } else {
        printf("%s: x = %g %g %g %g\n", strata_reason_name(report.reason), x[0], x[1], x[2], x[3]);
    }
    strata_solver_destroy(solver);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    return report.converged ? 0 : 1;
}
