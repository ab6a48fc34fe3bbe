/* Matrices that multigrid was not made for: singular, badly scaled, or with nothing to coarsen. */
#include "support/entries.h"
#include "support/multigrid.h"
#include "support/structures.h"

#include <math.h>

/* Cuts the rows into pieces that are not coupled, and makes each row sum to zero. */
static HostCsr floating_pieces(HostCsr given, int32_t piece_rows)
{
    const HostCsr csr = scaled_csr(given, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        Value sum = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t column = csr.columns[e];
            csr.values[e] *= column != row && column / piece_rows == row / piece_rows;
            sum += csr.values[e];
        }
        csr.values[place_of(csr, row, row)] = -sum;
    }
    return csr;
}

/* The null vectors turn up on the dense level, and, from many small pieces, above it. */
TEST_EACH(pure_neumann_problems_converge, EVERYWHERE, 4)
{
    const int32_t edges[] = {10, 60, 60, 60};
    const int32_t piece_rows[] = {100, 3600, 600, 6};
    const HostCsr csr = floating_pieces(real_gallery_csr("grid2d", edges[run]), piece_rows[run]);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_AMG);
    ck_assert_int_le(cg_count(csr, precond), 22);
    const Value *of_null = precond_result(precond, STRATA_PLAIN, filled(1, csr.rows), csr.rows);
    ck_assert_double_lt(norm2(of_null, csr.rows), 1e4 * sqrt(csr.rows));
}

TEST_EACH(the_scale_and_the_sign_of_a_do_not_matter, EVERYWHERE, 2 * CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("mesh", 12);
    const strata_precond_options options = {.store_f32 = run >= CYCLE_KINDS};
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(
        make_precond_with(make_matrix(csr), cycle_kind(run), options), STRATA_PLAIN, b, csr.rows);
    const double large = fixture.is_wide ? 0x1p700 : 0x1p100;
    const double factors[] = {large, 1 / large, -1};
    for (int k = 0; k < COUNT_OF(factors); k++) {
        describe("A times %g", factors[k]);
        strata_precond *precond =
            make_precond_with(make_matrix(scaled_csr(csr, factors[k])), cycle_kind(run), options);
        const Value *got = precond_result(precond, STRATA_PLAIN, b, csr.rows);
        ASSERT_CLOSE(scaled(got, factors[k], csr.rows), wanted, csr.rows, 10 * fixture.tolerance);
    }
}

/* Every seventh row of a grid keeps its diagonal alone, and its neighbours lose it too. */
static HostCsr with_fixed_rows(void)
{
    const HostCsr csr = scaled_csr(gallery_csr("grid2d", 50), 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t column = csr.columns[e];
            csr.values[e] *= column == row || (row % 7 != 0 && column % 7 != 0);
        }
    }
    return csr;
}

static HostCsr with_penalties(void)
{
    const HostCsr csr = scaled_csr(gallery_csr("grid2d", 50), 1);
    for (int32_t row = 0; row < 50; row++) {
        csr.values[place_of(csr, row, row)] = 1e12;
    }
    return csr;
}

/* A chain, whose first `hubs` rows are coupled to all the others. */
static HostCsr with_dense_rows(int32_t n, int32_t hubs)
{
    HostCsr csr = empty_csr(n, n, (3 + 2 * (int64_t)hubs) * n);
    for (int32_t row = 0; row < n; row++) {
        const int32_t near = row < hubs ? 0 : row - 1;
        const int32_t past = row < hubs || row + 2 > n ? n : row + 2;
        for (int32_t column = 0; column < past; column++) {
            column = column >= hubs && column < near ? near : column;
            append_entry(&csr, column, -1);
        }
        end_row(&csr, row);
        csr.values[place_of(csr, row, row)] = csr.nnz - csr.offsets[row] - 0.5;
    }
    return csr;
}

/* Each coupling is five times the one before, so few are strong for both their rows. */
static HostCsr with_steep_couplings(void)
{
    const HostCsr csr = tridiagonal(2000, -1, 1, -1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] *= pow(5, fmod(fmin(row, csr.columns[e]), 6));
        }
    }
    const HostCsr result = floating_pieces(csr, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        result.values[place_of(result, row, row)] += 1;
    }
    return result;
}

