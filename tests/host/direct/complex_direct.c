/* The complete factorizations, in what is particular to complex values. */
#include "support/data.h"
#include "support/direct.h"
#include "support/orders.h"

#include <math.h>

typedef enum { HERMITIAN, SYMMETRIC, GENERAL, SYMMETRIES } Symmetry;

/* Each entry is turned by an angle that its row and column set. The diagonal stays real if it must.
 */
static HostCsr with_symmetry(HostCsr csr, Symmetry symmetry)
{
    const HostCsr result = scaled_csr(csr, 1);
    for (int32_t i = 0; i < csr.rows; i++) {
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1]; e++) {
            const double j = csr.columns[e];
            const double even = cos(i + j + i * j);
            const double angles[] = {even * sin(i - j), even, sin(i + 2 * j)};
            result.values[e] = creal(csr.values[e]) * cexp(I * angles[symmetry]);
        }
    }
    return result;
}

static void check_every_op(strata_precond *precond, HostCsr csr, double slack)
{
    for (int op = 0; op < OPS; op++) {
        check_exact(precond, (strata_op)op, csr, slack);
    }
}

static void check_form(const strata_precond *precond, Symmetry symmetry, int64_t positive)
{
    const strata_direct_info info = factor_info(precond);
    ASSERT_EQUAL(info.kind, symmetry == GENERAL ? STRATA_PRECOND_LU : STRATA_PRECOND_LDL);
    ASSERT_EQUAL(info.positive_eigenvalues, symmetry == HERMITIAN ? positive : -1);
    ASSERT_EQUAL(info.inertia_is_sure, symmetry == HERMITIAN);
}

/* Between them: fronts of under and over 16 pivots, fronts of several tiles that postpone their
 * updates, and fronts that sum. */
enum { DOMINANT = 4 };

static HostCsr dominant(int index)
{
    switch (index) {
    case 0:
        return tridiagonal(100, -1, 3, -1);
    case 1:
        return arrow(410, 410);
    case 2:
        return arrow(1000, 3);
    default:
        return gallery_csr("grid3d-7", 12);
    }
}

TEST_EACH(direct_tells_the_symmetries_apart, COMPLEX_ONLY, SYMMETRIES *DOMINANT)
{
    const Symmetry symmetry = (Symmetry)(run / DOMINANT);
    const HostCsr csr = with_symmetry(dominant(run % DOMINANT), symmetry);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_DIRECT);
    check_form(precond, symmetry, csr.rows);
    check_every_op(precond, csr, 10);
    if (symmetry == HERMITIAN) {
        check_every_op(make_precond(matrix, STRATA_PRECOND_CHOLESKY), csr, 10);
    }
}

/* With no diagonal and no matching, only the pivoting within a front can find pivots. */
TEST_EACH(partners_make_pivots_whatever_their_phase, COMPLEX_ONLY, SYMMETRIES * 4)
{
    const Symmetry symmetry = (Symmetry)(run % SYMMETRIES);
    const int32_t n = 2 + 10 * (run / SYMMETRIES);
    Value *dense = filled(0, (int64_t)n * n);
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; j < i; j++) {
            const Value value = j == 0 ? I : random_value();
            const Value mirrors[] = {conj(value), value, random_value()};
            dense[i * n + j] = value;
            dense[j * n + i] = mirrors[symmetry];
        }
    }
    const HostCsr csr = csr_from_dense(n, n, dense);
    strata_precond *precond = factor_unmatched(csr);
    check_every_op(precond, csr, 100);
}

TEST_EACH(pairs_of_pivots_reach_the_rest_of_a_front, COMPLEX_ONLY, SYMMETRIES)
{
    const HostCsr csr = with_symmetry(saddle_point(24, 150), (Symmetry)run);
    strata_precond *precond = make_precond(make_matrix(csr), STRATA_PRECOND_DIRECT);
    check_form(precond, (Symmetry)run, (int64_t)24 * 24);
    check_every_op(precond, csr, 100);
}

TEST(an_update_may_change_the_symmetry, COMPLEX_ONLY)
{
    const HostCsr grid = gallery_csr("grid2d", 20);
    strata_matrix *matrix = make_matrix(grid);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_DIRECT);
    for (int turn = 0; turn < 3; turn++) {
        const Symmetry symmetry = turn == 1 ? HERMITIAN : SYMMETRIC;
        const HostCsr csr = with_symmetry(grid, symmetry);
        set_values(matrix, csr);
        OK(strata_precond_update(precond, matrix));
        check_form(precond, symmetry, csr.rows);
        check_every_op(precond, csr, 10);
    }
}

TEST(a_lower_triangle_goes_by_its_diagonal, COMPLEX_ONLY)
{
    const Value below = 1 + 2 * I;
    const strata_matrix *real = make_matrix(tridiagonal(9, below, 6, 0));
    check_every_op(make_precond(real, STRATA_PRECOND_LDL), tridiagonal(9, below, 6, conj(below)),
                   1);
    const strata_matrix *damped = make_matrix(tridiagonal(9, below, 6 + I, 0));
    check_every_op(make_precond(damped, STRATA_PRECOND_LDL), tridiagonal(9, below, 6 + I, below),
                   1);
}

