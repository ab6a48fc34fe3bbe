/* What the Chebyshev polynomial and multigrid owe to every caller of a preconditioner. */
#include "support/blocks.h"
#include "support/multigrid.h"

TEST_EACH(blocks_and_places_give_the_same, EVERYWHERE, 2 * CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("grid2d", run < CYCLE_KINDS ? 9 : 60);
    Application application = {.name = "a cycle",
                               .precond = make_precond(make_matrix(csr), cycle_kind(run)),
                               .rows = csr.rows,
                               .tolerance = 10 * fixture.tolerance};
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(csr.rows);
        application.x[k] =
            precond_result(application.precond, STRATA_PLAIN, application.b[k], csr.rows);
    }
    for (int form = 0; form < 4; form++) {
        check_columns(&application, form % 2 ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR, 3, form >= 2,
                      1);
    }
}

TEST_EACH(it_is_a_snapshot_and_an_update_allocates_nothing, EVERYWHERE, 2 * CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("mesh", 14);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond_with(
        matrix, cycle_kind(run), (strata_precond_options){.store_f32 = run >= CYCLE_KINDS});
    const Value *b = random_vector(csr.rows);
    const Value *first = precond_result(precond, STRATA_PLAIN, b, csr.rows);
    set_values(matrix, scaled_csr(csr, 4));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, csr.rows), first, csr.rows, 0);

    void *x = to_device(b, csr.rows);
    const int64_t requests = allocations();
    OK(strata_precond_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_CLOSE(to_host(x, csr.rows), scaled(first, 0.25, csr.rows), csr.rows, fixture.tolerance);
}

TEST_EACH(storing_f32_changes_a_cycle_by_its_rounding, WIDE_ONLY, CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("grid3d-7", 16);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *wide = make_precond(matrix, cycle_kind(run));
    strata_precond *narrow =
        make_precond_with(matrix, cycle_kind(run), (strata_precond_options){.store_f32 = 1});
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(wide, STRATA_PLAIN, b, csr.rows);
    const Value *got = precond_result(narrow, STRATA_PLAIN, b, csr.rows);
    ASSERT_CLOSE(got, wanted, csr.rows, 1e-5);
    ck_assert(got[0] != wanted[0]);
    ck_assert_int_le(cg_count(csr, narrow), cg_count(csr, wide) + 1);
}
