/* Kernels that avoid a wait for each level on deep patterns and long rows, and the values for
 * which they must fall back. */
#include "support/combs.h"
#include "support/comparisons.h"
#include "support/entries.h"
#include "support/objects.h"
#include "support/solving.h"

enum { CHAIN = 6000 };

static Value *diagonal_of(HostCsr csr, int32_t row)
{
    return csr.values + place_of(csr, row, row);
}

/* From a free end, each pivot is 1 only because the one before is, so no fixed point is in reach.
 */
TEST(a_chain_that_forgets_nothing_is_factored_exactly, EVERYWHERE)
{
    const HostCsr free_end = tridiagonal(CHAIN, -1, 2, -1);
    *diagonal_of(free_end, 0) = 1;
    strata_precond *ilu =
        make_precond(make_matrix(tridiagonal(CHAIN, -1, 4, -1)), STRATA_PRECOND_ILU);
    OK(strata_precond_update(ilu, make_matrix(free_end)));
    ASSERT_MATRIX(make_factor(ilu, STRATA_UPPER), tridiagonal(CHAIN, 0, 1, -1), 0);

    *diagonal_of(free_end, CHAIN - 1) = 1;
    FAILS(strata_precond_update(ilu, make_matrix(free_end)), STRATA_ERROR_PIVOT,
          "zero pivot in row 5999");

    const HostCsr dominant = tridiagonal(CHAIN, -1, 4, -1);
    const Value *x = random_vector(CHAIN);
    OK(strata_precond_update(ilu, make_matrix(dominant)));
    ASSERT_CLOSE(precond_result(ilu, STRATA_PLAIN, host_product(dominant, STRATA_PLAIN, x), CHAIN),
                 x, CHAIN, fixture.tolerance);
}

static const char *const chain_and_grid[] = {"tridiagonal", "5-point"};

/* Every other pivot of these is above 0.5, so the planted ones alone are small. */
TEST_EACH(small_pivots_are_found_and_counted_once, EVERYWHERE, COUNT_OF(chain_and_grid))
{
    const HostCsr csr = scaled_csr(structure_named(chain_and_grid[run]).csr, 1);
    static const int32_t emptied[] = {1234, 4321, 4999};
    for (int k = 0; k < COUNT_OF(emptied); k++) {
        for (int32_t e = csr.offsets[emptied[k]]; e < csr.offsets[emptied[k] + 1]; e++) {
            csr.values[e] = 0;
        }
    }
    strata_precond *ilu = NULL;
    FAILS(strata_precond_create(make_matrix(csr), STRATA_PRECOND_ILU, NULL, &ilu),
          STRATA_ERROR_PIVOT, "zero pivot in row 1234");

    ilu = make_precond_with(make_matrix(csr), STRATA_PRECOND_ILU,
                            (strata_precond_options){.pivot_threshold = 0.25});
    const strata_pivot_report report = report_of(ilu);
    ASSERT_EQUAL(report.replaced_pivots, COUNT_OF(emptied));
    ASSERT_VALUES(diagonal_of(read_back(make_factor(ilu, STRATA_UPPER)), 4321), 0.25);
}

/* 49 times its rounded reciprocal is not 1. */
TEST(two_equal_rows_of_a_grid_leave_a_zero_pivot, REAL_ONLY)
{
    const HostCsr csr = scaled_csr(structure_named("5-point").csr, 1);
    for (int32_t row = 0; row < 2; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] = csr.columns[e] < 2 ? 49 : 0;
        }
    }
    strata_precond *ilu = NULL;
    FAILS(strata_precond_create(make_matrix(csr), STRATA_PRECOND_ILU, NULL, &ilu),
          STRATA_ERROR_PIVOT, "zero pivot in row 1");
}

/* x(i) = b(i) + 2 x(i - 1) magnifies any rounding past every range, but this x has none. */
TEST(a_recurrence_that_grows_is_solved_row_by_row, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(CHAIN, -2, 1, 0);
    const Value *x = filled(3, CHAIN);
    strata_sweep *sweep = make_sweep(make_matrix(csr), STRATA_LOWER, (strata_sweep_options){0});
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, x), CHAIN), x,
                 CHAIN, 0);
}