TEST_EACH(a_hermitian_matrix_needs_a_real_diagonal, COMPLEX_ONLY, 2)
{
    strata_matrix *matrix = make_matrix(DENSE(3, 3, 4, 2 * I, 0, -2 * I, 5, 2, 0, 2, 6));
    strata_precond *precond =
        precond_from(matrix, run == 0 ? "precond=cholesky precond.ordering=natural"
                                      : "precond=ldl precond.ordering=natural");
    set_values(matrix, DENSE(3, 3, 4, 2 * I, 0, -2 * I, 5 + 3 * I, 2, 0, 2, 6));
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "met 4+3i there");
    strata_pivot_report report = {.size = sizeof report};
    FAILS(strata_precond_check(precond, &report), STRATA_ERROR_PIVOT, "met 4+3i there");
    ASSERT_EQUAL(report.failed_row, 1);
    ASSERT_VALUES(VECTOR(report.failed_pivot + I * report.failed_pivot_imaginary), 4 + 3 * I);
}

TEST(cholesky_refuses_a_complex_symmetric_matrix, COMPLEX_ONLY)
{
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(make_matrix(tridiagonal(5, 1 + I, 6, 1 + I)),
                                STRATA_PRECOND_CHOLESKY, NULL, &precond),
          STRATA_ERROR_PIVOT, "not Hermitian");
}

TEST(the_augmented_system_takes_the_conjugate_transpose, COMPLEX_ONLY)
{
    const HostCsr csr = with_symmetry(arrow(150, 40), GENERAL);
    check_every_op(precond_from(make_matrix(csr), "precond=direct precond.augmented=true"), csr,
                   1e-3 / fixture.tolerance);
}

TEST_EACH(narrow_factors_keep_both_parts, COMPLEX_ONLY | WIDE_ONLY, SYMMETRIES)
{
    const HostCsr csr = with_symmetry(arrow(150, 100), (Symmetry)run);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *narrow = precond_from(matrix, "precond=direct precond.store_f32=true");
    ASSERT_EQUAL(2 * factor_info(narrow).factor_bytes,
                 factor_info(make_precond(matrix, STRATA_PRECOND_DIRECT)).factor_bytes);
    check_every_op(narrow, csr, 1e-5 / fixture.tolerance);
}

/* An update keeps the scales, so its pivots are extreme too. */
TEST_EACH(extreme_entries_survive, COMPLEX_ONLY | WIDE_ONLY, SYMMETRIES * 2)
{
    const HostCsr plain = with_symmetry(saddle_point(6, 10), (Symmetry)(run / 2));
    const HostCsr csr = scaled_csr(plain, run % 2 == 0 ? 1e200 : 1e-200);
    const strata_matrix *matrix = make_matrix(csr);
    check_every_op(make_precond(matrix, STRATA_PRECOND_DIRECT), csr, 100);
    strata_matrix *updated = make_matrix(plain);
    strata_precond *precond = make_precond(updated, STRATA_PRECOND_DIRECT);
    set_values(updated, csr);
    OK(strata_precond_update(precond, updated));
    check_every_op(precond, csr, 100);
}

TEST_EACH(a_nan_in_either_part_ends_a_solve, COMPLEX_ONLY, 2)
{
    const HostCsr csr = with_symmetry(arrow(300, 200), HERMITIAN);
    Value *b = random_vector(csr.rows);
    /* Every bit is set, as in a slot that is still awaited. */
    memset((char *)b + sizeof(double) * (size_t)run, 0xFF, sizeof(double));
    const Value *x = precond_result(make_precond(make_matrix(csr), STRATA_PRECOND_DIRECT),
                                    STRATA_PLAIN, b, csr.rows);
    ck_assert(is_nan(x[0]) && is_nan(x[csr.rows - 1]));
}

TEST(complex_matrices_match_their_known_answers, NEEDS_DATA | COMPLEX_ONLY | WIDE_ONLY)
{
    const Answers table = read_table("matrices", "complete");
    int checked = 0;
    for (int row = 0; row < table.rows; row++) {
        double known = 0;
        if (strcmp(answer_text(table, row, "field"), "complex") != 0 ||
            !answer_number(table, row, "matching_log10", &known)) {
            continue;
        }
        const char *name = answer_text(table, row, "matrix");
        describe("%s", name);
        strata_matrix *matrix = public_matrix(name);
        const HostCsr csr = read_back(matrix);
        ASSERT_CLOSE(VECTOR(check_matching(matrix)), VECTOR(known), 1, 1e-9);
        strata_precond *precond = make_precond(matrix, STRATA_PRECOND_DIRECT);
        check_exact(precond, STRATA_PLAIN, csr, 1e-8 / fixture.tolerance);
        if (answer_number(table, row, "negative_eigenvalues", &known)) {
            check_form(precond, HERMITIAN, csr.rows - (int64_t)known);
        }
        checked++;
    }
    ASSERT_EQUAL(checked, 4);
}
