/* Permutations: orders, matchings, and the factorizations that use them. */
#include "property/applications.h"
#include "property/texts.h"
#include "support/orders.h"

#include <math.h>

enum { MOST_ROWS = 1000 };

PROPERTY(a_given_order_factors_the_permuted_matrix, EVERYWHERE, 16)
{
    const bool is_ic = one_in(3);
    const HostCsr csr = with_dominant_values(draw_nonempty_square(MOST_ROWS / 4, is_ic), !is_ic);
    const int32_t n = csr.rows;
    const int32_t *order = random_order(n);
    const Input input = hand_over(with_dominant_values(csr, !is_ic));
    const Form form = random_form();
    OK(strata_matrix_set_order(input.matrix, form.index, form.base, form.memory,
                               placed_indices(form, order, n)));
    const char *text = text_of("precond=%s precond.fill=%d", is_ic ? "ic" : "ilu", random_below(2));
    note("%s", text);
    strata_precond *precond =
        precond_from(input.matrix, text_of("%s precond.ordering=given", text));
    OK(strata_precond_update(precond, renewed(input, csr)));
    const Application application = with_samples((Application){
        .precond = precond, .op = random_op(), .rows = n, .tolerance = 5 * fixture.tolerance});

    const HostCsr whole = is_ic ? mirror_lower(csr) : csr;
    strata_precond *natural = precond_from(make_matrix(host_permute(whole, order, order)), text);
    ASSERT_CLOSE(gathered(application.x[0], order, n),
                 precond_result(natural, application.op, gathered(application.b[0], order, n), n),
                 n, application.tolerance);
    check_random_block(&application);
}

/* Values of many magnitudes, on a pattern that holds a permutation. */
static HostCsr draw_matchable(void)
{
    HostCsr csr = draw_nonempty_square(MOST_ROWS, false);
    const int32_t spread = (int32_t)ANY_OF(1, 2, 8);
    const bool has_ties = one_in(3);
    csr.values = HOST_ARRAY(Value, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        const Value value = has_ties ? 1 : turned(random_between(1, 2), 3);
        csr.values[e] = value * ldexp(ANY_OF(1, -1), random_below(spread));
    }
    return host_permute(csr, random_order(csr.rows), NULL);
}

PROPERTY(the_largest_product_is_found_in_any_order, EVERYWHERE, 20)
{
    const HostCsr csr = draw_matchable();
    const int32_t *rows = random_order(csr.rows);
    const HostCsr moved = host_op(random_op(), host_permute(csr, rows, random_order(csr.rows)));
    const double logarithm = check_matching(hand_over(csr).matrix);
    HOLDS(fabs(check_matching(make_matrix(moved)) - logarithm) <= 1e-9 * csr.rows);
}

/* ILU commutes with scaling, and the matching has to find the dominant diagonal again. */
PROPERTY(a_matching_undoes_a_shuffle_and_a_scaling, EVERYWHERE, 16)
{
    const HostCsr csr = with_dominant_values(draw_nonempty_square(MOST_ROWS, false), true);
    const int32_t n = csr.rows;
    const HostCsr scales = identity(n);
    for (int32_t row = 0; row < n; row++) {
        scales.values[row] = ldexp(1, random_below(21) - 10);
    }
    const HostCsr mixer = host_permute(scales, random_order(n), NULL);
    strata_precond *matched = precond_from(hand_over(host_multiply(1, mixer, csr)).matrix,
                                           "precond=ilu precond.matching=product");
    const Value *b = random_vector(n);
    ASSERT_CLOSE(precond_result(matched, STRATA_PLAIN, host_product(mixer, STRATA_PLAIN, b), n),
                 precond_result(precond_from(make_matrix(csr), "precond=ilu"), STRATA_PLAIN, b, n),
                 n, 5 * fixture.tolerance);
}

PROPERTY(an_order_depends_on_the_undirected_graph_alone, F64_ONLY, 16)
{
    const OrderMethod method = order_method(seed % ORDER_METHODS);
    const HostCsr csr = draw_nonempty_square(MOST_ROWS, false);
    const HostCsr other = with_diagonal_gaps(host_op(STRATA_TRANSPOSED, csr));
    const HostCsr both = host_add(1, csr, 1, other);
    const int32_t *order = found_order(hand_over(csr).matrix, method.name);
    const size_t bytes = sizeof *order * (size_t)csr.rows;
    ASSERT_SAME_BYTES(found_order(make_matrix(one_in(2) ? other : both), method.name), order,
                      bytes);
}

/* The first `count` rows of the permuted identity. */
static HostCsr picker(const int32_t *order, int32_t count, int32_t n)
{
    HostCsr csr = host_permute(identity(n), order, NULL);
    csr.rows = count;
    csr.nnz = count;
    return csr;
}

PROPERTY(a_submatrix_is_a_product_with_selections, EVERYWHERE, 16)
{
    const HostCsr csr = draw_any_matrix();
    const int32_t *rows = random_order(csr.rows);
    const int32_t *columns = random_order(csr.cols);
    const int32_t row_count = random_below(csr.rows + 1);
    const int32_t column_count = random_below(csr.cols + 1);
    const Input input = hand_over(with_exact_values(csr));
    const Form form = random_form();
    strata_matrix *c = MADE(strata_matrix_submatrix, input.matrix, form.index, form.base,
                            form.memory, row_count, placed_indices(form, rows, row_count),
                            column_count, placed_indices(form, columns, column_count));
    OK(strata_matrix_refresh(c, renewed(input, csr)));
    const HostCsr kept_rows = host_multiply(1, picker(rows, row_count, csr.rows), csr);
    const HostCsr kept_columns =
        host_op(STRATA_TRANSPOSED, picker(columns, column_count, csr.cols));
    ASSERT_MATRIX(c, host_multiply(1, kept_rows, kept_columns), 0);
}
