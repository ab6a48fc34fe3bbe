/* The complete factorizations and their orders, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/direct.h"
#include "support/orders.h"

#include <stdio.h>

enum { ROWS = 6 };

TEST_EACH(a_complete_factorization, F64_ONLY, 6)
{
    const char *const settings[] = {"precond=direct",
                                    "precond=lu precond.ordering=dissection",
                                    "precond=cholesky precond.refactorizations=100000",
                                    "precond=direct precond.augmented=true",
                                    "precond=ldl precond.ordering=given",
                                    "precond=lu precond.store_f32=true precond.block_width=3"};
    const HostCsr matrices[] = {saddle_point(6, 10), with_rows_shuffled(arrow(150, 1)),
                                diffusion(8, 1, 1),  hollow_grid(4, 0, -1),
                                matrix_t(),          matrix_t()};
    const int32_t n = matrices[run].rows;
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(matrices[run]);
        const bool is_given = strstr(settings[run], "given") != NULL;
        OK(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST,
                                   is_given ? identity_order(n) : NULL));
        strata_direct_info info = {.size = sizeof info};
        ATTEMPT(strata_direct_predict(matrix, settings[run], &info));
        note_bytes(&info.entries, sizeof info.entries);
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        settings[run]);
        ATTEMPT(strata_direct_get_info(precond, &info));
        note_bytes(&info.entries, sizeof info.entries);
        note_values(precond_result(precond, STRATA_PLAIN, cosines(n), n), n);
    }
}

TEST_EACH(finding_a_fill_order, F64_ONLY, ORDER_METHODS)
{
    const HostCsr csr = tridiagonal(ROWS, -1, 4, -2);
    while (next_shortage()) {
        const strata_matrix *a = make_matrix(csr);
        int32_t order[ROWS];
        ATTEMPT(
            strata_matrix_find_order(a, order_method(run).name, STRATA_I32, 0, STRATA_HOST, order));
        note_bytes(order, sizeof order);
    }
}

TEST_EACH(a_factorization_in_an_order_that_it_finds, F64_ONLY, ORDER_METHODS)
{
    char settings[64];
    snprintf(settings, sizeof settings, "precond=ilu precond.ordering=%s", order_method(run).name);
    while (next_shortage()) {
        const strata_matrix *a = make_matrix(tridiagonal(ROWS, -1, 4, -2));
        make_precond(a, STRATA_PRECOND_JACOBI); /* The matrix keeps its diagonal's places. */
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, a, settings);
        note_values(precond_result(precond, STRATA_PLAIN, cosines(ROWS), ROWS), ROWS);
    }
}