/* Over 120 rows no sum overflows, yet however they are cut, one part magnifies past 53 bits. */
TEST(a_recurrence_that_grows_for_a_while_is_solved_row_by_row, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(CHAIN, -1, 1, 0);
    for (int32_t row = 3150; row < 3270; row++) {
        csr.values[csr.offsets[row]] = -2;
    }
    const Value *x = filled(3, CHAIN);
    strata_sweep *sweep = make_sweep(make_matrix(csr), STRATA_LOWER, (strata_sweep_options){0});
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, x), CHAIN), x,
                 CHAIN, 0);
}

/* The added entry changes only the last entries of two rows, in a grid's far corner. */
TEST(one_triangle_in_a_grid_is_eliminated, EVERYWHERE)
{
    enum { EDGE = 40, ROWS = EDGE * EDGE };
    const HostCsr grid = gallery_csr("grid2d", EDGE);
    Triplet *triplets = triplets_of(grid, 1);
    triplets[grid.nnz] = (Triplet){ROWS - EDGE - 2, ROWS - 1, -0.5};
    const HostCsr csr = csr_from_triplets(ROWS, ROWS, triplets, grid.nnz + 1);
    compare_factorization((Structure){"a grid with a triangle", 0, csr}, STRATA_PRECOND_ILU, 0);
}

/* A hub's pivot has a term for each earlier row that it reaches. A thread sums up to 32. */
TEST(hubs_of_a_chain_around_the_limits_of_a_thread_and_a_block, GPU_ONLY)
{
    static const int32_t hubs[][2] = {{100, 31}, {200, 32}, {300, 33}, {4000, 1030}};
    Structure tested = {"a chain with hubs", 0, comb_csr((Comb){CHAIN, 1, 1, 1})};
    for (int k = 0; k < COUNT_OF(hubs); k++) {
        tested.csr = with_hub(tested.csr, hubs[k][0], hubs[k][1]);
    }
    compare_factorization(tested, STRATA_PRECOND_ILU, 0);
    compare_factorization(tested, STRATA_PRECOND_IC, 0);
}

/* The widest band that is scanned has 32 entries beside the diagonal. */
TEST_EACH(bands_around_the_widest_that_is_scanned, GPU_ONLY, 3)
{
    compare_wide_sweep((Structure){"a band", run, comb_csr((Comb){2000, 1, 31 + run, 0})});
}

/* A dense block with gaps, in which every 50th row also has entries all the way to the last column,
 * and the last row and column are full. */
static Structure block_with_borders(int32_t block, int32_t rows)
{
    HostCsr csr = empty_csr(rows, rows, (int64_t)block * block + (int64_t)(block / 50 + 5) * rows);
    for (int32_t row = 0; row < rows; row++) {
        const bool is_full = row == rows - 1 || (row < block && row % 50 == 0);
        const int32_t in_block = row < block ? block : 0;
        const int32_t reach = is_full ? rows : in_block;
        for (int32_t column = 0; column < reach; column++) {
            if (column == row) {
                append_entry(&csr, row, value_of(1, 0.25));
            } else if (column == rows - 1 || random_below(8) > 0) {
                append_entry(&csr, column, turned(-random_unit() / (is_full ? rows : block), 1.5));
            }
        }
        if (reach == 0) {
            append_entry(&csr, row, 1);
        }
        if (!is_full) {
            append_entry(&csr, rows - 1, 0.5 / rows);
        }
        end_row(&csr, row);
    }
    return (Structure){"a block with borders", 0, csr};
}

TEST_EACH(long_rows_by_pieces_and_by_entries, GPU_ONLY, 2)
{
    const Structure tested =
        run == 0 ? block_with_borders(600, 900) : block_with_borders(200, 20000);
    compare_levels(tested);
    compare_wide_sweep(tested);
    compare_factorization(tested, STRATA_PRECOND_ILU, 0);
    compare_factorization(tested, STRATA_PRECOND_IC, 0);
}
