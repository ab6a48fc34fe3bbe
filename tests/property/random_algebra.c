/* Sums, and the matrices that come from one matrix, against their definitions. */
#include "property/systems.h"
#include "support/orders.h"

#include <math.h>

/* With the same pattern, a part of it, or one of its own. */
static HostCsr draw_partner(HostCsr csr)
{
    if (one_in(2)) {
        return draw_rows(csr.rows, csr.cols);
    }
    const double share = ANY_OF(1, 0.9, 0.3);
    bool *kept = HOST_ARRAY(bool, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        kept[e] = random_unit() < share;
    }
    return with_exact_values(selection(csr, kept));
}

static void check_map(Form form, const void *map, Listing listing, strata_op op, HostCsr sum)
{
    const int32_t *places = get_indices(form, map, listing.count);
    const int32_t *rows = op == STRATA_PLAIN ? listing.rows : listing.columns;
    const int32_t *columns = op == STRATA_PLAIN ? listing.columns : listing.rows;
    for (int32_t k = 0; k < listing.count; k++) {
        HOLDS(places[k] == place_of(sum, rows[k], columns[k]));
    }
}

PROPERTY(a_sum_and_its_maps_are_as_defined, EVERYWHERE, 50)
{
    const HostCsr a = draw_any_matrix();
    const HostCsr b = draw_partner(a);
    const strata_op op_a = random_op();
    const strata_op op_b = random_op();
    const Value alpha = exact_factor();
    const Value beta = exact_factor();
    const bool is_real = cimag(alpha) == 0 && cimag(beta) == 0;
    const bool pattern_first = one_in(4) || !is_real;
    note("ops %d %d, factors %g%+gi %g%+gi%s", op_a, op_b, creal(alpha), cimag(alpha), creal(beta),
         cimag(beta), pattern_first ? ", pattern" : "");
    const HostCsr given_a = host_op(op_a, a);
    const Input left = hand_over(given_a);
    const Input right = hand_over(host_op(op_b, b));
    strata_matrix *c = pattern_first
                           ? MADE(strata_matrix_add_pattern, op_a, left.matrix, op_b, right.matrix)
                           : MADE(strata_matrix_add, creal(alpha), op_a, left.matrix, creal(beta),
                                  op_b, right.matrix);
    const HostCsr wanted = host_add(alpha, a, beta, b);
    ASSERT_MATRIX(c, scaled_csr(wanted, !pattern_first), 0);
    OK(strata_matrix_add_update_complex(c, &alpha, left.matrix, &beta, right.matrix));
    ASSERT_MATRIX(c, wanted, 0);

    const Form form = random_form();
    void *map_a = room_for_indices(form, left.listing.count);
    void *map_b = room_for_indices(form, right.listing.count);
    OK(strata_matrix_add_maps(c, left.matrix, right.matrix, form.index, form.base, form.memory,
                              map_a, map_b));
    check_map(form, map_a, left.listing, op_a, wanted);
    check_map(form, map_b, right.listing, op_b, wanted);

    OK(strata_matrix_add_update(c, 3, renewed(left, scaled_csr(given_a, -2)), 0.5, right.matrix));
    ASSERT_MATRIX(c, host_add(-6, a, 0.5, b), 0);
}

/* C keeps its values when A's change, and takes them at its own update. */
static void check_refresh(strata_matrix *c, HostCsr wanted, Input input, HostCsr a)
{
    const strata_matrix *changed = renewed(input, scaled_csr(a, -3));
    ASSERT_MATRIX(c, wanted, 0);
    OK(strata_matrix_refresh(c, changed));
    ASSERT_MATRIX(c, scaled_csr(wanted, -3), 0);
}

PROPERTY(transposing_twice_changes_nothing, EVERYWHERE, 30)
{
    const HostCsr a = one_in(4) ? with_exact_values(draw_square(3000, true)) : draw_any_matrix();
    const Input input = hand_over(a);
    const strata_op op = seed % 2 == 0 ? STRATA_TRANSPOSED : STRATA_CONJUGATE_TRANSPOSED;
    strata_status (*transpose)(const strata_matrix *, strata_matrix **) =
        op == STRATA_TRANSPOSED ? strata_matrix_transpose : strata_matrix_conjugate_transpose;
    strata_matrix *c = MADE(transpose, input.matrix);
    ASSERT_MATRIX(MADE(transpose, c), a, 0);
    check_refresh(c, host_op(op, a), input, a);
}

PROPERTY(a_permutation_is_as_defined, EVERYWHERE, 25)
{
    const int32_t n = random_size(9000);
    const HostCsr a = draw_rows(n, n);
    const Input input = hand_over(a);
    const int32_t *order = random_order(n);
    const Form form = random_form();
    strata_matrix *c = MADE(strata_matrix_permute, input.matrix, form.index, form.base, form.memory,
                            placed_indices(form, order, n));
    check_refresh(c, host_permute(a, order, order), input, a);
}

PROPERTY(two_triangles_make_the_whole, EVERYWHERE, 30)
{
    const HostCsr a = draw_any_matrix();
    const Input input = hand_over(a);
    const bool is_strict = one_in(2);
    strata_matrix *lower = MADE(strata_matrix_triangle, input.matrix, STRATA_LOWER, !is_strict);
    strata_matrix *upper = MADE(strata_matrix_triangle, input.matrix, STRATA_UPPER, is_strict);
    ASSERT_MATRIX(sum_of(lower, upper), a, 0);
    if (one_in(2)) {
        check_refresh(lower, diagonals(a, INT32_MIN, -is_strict), input, a);
    } else {
        check_refresh(upper, diagonals(a, !is_strict, INT32_MAX), input, a);
    }
}

PROPERTY(scaling_multiplies_by_diagonal_matrices, EVERYWHERE, 20)
{
    HostCsr a = draw_any_matrix();
    const Input input = hand_over(a);
    strata_matrix *c = NULL;
    for (int pass = 0; pass < 2; pass++) {
        const HostCsr left = one_in(4) ? identity(0) : with_integers(identity(a.rows));
        const HostCsr right = one_in(4) ? identity(0) : with_integers(identity(a.cols));
        const void *of_rows = left.rows > 0 ? to_device(left.values, a.rows) : NULL;
        const void *of_columns = right.rows > 0 ? to_device(right.values, a.cols) : NULL;
        if (pass == 0) {
            c = MADE(strata_matrix_scale, input.matrix, of_rows, of_columns);
        } else {
            a = with_exact_values(a);
            OK(strata_matrix_scale_update(c, renewed(input, a), of_rows, of_columns));
        }
        const HostCsr half = of_rows != NULL ? host_multiply(1, left, a) : a;
        ASSERT_MATRIX(c, of_columns != NULL ? host_multiply(1, half, right) : half, 0);
    }
}

PROPERTY(dropping_keeps_all_that_is_not_below_the_tolerance, EVERYWHERE, 30)
{
    const HostCsr a = with_integers(draw_any_matrix());
    const double tolerance = ANY_OF(0, 0.5, 1, 3, 7, 8);
    note("tolerance %g", tolerance);
    bool *kept = HOST_ARRAY(bool, a.nnz);
    for (int32_t e = 0; e < a.nnz; e++) {
        a.values[e] = one_in(50) ? NAN : a.values[e];
        kept[e] = !(cabs(a.values[e]) < tolerance);
    }
    ASSERT_MATRIX(MADE(strata_matrix_drop, hand_over(a).matrix, tolerance), selection(a, kept), 0);
}
