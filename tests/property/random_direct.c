/* The complete factorizations, against A itself and against dense elimination. */
#include "property/applications.h"
#include "property/dense.h"
#include "property/texts.h"
#include "support/direct.h"
#include "support/orders.h"

#include <math.h>

enum { MOST_ROWS = 400, MOST_DENSE_ROWS = 100 };

typedef enum { DEFINITE, HERMITIAN, SYMMETRIC, GENERAL, SYMMETRIES } Symmetry;

static HostCsr with_symmetry(HostCsr csr, Symmetry symmetry)
{
    if (symmetry == GENERAL) {
        return csr;
    }
    /* Mirrored so, a turned diagonal entry would lose its dominance. */
    for (int32_t row = 0; row < csr.rows && symmetry != SYMMETRIC; row++) {
        const int32_t place = place_of(csr, row, row);
        if (place >= 0) {
            csr.values[place] = (float)copysign(cabs(csr.values[place]), creal(csr.values[place]));
        }
    }
    return symmetry == SYMMETRIC ? mirror_lower_unconjugated(csr) : mirror_lower(csr);
}

static const char *draw_text(Symmetry symmetry, strata_matrix *matrix, bool needs_matching)
{
    static const char *const kinds[] = {"cholesky cholesky ldl", "ldl ldl direct lu", "ldl direct",
                                        "lu"};
    const char *kind = any_word(kinds[symmetry]);
    const char *ordering = any_word("auto natural amd dissection given");
    if (strcmp(ordering, "given") == 0) {
        const int32_t n = (int32_t)view_of(matrix).rows;
        const Form form = random_form();
        OK(strata_matrix_set_order(matrix, form.index, form.base, form.memory,
                                   placed_indices(form, random_order(n), n)));
    }
    const bool is_unmatched = !needs_matching && strcmp(kind, "cholesky") != 0 && one_in(3);
    const char *text = text_of("precond=%s precond.ordering=%s%s", kind, ordering,
                               is_unmatched ? " precond.matching=none" : "");
    note("%s", text);
    return text;
}

static int32_t negative_diagonals(HostCsr csr)
{
    int32_t count = 0;
    for (int32_t row = 0; row < csr.rows; row++) {
        count += creal(value_at(csr, row, row)) < 0;
    }
    return count;
}

/* The condition is under 15, and the diagonal's signs are those of the eigenvalues. */
PROPERTY(a_dominant_matrix_is_inverted, EVERYWHERE, 32)
{
    const Symmetry symmetry = (Symmetry)(seed % SYMMETRIES);
    const HostCsr pattern = draw_nonempty_square(MOST_ROWS, symmetry != GENERAL);
    const int32_t n = pattern.rows;
    const int32_t *rows = symmetry == GENERAL && one_in(2) ? random_order(n) : NULL;
    HostCsr versions[2];
    for (int k = 0; k < 2; k++) {
        versions[k] = host_permute(
            with_symmetry(with_dominant_values(pattern, symmetry != DEFINITE), symmetry), rows,
            NULL);
    }
    const Input input = hand_over(versions[0]);
    const bool is_narrowed = one_in(4);
    const char *text = draw_text(symmetry, input.matrix, rows != NULL);
    text = text_of("%s precond.store_f32=%d", text, is_narrowed);
    strata_direct_info predicted = {.size = sizeof predicted};
    OK(strata_direct_predict(input.matrix, text, &predicted));
    strata_precond *precond = precond_from(input.matrix, text);
    const HostCsr csr = versions[1];
    OK(strata_precond_update(precond, renewed(input, csr)));

    const strata_direct_info info = factor_info(precond);
    HOLDS(info.entries == predicted.entries && info.flops == predicted.flops);
    if (symmetry <= HERMITIAN && info.kind != STRATA_PRECOND_LU) {
        HOLDS(info.inertia_is_sure && info.negative_eigenvalues == negative_diagonals(csr));
        HOLDS(info.negative_eigenvalues + info.positive_eigenvalues == n);
    }
    const double tolerance = is_narrowed ? 1e-4 : 5 * fixture.tolerance;
    const Application application = with_samples(
        (Application){.precond = precond, .op = random_op(), .rows = n, .tolerance = tolerance});
    ASSERT_CLOSE(host_product(csr, application.op, application.x[0]), application.b[0], n,
                 tolerance);
    check_random_block(&application);
}

