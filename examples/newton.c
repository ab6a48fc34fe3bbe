/* Newton's method for the Bratu problem, -Laplace(u) = 6 exp(u) on the unit square. The Jacobian's
 * pattern is analysed once; each step sends new values and refactors. */
#include "check.h"

#include <math.h>

enum { EDGE = 48, ROWS = EDGE * EDGE, MOST_STEPS = 10 };

static int32_t offsets[ROWS + 1], columns[5 * ROWS];
static double jacobian[5 * ROWS], u[ROWS], residual[ROWS], step[ROWS];

/* Fills the Jacobian and the residual at u, and returns the residual's norm. */
static double linearize(void)
{
    double squares = 0;
    int32_t next = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        const double source = 6 * exp(u[row]) / ((EDGE + 1) * (EDGE + 1));
        columns[next] = row; /* Columns may come in any order. */
        jacobian[next++] = 4 - source;
        residual[row] = 4 * u[row] - source;

        const int32_t neighbours[] = {row - EDGE, row + EDGE, row % EDGE > 0 ? row - 1 : -1,
                                      row % EDGE < EDGE - 1 ? row + 1 : -1};
        for (int k = 0; k < 4; k++) {
            if (neighbours[k] >= 0 && neighbours[k] < ROWS) {
                columns[next] = neighbours[k];
                jacobian[next++] = -1;
                residual[row] -= u[neighbours[k]];
            }
        }
        offsets[row + 1] = next;
        squares += residual[row] * residual[row];
    }
    return sqrt(squares);
}

int main(void)
{
    double norm = linearize();
    const double goal = 1e-10 * norm;
    const strata_csr csr = {.size = sizeof csr,
                            .rows = ROWS,
                            .cols = ROWS,
                            .nnz = offsets[ROWS],
                            .row_offsets = offsets,
                            .col_indices = columns,
                            .values = jacobian};
    strata_context *context = NULL;
    strata_matrix *a = NULL;
    strata_precond *m = NULL;
    strata_solver *solver = NULL;
    check(strata_context_create(NULL, &context));
    check(strata_matrix_create(context, &csr, &a));
    check(strata_precond_analyze(a, STRATA_PRECOND_ILU, NULL, &m));
    check(strata_solver_create(a, m, NULL, &solver));

    for (int k = 1; k <= MOST_STEPS && norm > goal; k++) {
        strata_solve_report report = {.size = sizeof report};
        check(strata_matrix_update(a, STRATA_HOST, jacobian));
        check(strata_precond_update(m, a)); /* Leave this out to lag the preconditioner. */
        check(strata_solver_solve(solver, STRATA_HOST, residual, step, &report));
        for (int row = 0; row < ROWS; row++) {
            u[row] -= step[row];
        }
        norm = linearize();
        printf("step %d: %s in %d iterations, |F| = %.1e\n", k, strata_reason_name(report.reason),
               (int)report.iterations, norm);
    }

    strata_solver_destroy(solver);
    strata_precond_destroy(m);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    return norm <= goal ? 0 : 1;
}