static HostCsr awkward_matrix(int run)
{
    switch (run) {
    case 0:
        return tridiagonal(3000, 0, 3, 0);
    case 1:
        return tridiagonal(3000, 1, 2.5, 1);
    case 2:
        return with_fixed_rows();
    case 3:
        return with_penalties();
    case 4:
        return with_dense_rows(20000, 2);
    case 5:
        return with_dense_rows(200, 200);
    case 6:
        return with_dense_rows(4000, 2);
    case 7:
        return with_steep_couplings();
    default:
        return gallery_csr("powerlaw", 20000);
    }
}

TEST_EACH(awkward_matrices_get_a_small_valid_hierarchy, EVERYWHERE, 9)
{
    const HostCsr csr = awkward_matrix(run);
    const strata_matrix *matrix = make_matrix(csr);
    const int64_t before = bytes_held();
    const int64_t entry_bytes = fixture.type == STRATA_C128 ? 20 : 12;
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_AMG);
    ck_assert_int_lt(bytes_held() - before, 12 * entry_bytes * csr.nnz);
    ck_assert_double_lt(summary_of(precond).operator_complexity, 2.5);
    ASSERT_EQUAL(summary_of(precond).levels == 1, run < 2);
    check_definite(precond, csr.rows);
    ck_assert_int_le(cg_count(csr, precond), 25);
}

/* Their values are unsymmetric, so links go one way. */
TEST(any_dominant_matrix_is_solved, EVERYWHERE)
{
    /* The complex types take a third of them each. */
    const int step = fixture.is_complex ? 3 : 1;
    for (int k = fixture.type == STRATA_C64; k < structure_count(); k += step) {
        const Structure given = structure(k);
        if (given.csr.nnz <= 100000) {
            describe("%s", given.name);
            const void *mark = defer_mark();
            const Solution solution = solve_with(given.csr, STRATA_PRECOND_AMG, method_options(2),
                                                 random_vector(given.csr.rows));
            ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
            release_since(mark);
        }
    }
}

TEST_EACH(a_bad_diagonal_is_an_error_with_its_row, EVERYWHERE, CYCLE_KINDS)
{
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(make_matrix(DENSE(2, 2, 2, 1, 1, 0)), cycle_kind(run), NULL,
                                &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "row 1");

    const HostCsr good = gallery_csr("grid2d", 30);
    const Value *b = random_vector(good.rows);
    strata_precond *kept = make_precond(make_matrix(good), cycle_kind(run));
    const Value *wanted = precond_result(kept, STRATA_PLAIN, b, good.rows);
    const struct {
        int32_t past_diagonal;
        double value;
        const char *words;
    } faults[] = {{0, 0, "zero"},
                  {0, INFINITY, "non-finite"},
                  {0, NAN, "non-finite"},
                  {1, NAN, "non-finite"},
                  {1, -INFINITY, "non-finite"}};
    for (int k = 0; k < COUNT_OF(faults); k++) {
        describe("fault %d", k);
        const HostCsr bad = scaled_csr(good, 1);
        bad.values[place_of(bad, 700, 700)] = 0;
        bad.values[place_of(bad, 415, 415) + faults[k].past_diagonal] = faults[k].value;
        const strata_matrix *matrix = make_matrix(bad);
        FAILS(strata_precond_create(matrix, cycle_kind(run), NULL, &precond), STRATA_ERROR_PIVOT,
              faults[k].words);
        ck_assert(precond == NULL && strata_error_row() == 415);

        OK(strata_precond_enqueue_update(kept, matrix));
        ASSERT_CLOSE(precond_result(kept, STRATA_PLAIN, b, good.rows), filled(NAN, good.rows),
                     good.rows, 0);
        FAILS(strata_precond_check(kept, NULL), STRATA_ERROR_PIVOT, "row 415");
        OK(strata_precond_update(kept, make_matrix(good)));
        ASSERT_CLOSE(precond_result(kept, STRATA_PLAIN, b, good.rows), wanted, good.rows, 0);
    }
}

TEST_EACH(an_empty_matrix_has_a_cycle, EVERYWHERE, CYCLE_KINDS)
{
    const strata_matrix *matrix = make_matrix(empty_csr(0, 0, 0));
    strata_precond *precond = make_precond(matrix, cycle_kind(run));
    OK(strata_precond_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, NULL, NULL));
}
