/* No NaN, whatever its bits and wherever it is, may hang a kernel. */
#include "support/nans.h"
#include "support/structures.h"

#include <math.h>

TEST_EACH(a_nan_ends_a_running_sum, EVERYWHERE, 4)
{
    check_running_sum(1025, (strata_triangle)(run % 2), run >= 2);
}

/* A unit sweep of two equal columns, the first also alone. Row 0 depends on no other, so its b can
 * come through with its bits intact. */
static Value *swept(HostCsr csr, int kind)
{
    const int64_t n = csr.rows;
    strata_sweep *sweep =
        make_sweep(make_matrix(csr), STRATA_LOWER, (strata_sweep_options){.unit_diagonal = 1});
    void *b = to_typed(filled(1, 3 * n), 3 * n);
    for (int64_t column = 0; column < 3; column++) {
        plant_nan(b, column * n, kind);
    }
    char *x = upload(b, 3 * n, fixture.value_bytes);
    OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, x, x));
    char *block = x + (size_t)n * fixture.value_bytes;
    OK(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, block, n, block,
                                n));
    return to_host(x, 3 * n);
}

TEST_EACH(in_the_right_side, EVERYWHERE, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    strata_context *tested = switch_to_cpu();
    const Value *wanted = swept(csr, 0);
    fixture.context = tested;
    ck_assert(is_nan(wanted[0]));
    for (int kind = 0; kind < nan_kinds(); kind++) {
        ASSERT_CLOSE(swept(csr, kind), wanted, 3 * (int64_t)csr.rows, fixture.tolerance);
    }
}

/* Row 0 of U is row 0 of A, bit for bit. */
TEST_EACH(in_the_matrix, EVERYWHERE, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_precond *ic = make_precond(matrix, STRATA_PRECOND_IC);
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    void *values = to_typed(csr.values, csr.nnz);
    for (int kind = 0; kind < nan_kinds(); kind++) {
        for (int32_t e = 0; e < csr.offsets[1]; e++) {
            plant_nan(values, e, kind);
        }
        OK(strata_matrix_update(matrix, STRATA_HOST, values));
        FAILS(strata_precond_update(ilu, matrix), STRATA_ERROR_PIVOT, "non-finite pivot in row 0");
        FAILS(strata_precond_update(ic, matrix), STRATA_ERROR_PIVOT, "non-finite pivot in row 0");
        OK(strata_sweep_update(sweep, matrix));
        ck_assert(is_nan(sweep_result(sweep, STRATA_PLAIN, filled(1, csr.rows), csr.rows)[0]));
    }
}

TEST(an_infinite_entry_gives_an_infinite_result, EVERYWHERE)
{
    strata_sweep *sweep = make_sweep(make_matrix(DENSE(2, 2, 1, 0, INFINITY, 1)), STRATA_LOWER,
                                     (strata_sweep_options){0});
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(1, 1), 2), 1, -INFINITY);
}

TEST(a_diagonal_too_small_to_invert_is_refused, EVERYWHERE)
{
    const double tiny = fixture.is_wide ? 1e-310 : 1e-40;
    strata_sweep *sweep = NULL;
    FAILS(strata_sweep_create(make_matrix(DENSE(2, 2, 1, 0, 1, tiny)), STRATA_LOWER, NULL, &sweep),
          STRATA_ERROR_PIVOT, "row 1");
}
