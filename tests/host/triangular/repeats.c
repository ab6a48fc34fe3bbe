/* The same input gives the same bits, run after run. */
#include "support/objects.h"
#include "support/structures.h"

#include <math.h>

static const char *const structure_names[] = {"random, long rows", "5-point, long rows",
                                              "skyline, long rows, unsymmetric", "27-point"};

/* The first three matrices have rows of 33 to 5000 entries. The CPU back end is serial, so it gives
 * 200 runs to only one. */
static int runs(int run)
{
    return fixture.backend == STRATA_BACKEND_GPU || run == 0 ? 200 : 2;
}

TEST_EACH(products_sweeps_and_factors, HALVED, COUNT_OF(structure_names))
{
    enum { COLUMNS = 5 };
    const HostCsr csr = structure_named(structure_names[run]).csr;
    const int64_t n = csr.rows;
    const size_t bytes = (size_t)n * fixture.value_bytes;
    strata_matrix *matrix = make_matrix(csr);
    strata_sweep *sweep = make_sweep(matrix, STRATA_UPPER, (strata_sweep_options){0});
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    const void *b = to_device(random_vector(2 * n), 2 * n);
    const void *first = NULL;
    const Value *nans = filled(NAN, COLUMNS * n);
    char *x = device_nans(COLUMNS * n);
    for (int k = 0; k < runs(run); k++) {
        const void *mark = defer_mark();
        overwrite(x, nans, COLUMNS * n);
        OK(strata_matrix_apply(matrix, STRATA_PLAIN, 1, b, 0, x));
        OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, b, x + bytes));
        OK(strata_sweep_apply_block(sweep, STRATA_TRANSPOSED, STRATA_ROW_MAJOR, 2, 1, b, 2,
                                    x + 2 * bytes, 2));
        OK(strata_precond_enqueue_update(ilu, matrix));
        OK(strata_precond_apply(ilu, STRATA_PLAIN, b, x + 4 * bytes));
        const void *result = download(x, COLUMNS * n, fixture.value_bytes);
        if (k == 0) {
            finite_values(from_typed(result, COLUMNS * n), COLUMNS * n);
            first = result;
        } else {
            ASSERT_SAME_BYTES(result, first, COLUMNS * bytes);
            release_since(mark);
        }
    }
    OK(strata_precond_check(ilu, NULL));
}

/* Each run has objects of its own, so the analysis must repeat too. */
TEST_EACH(whole_solves, EVERYWHERE, 2)
{
    const HostCsr csr = structure_named(structure_names[run]).csr;
    const void *b = to_typed(random_vector(csr.rows), csr.rows);
    const strata_solver_options options = {.method = run == 0 ? STRATA_METHOD_GMRES
                                                              : STRATA_METHOD_BICGSTAB};
    void *x[2] = {HOST_ARRAY(Value, csr.rows), HOST_ARRAY(Value, csr.rows)};
    for (int k = 0; k < 2 + runs(run) / 50; k++) {
        strata_solve_report report = {.size = sizeof report};
        OK(strata_solver_solve(make_solver(make_matrix(csr), NULL, options), STRATA_HOST, b,
                               x[k > 0], &report));
        ck_assert(report.converged);
        ASSERT_SAME_BYTES(x[k > 0], x[0], sizeof(Value) * (size_t)csr.rows);
    }
}
