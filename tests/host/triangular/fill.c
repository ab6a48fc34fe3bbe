/* ILU(k) and IC(k) against the level-of-fill rule, and their limits. */
#include "support/algebra.h"
#include "support/data.h"
#include "support/solving.h"

#include <math.h>

/* The matrix with a stored zero wherever the rule puts fill. */
static HostCsr with_fill(HostCsr csr, int64_t most)
{
    enum { ABSENT = 1 << 28 };
    const int64_t n = csr.rows;
    int32_t *levels = HOST_ARRAY(int32_t, n *n);
    HostCsr filled = empty_csr(csr.rows, csr.rows, n * n);
    for (int32_t i = 0; i < n; i++) {
        int32_t *row = levels + i * n;
        Value *values = HOST_ARRAY(Value, n);
        for (int32_t j = 0; j < n; j++) {
            row[j] = ABSENT;
        }
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1]; e++) {
            row[csr.columns[e]] = 0;
            values[csr.columns[e]] = csr.values[e];
        }
        for (int32_t m = 0; m < n; m++) {
            for (int32_t j = m + 1; m < i && row[m] <= most && j < n; j++) {
                const int32_t level = row[m] + levels[m * n + j] + 1;
                row[j] = level < row[j] ? level : row[j];
            }
            if (row[m] <= most) {
                append_entry(&filled, m, values[m]);
            }
        }
        end_row(&filled, i);
    }
    return filled;
}

static void check_fill(HostCsr csr, strata_precond_kind kind, HostCsr whole, int64_t fill)
{
    describe("%s(%d) of %d rows", strata_precond_kind_name(kind), (int)fill, csr.rows);
    strata_precond *got =
        make_precond_with(make_matrix(csr), kind, (strata_precond_options){.fill = fill});
    strata_precond *wanted = make_precond(make_matrix(with_fill(whole, fill)), kind);
    for (int side = STRATA_LOWER; side <= (kind == STRATA_PRECOND_ILU); side++) {
        ASSERT_MATRIX(make_factor(got, side), read_back(make_factor(wanted, side)), 0);
    }
    const Value *b = random_vector(csr.rows);
    ASSERT_CLOSE(precond_result(got, STRATA_TRANSPOSED, b, csr.rows),
                 precond_result(wanted, STRATA_TRANSPOSED, b, csr.rows), csr.rows, 0);
}

TEST(the_fill_of_a_grid, EVERYWHERE)
{
    const strata_matrix *grid = make_matrix(gallery_csr("grid2d", 8));
    const int64_t wanted[] = {288, 386, 470, 624};
    for (int fill = 0; fill < COUNT_OF(wanted); fill++) {
        const strata_precond_options options = {.fill = fill};
        ASSERT_EQUAL(report_of(make_precond_with(grid, STRATA_PRECOND_ILU, options)).factor_nnz,
                     wanted[fill]);
        ASSERT_EQUAL(report_of(make_precond_with(grid, STRATA_PRECOND_IC, options)).factor_nnz,
                     wanted[fill]);
    }
}

TEST_EACH(random_patterns_follow_the_rule, EVERYWHERE, 8)
{
    random_seed((uint64_t)run);
    const int32_t n = 1 + 20 * run;
    const HostCsr rest = random_csr(n, n, 2 + run);
    const HostCsr csr = host_add(1, tridiagonal(n, 0, 64, 0), 1, rest);
    const HostCsr lower =
        read_back(MADE(strata_matrix_triangle, make_matrix(csr), STRATA_LOWER, 0));
    const HostCsr half = read_back(MADE(strata_matrix_triangle, make_matrix(csr), STRATA_LOWER, 1));
    const HostCsr symmetric = host_add(1, half, 1, host_op(last_op(), lower));
    const int64_t levels[] = {1, 2, 3, 7, 1000};
    for (int k = 0; k < COUNT_OF(levels); k++) {
        check_fill(csr, STRATA_PRECOND_ILU, csr, levels[k]);
        check_fill(csr, STRATA_PRECOND_IC, symmetric, levels[k]);
    }
}

/* The path 3 - 0 - 2 - 1 - 4 has fill of levels 1 and 3. */
TEST(fill_goes_on_after_an_empty_level, EVERYWHERE)
{
    const HostCsr path =
        DENSE(5, 5, 4, 0, 1, 1, 0, 0, 4, 1, 0, 1, 1, 1, 4, 0, 0, 1, 0, 0, 4, 0, 0, 1, 0, 0, 4);
    ASSERT_EQUAL(with_fill(path, 2).nnz, with_fill(path, 1).nnz);
    ASSERT_EQUAL(with_fill(path, 3).nnz, with_fill(path, 2).nnz + 2);
    check_fill(path, STRATA_PRECOND_ILU, path, 3);
}