typedef struct {
    HostCsr csr;
    HostCsr inverse;
    double condition;
} Regular;

/* Random values, often with no diagonal, so that the pivots have to be found. */
static Regular draw_regular(Symmetry symmetry)
{
    const double worst_condition = fixture.is_wide ? 1e5 : 1e3;
    for (;;) {
        const int32_t n = 1 + random_size(MOST_DENSE_ROWS);
        HostCsr csr = random_csr(n, n, 2 + random_size(20));
        csr = host_add(0, csr, 0, host_permute(identity(n), random_order(n), NULL));
        csr = one_in(2) ? with_diagonal_gaps(host_add(0, csr, 0, identity(n))) : csr;
        csr.values = random_vector(csr.nnz);
        csr = with_symmetry(csr, symmetry);
        const HostCsr inverse = inverse_of(csr);
        const double condition = row_sum_norm(csr) * row_sum_norm(inverse);
        if (inverse.rows > 0 && condition < worst_condition) {
            note("%d rows, %d entries, condition %.0f", n, csr.nnz, condition);
            return (Regular){csr, inverse, condition};
        }
    }
}

PROPERTY(any_regular_matrix_is_solved_as_by_dense_elimination, EVERYWHERE, 24)
{
    const Symmetry symmetry = (Symmetry)(HERMITIAN + seed % 3);
    const Regular a = draw_regular(symmetry);
    const int32_t n = a.csr.rows;
    strata_matrix *matrix = hand_over(a.csr).matrix;
    const double rtol = fixture.is_wide ? 1e-12 : 1e-5;
    const char *text =
        one_in(4) ? "precond=direct precond.augmented=true" : draw_text(symmetry, matrix, true);
    /* A b of x's size keeps the least attainable residual far under the target. */
    const Value *b =
        from_typed(to_typed(host_product(a.csr, STRATA_PLAIN, random_vector(n)), n), n);
    const Solution solution =
        solve(solver_from(matrix, text_of("rtol=%g %s", rtol, text)), b, NULL, n);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    HOLDS(true_residual(a.csr, b, solution.x) <= 1.2 * rtol);
    ASSERT_CLOSE(solution.x, host_product(a.inverse, STRATA_PLAIN, b), n,
                 2 * rtol * a.condition * sqrt(n));
}

PROPERTY(an_inertia_that_is_sure_is_right, EVERYWHERE, 24)
{
    const Regular a = draw_regular(HERMITIAN);
    const char *text = text_of("precond=ldl precond.ordering=%s", any_word("amd dissection"));
    strata_precond *precond = precond_from(hand_over(a.csr).matrix, text);
    const strata_pivot_report report = report_of(precond);
    const strata_direct_info info = factor_info(precond);
    /* No eigenvalue is so small, and the shift fills the diagonal. */
    const int32_t negative = negative_eigenvalues(a.csr, 0.4 / row_sum_norm(a.inverse));
    HOLDS(!info.inertia_is_sure || info.negative_eigenvalues == negative);
    HOLDS(info.negative_eigenvalues + info.positive_eigenvalues == a.csr.rows);
    HOLDS(!fixture.is_wide || info.inertia_is_sure == (report.replaced_pivots == 0));
}

PROPERTY(fronts_hold_all_the_fill_of_a_given_order, ONCE, 40)
{
    const HostCsr csr = mirror_lower(with_dominant_values(draw_nonempty_square(200, true), false));
    const int64_t n = csr.rows;
    strata_matrix *matrix = make_matrix(csr);
    const int32_t *order = one_in(2) ? random_order(csr.rows) : found_order(matrix, "amd");
    OK(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST, order));
    strata_direct_info info = {.size = sizeof info};
    OK(strata_direct_predict(matrix, "precond=cholesky", &info));
    HOLDS(info.entries >= cholesky_entries(host_permute(csr, order, order)));
    HOLDS(info.entries <= n * (n + 1) / 2);
}
