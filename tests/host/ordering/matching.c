/* The maximum-product matching, against brute force, its own duals and the public matrices. */
#include "support/data.h"
#include "support/orders.h"

#include <math.h>

enum { MOST_ROWS = 8 };

/* Over every set of columns that the first rows can take. */
static double best_logarithm(HostCsr a)
{
    const unsigned all = (1U << a.rows) - 1;
    double *best = HOST_ARRAY(double, all + 1);
    for (unsigned set = 1; set <= all; set++) {
        best[set] = -INFINITY;
    }
    for (unsigned taken = 0; taken < all; taken++) {
        const int row = __builtin_popcount(taken);
        for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
            const unsigned more = taken | 1U << a.columns[e];
            if (more != taken) {
                best[more] = fmax(best[more], best[taken] + log10(cabs(a.values[e])));
            }
        }
    }
    return best[all];
}

static HostCsr small_random_matrix(bool with_ties)
{
    const int32_t n = 1 + random_below(MOST_ROWS);
    Value dense[MOST_ROWS * MOST_ROWS];
    for (int32_t k = 0; k < n * n; k++) {
        const double size = with_ties ? 1 + random_below(2) : exp(8 * random_unit());
        dense[k] = (random_below(3) - 1) * random_below(2) * size;
        dense[k] *= k % 3 == 0 && fixture.is_complex ? 0.6 + 0.8 * I : 1;
    }
    for (int32_t k = 0; k < n; k++) {
        dense[random_below(n * n)] = 1;
    }
    return csr_from_dense(n, n, dense);
}

TEST(small_matchings_equal_brute_force, EVERYWHERE)
{
    enum { TRIALS = 400 };
    int singular = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        describe("trial %d", trial);
        const void *mark = defer_mark();
        const strata_matrix *matrix = make_matrix(small_random_matrix(trial % 2));
        const double best = best_logarithm(read_back(matrix));
        if (isfinite(best)) {
            ck_assert_double_eq_tol(check_matching(matrix), best, 1e-10);
        } else {
            singular++;
            FAILS(strata_matrix_find_matching(matrix, STRATA_I32, 0, STRATA_HOST, NULL, NULL, NULL),
                  STRATA_ERROR_PIVOT, "structurally singular");
        }
        release_since(mark);
    }
    ck_assert(singular > TRIALS / 10 && singular < TRIALS - TRIALS / 4);
}

TEST(matchings_reach_the_known_optimum, NEEDS_DATA | ONCE)
{
    const Answers table = read_table("matrices", "complete");
    int checked = 0;
    for (int row = 0; row < table.rows; row++) {
        double optimum = 0;
        if (strcmp(answer_text(table, row, "field"), "real") != 0 ||
            !answer_number(table, row, "matching_log10", &optimum)) {
            continue;
        }
        const char *name = answer_text(table, row, "matrix");
        describe("%s", name);
        const void *mark = defer_mark();
        const strata_matrix *matrix = public_matrix(name);
        const double logarithm = check_matching(matrix);
        ASSERT_CLOSE(VECTOR(logarithm), VECTOR(optimum), 1, 1e-9);
        release_since(mark);
        checked++;
    }
    ASSERT_EQUAL(checked, 37);
}

/* It takes minutes if the searches scan the dense rows. */
TEST(dense_rows_around_a_zero_diagonal, ONCE)
{
    enum { ROWS = 200000, DENSE_ROWS = 5 };
    HostCsr a = empty_csr(ROWS, ROWS, (int64_t)ROWS * (2 * DENSE_ROWS + 2));
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t column = 0; column < (row < DENSE_ROWS ? ROWS : DENSE_ROWS); column++) {
            append_entry(&a, column, column != row ? random_unit() : 0);
        }
        for (int32_t column = row - 1; row >= DENSE_ROWS && column <= row + 1; column += 2) {
            if (column >= DENSE_ROWS && column < ROWS) {
                append_entry(&a, column, random_unit());
            }
        }
        end_row(&a, row);
    }
    check_matching(make_matrix(a));
}

TEST(a_stored_zero_leaves_its_row_unmatched, EVERYWHERE)
{
    const HostCsr a = DENSE(3, 3, 1, 1, 0, 0, 0, 7, 1, 2, 3);
    a.values[2] = 0;
    FAILS(strata_matrix_find_matching(make_matrix(a), STRATA_I32, 0, STRATA_HOST, NULL, NULL, NULL),
          STRATA_ERROR_PIVOT, "row 1 ");
    ASSERT_EQUAL(strata_error_row(), 1);
}

TEST(each_output_of_a_matching_stands_alone, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(DENSE(3, 3, 0, 5, 1, 1, 0, -6, 7, 1, 0));
    int64_t order[3];
    OK(strata_matrix_find_matching(a, STRATA_I64, 1, STRATA_HOST, order, NULL, NULL));
    ASSERT_SAME_BYTES(order, ((const int64_t[]){3, 1, 2}), sizeof order);
    const HostMatching whole = found_matching(a);
    void *scales = host_bytes(3 * fixture.value_bytes);
    OK(strata_matrix_find_matching(a, STRATA_I32, 0, STRATA_HOST, NULL, scales, NULL));
    ASSERT_CLOSE(from_typed(scales, 3), whole.row_scales, 3, 0);
    OK(strata_matrix_find_matching(a, STRATA_I32, 0, STRATA_HOST, NULL, NULL, scales));
    ASSERT_CLOSE(from_typed(scales, 3), whole.column_scales, 3, 0);
}