TEST(enough_fill_is_an_exact_solve, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("convdiff3d", 5);
    const Value *x = random_vector(csr.rows);
    strata_matrix *matrix = make_matrix(scaled_csr(csr, 3));
    strata_precond *precond =
        make_precond_with(matrix, STRATA_PRECOND_ILU, (strata_precond_options){.fill = INT64_MAX});
    set_values(matrix, csr);
    OK(strata_precond_enqueue_update(precond, matrix));
    ASSERT_CLOSE(
        precond_result(precond, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, x), csr.rows), x,
        csr.rows, 10 * fixture.tolerance);
}

TEST(fill_keeps_an_inserted_diagonal, EVERYWHERE)
{
    strata_precond *precond = make_precond_with(
        make_matrix(DENSE(3, 3, 2, 1, 1, 1, 0, 0, 1, 0, 0.25)), STRATA_PRECOND_ILU,
        (strata_precond_options){.fill = 1, .insert_diagonal = 1});
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(7, 1, 1.75), 3), 1, 2, 3);
}

static strata_status analyze_ilu(const strata_matrix *matrix, int64_t fill, int64_t limit)
{
    const strata_precond_options options = {
        .size = sizeof options, .fill = fill, .fill_limit = limit};
    strata_precond *precond = NULL;
    const strata_status status =
        strata_precond_analyze(matrix, STRATA_PRECOND_ILU, &options, &precond);
    strata_precond_destroy(precond);
    return status;
}

TEST(the_limit_on_entries_is_exact, F64_ONLY)
{
    const strata_matrix *grid = make_matrix(gallery_csr("grid2d", 8));
    OK(analyze_ilu(grid, 2, 470));
    for (int limit = 469; limit > 0; limit -= 52) {
        FAILS(analyze_ilu(grid, 2, limit), STRATA_ERROR_OVERFLOW, "raise fill_limit");
    }
}

/* Each row has its diagonal, and an entry to and from `partner(row)`. */
static HostCsr joined_to(int32_t n, int32_t (*partner)(int32_t row, int32_t n))
{
    HostCsr half = empty_csr(n, n, n);
    for (int32_t row = 0; row < n; row++) {
        append_entry(&half, partner(row, n), 1);
        end_row(&half, row);
    }
    return host_add(1, host_add(1, half, 1, host_op(STRATA_TRANSPOSED, half)), 1,
                    tridiagonal(n, 0, 4, 0));
}

static int32_t first_two_rows(int32_t row, int32_t n)
{
    (void)n;
    return row % 2;
}

static int32_t next_in_ring(int32_t row, int32_t n)
{
    return (row + 1) % n;
}

TEST(dense_fill_is_refused_in_little_memory, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(joined_to(50000, first_two_rows));
    FAILS(analyze_ilu(matrix, 1, 0), STRATA_ERROR_OVERFLOW, "limit of 10000000");
    ck_assert_int_lt(peak_bytes(), 4 * bytes_held());
}

/* A ring of n rows has fill up to level n - 3. */
TEST(the_limit_on_levels_is_exact, F64_ONLY)
{
    OK(analyze_ilu(make_matrix(joined_to(67, next_in_ring)), 1000, 0));
    const strata_matrix *longer = make_matrix(joined_to(68, next_in_ring));
    OK(analyze_ilu(longer, 64, 0));
    FAILS(analyze_ilu(longer, 65, 0), STRATA_ERROR_UNSUPPORTED, "past level 64");
}

/* The levels up to the limit would take more than this limit on entries, so only a search of a few
 * rows can give this refusal. */
TEST(fill_past_the_last_level_is_refused_before_the_levels_below_it_are_found, F64_ONLY)
{
    FAILS(analyze_ilu(make_matrix(gallery_csr("grid2d", 128)), 1000000, 400000),
          STRATA_ERROR_UNSUPPORTED, "past level 64");
}

TEST(an_empty_matrix_has_no_fill, EVERYWHERE)
{
    OK(analyze_ilu(make_matrix(empty_csr(0, 0, 0)), 3, 0));
}

TEST(iteration_counts_with_ilu1, NEEDS_DATA | F64_ONLY)
{
    const Answers answers = read_answers("matrices");
    int solved = 0;
    for (int row = 0; row < answers.rows; row++) {
        double wanted = 0;
        if (!answer_number(answers, row, "gmres+ilu1", &wanted) || wanted >= 200) {
            continue;
        }
        const void *mark = defer_mark();
        const char *name = answer_text(answers, row, "matrix");
        describe("%s", name);
        strata_matrix *matrix = public_matrix(name);
        const int64_t n = view_of(matrix).rows;
        strata_solver *solver = make_solver(
            matrix,
            make_precond_with(matrix, STRATA_PRECOND_ILU, (strata_precond_options){.fill = 1}),
            (strata_solver_options){.method = STRATA_METHOD_GMRES});
        const Solution solution =
            solve(solver, matrix_result(matrix, STRATA_PLAIN, cosines(n)), NULL, n);
        ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
        ck_assert_double_le(fabs((double)solution.report.iterations - wanted), 0.1 * wanted + 2);
        solved++;
        release_since(mark);
    }
    ASSERT_EQUAL(solved, 13);
}
