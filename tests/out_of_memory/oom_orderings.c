/* Matchings, orders and what uses them, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/direct.h"
#include "support/orders.h"

enum { ROWS = 6 };

static const int32_t shuffle[ROWS] = {3, 0, 5, 1, 2, 4};

TEST(matching_and_permuting_rows, F64_ONLY)
{
    const HostCsr csr = host_permute(tridiagonal(ROWS, -1, 4, -2), shuffle, NULL);
    while (next_shortage()) {
        const strata_matrix *a = make_matrix(csr);
        int32_t order[ROWS];
        double scales[2][ROWS];
        ATTEMPT(strata_matrix_find_matching(a, STRATA_I32, 0, STRATA_HOST, order, scales[0],
                                            scales[1]));
        note_bytes(scales, sizeof scales);
        strata_matrix *c = NULL;
        ATTEMPT_TO_MAKE(c, keep_matrix, strata_matrix_permute_rows, a, STRATA_I32, 0, STRATA_HOST,
                        order);
        note_matrix(c);
    }
}

/* The last has a hub, and so no aggregates. */
TEST_EACH(finding_aggregates, F64_ONLY, 3)
{
    const HostCsr csr = run < 2 ? tridiagonal(ROWS, -1, 2, -1) : arrow(8400, 1);
    while (next_shortage()) {
        const strata_matrix *a = make_matrix(csr);
        int32_t *aggregates = HOST_ARRAY(int32_t, csr.rows);
        int64_t count = 0;
        ATTEMPT(strata_multigrid_find_aggregates(a, run == 0 ? 1 : 2, 0, STRATA_I32, run % 2,
                                                 STRATA_HOST, aggregates, &count));
        note_bytes(aggregates, sizeof *aggregates * (size_t)csr.rows);
    }
}

TEST_EACH(reordered_factorizations, WIDE_ONLY, 2)
{
    const HostCsr csr = host_permute(tridiagonal(ROWS, -1, 4, -1), run == 0 ? shuffle : NULL, NULL);
    while (next_shortage()) {
        strata_matrix *a = make_matrix(csr);
        if (run == 1) {
            make_precond(a, STRATA_PRECOND_JACOBI); /* The matrix keeps its diagonal's places. */
        }
        ATTEMPT(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, shuffle));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, a,
                        run == 0 ? "precond=ilu precond.ordering=given precond.matching=product"
                                 : "precond=ic precond.ordering=given precond.matching=product");
        void *x = to_device(cosines(ROWS), ROWS);
        ATTEMPT(strata_precond_apply(precond, STRATA_TRANSPOSED, x, x));
        note_vector(x, ROWS);
    }
}
