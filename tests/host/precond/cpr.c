/* CPR, on matrices for which one of its stages is exact. */
#include "support/physics.h"

#include <stdio.h>

/* Each block is a permutation's, with small entries elsewhere but none on its diagonal. */
static HostCsr hollow_blocks(int32_t nodes, int32_t size)
{
    HostCsr csr = empty_csr(nodes * size, nodes * size, (int64_t)nodes * size * size);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t j = 0; j < size; j++) {
            if (j != row % size) {
                append_entry(&csr, row - row % size + j,
                             j == (row + 1) % size ? value_of(2, 1)
                                                   : value_of(random_unit() / size, 0.25 / size));
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

TEST_EACH(it_pivots_within_each_node, EVERYWHERE, 4)
{
    const int32_t sizes[] = {2, 3, 7, 32};
    const HostCsr csr = hollow_blocks(150, sizes[run]);
    const strata_matrix *matrix =
        matrix_with_facts((Physics){.csr = csr, .block_size = sizes[run]});
    strata_precond *precond = precond_from(matrix, "precond=cpr precond.weights=diagonal");
    const Value *x = random_vector(csr.rows);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        ASSERT_CLOSE(precond_result(precond, op, host_product(csr, op, x), csr.rows), x, csr.rows,
                     10 * fixture.tolerance);
    }
}

/* With nodes along a line, R A P is tridiagonal, so its ILU is exact. */
TEST_EACH(an_error_in_the_pressures_alone_is_removed_by_the_first_part, EVERYWHERE, 4)
{
    const HostCsr csr = tridiagonal(90, value_of(-1, 0.5), value_of(5, 1), -2);
    const int32_t pressure = run % 2 * 2;
    char settings[160];
    snprintf(settings, sizeof settings,
             "precond=cpr precond.unknowns_per_node=3 precond.first=ilu0 precond.second=none "
             "precond.pressure=%d precond.weights=%s",
             pressure, run < 2 ? "sum" : "diagonal");
    strata_precond *precond = precond_from(make_matrix(csr), settings);
    Value *x = random_vector(csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        x[row] *= row % 3 == pressure;
    }
    ASSERT_CLOSE(
        precond_result(precond, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, x), csr.rows), x,
        csr.rows, fixture.tolerance);
}

TEST_EACH(a_singular_block_is_named_by_its_node, EVERYWHERE, 2)
{
    const char *settings = run == 0 ? "precond=cpr" : "precond=cpr precond.weights=diagonal";
    const HostCsr good = tridiagonal(6, -1, 4, -1);
    const HostCsr bad = scaled_csr(good, 1);
    bad.values[bad.offsets[2]] = 0;
    bad.values[bad.offsets[2] + 1] = 0.25;
    strata_matrix *matrix = matrix_with_facts((Physics){.csr = good, .block_size = 2});
    strata_precond *precond = precond_from(matrix, settings);
    const Value *wanted = precond_result(precond, STRATA_PLAIN, cosines(6), 6);
    set_values(matrix, bad);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "block of node 1,");
    ASSERT_EQUAL(strata_error_row(), 2);
    strata_precond *another = NULL;
    FAILS(strata_precond_create_from_settings(matrix, settings, &another), STRATA_ERROR_PIVOT,
          "block of node 1,");

    set_values(matrix, good);
    OK(strata_precond_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, cosines(6), 6), wanted, 6, 0);
}

TEST(nodes_that_do_not_fit_are_refused, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(tridiagonal(66, -1, 4, -1));
    const struct {
        const char *settings;
        strata_status status;
        const char *cause;
    } cases[] = {
        {"precond=cpr", STRATA_ERROR_UNSUPPORTED, "block size is 1; state it"},
        {"precond=cpr precond.unknowns_per_node=33", STRATA_ERROR_UNSUPPORTED, "2 to 32 unknowns"},
        {"precond=cpr precond.unknowns_per_node=4", STRATA_ERROR_ARGUMENT, "divide the 66 rows"},
        {"precond=cpr precond.unknowns_per_node=2 precond.pressure=2", STRATA_ERROR_ARGUMENT,
         "only 2 unknowns"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        strata_precond *precond = NULL;
        FAILS(strata_precond_create_from_settings(matrix, cases[k].settings, &precond),
              cases[k].status, cases[k].cause);
    }
}
