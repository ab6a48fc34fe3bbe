/* Level schedules and triangular solves. */
#include "property/applications.h"
#include "support/comparisons.h"
#include "support/orders.h"

#include <math.h>

enum { MOST_ROWS = 6000 };

static strata_triangle random_side(void)
{
    const strata_triangle side = one_in(2) ? STRATA_LOWER : STRATA_UPPER;
    note("%s", side == STRATA_LOWER ? "lower" : "upper");
    return side;
}

static HostCsr strict_triangle(HostCsr csr, strata_triangle side)
{
    return side == STRATA_LOWER ? diagonals(csr, INT32_MIN, -1) : diagonals(csr, 1, INT32_MAX);
}

PROPERTY(levels_are_as_defined, EVERYWHERE, 40)
{
    const HostCsr csr = with_diagonal_gaps(draw_square(MOST_ROWS, false));
    compare_levels((Structure){case_text(), seed, csr});
}

/* Among random dependencies many have the highest level, so one that is overlooked would not show.
 * Here odd rows have level 0 and even ones level 1, and long row k names an even one in place k. */
PROPERTY(any_one_dependency_can_decide_a_level, EVERYWHERE, 6)
{
    const int32_t length = 1 + (seed % 2 == 0 ? 128 + random_size(200) : random_size(128));
    const int32_t first_long = 2 * length + 1 + random_size(2000);
    const int32_t n = first_long + length;
    HostCsr lower = empty_csr(n, n, (int64_t)length * length + n);
    int32_t *backwards = HOST_ARRAY(int32_t, n);
    for (int32_t row = 0; row < n; end_row(&lower, row++)) {
        backwards[row] = n - 1 - row;
        for (int32_t k = 0; row >= first_long && k < length; k++) {
            append_entry(&lower, 2 * k + 1 + (k == row - first_long), 1);
        }
        if (row > 0 && row < first_long && row % 2 == 0) {
            append_entry(&lower, 0, 1);
        }
    }
    note("%d rows of %d after %d", length, length, first_long);
    compare_levels((Structure){case_text(), seed,
                               host_add(1, lower, 1, host_permute(lower, backwards, backwards))});
}

/* T x = b, for the x that the sweep gives. */
static void check_sweep(strata_sweep *sweep, HostCsr csr, strata_triangle side, bool unit)
{
    const HostCsr t = host_add(1, strict_triangle(csr, side), 1,
                               unit ? identity(csr.rows) : diagonals(csr, 0, 0));
    const Application application = with_samples((Application){
        .sweep = sweep, .op = random_op(), .rows = csr.rows, .tolerance = fixture.tolerance});
    ASSERT_CLOSE(host_product(t, application.op, application.x[0]), application.b[0], csr.rows,
                 fixture.tolerance);
    check_random_block(&application);
}

PROPERTY(a_sweep_undoes_its_triangle, EVERYWHERE, 60)
{
    strata_sweep_options options = {.unit_diagonal = one_in(3)};
    options.transposed_use = one_in(2);
    options.block_width = random_block_width();
    note("unit %d", options.unit_diagonal);
    const HostCsr square = draw_square(MOST_ROWS, false);
    const HostCsr pattern = options.unit_diagonal ? with_diagonal_gaps(square) : square;
    const HostCsr csr = with_dominant_values(pattern, true);
    const strata_triangle side = random_side();
    const Input input = hand_over(csr);
    strata_sweep *sweep = make_sweep(input.matrix, side, options);

    const HostCsr changed = with_dominant_values(pattern, true);
    const strata_matrix *matrix = renewed(input, changed);
    check_sweep(sweep, csr, side, options.unit_diagonal);
    OK(strata_sweep_update(sweep, matrix));
    check_sweep(sweep, changed, side, options.unit_diagonal);
}

PROPERTY(a_nan_reaches_just_the_rows_that_depend_on_it, EVERYWHERE, 20)
{
    const HostCsr csr = with_dominant_values(draw_nonempty_square(MOST_ROWS, false), true);
    const int32_t n = csr.rows;
    const strata_triangle side = random_side();
    const HostCsr t = strict_triangle(csr, side);
    Value *b = random_vector(n);
    b[random_below(n)] = NAN;
    const Value *x = sweep_result(make_sweep(make_matrix(csr), side, (strata_sweep_options){0}),
                                  STRATA_PLAIN, b, n);
    const Value *from_others = host_product(t, STRATA_PLAIN, x);
    for (int32_t row = 0; row < n; row++) {
        HOLDS(!is_nan(x[row]) == !is_nan(b[row] + from_others[row]));
    }
}

PROPERTY(a_zero_on_the_diagonal_is_named_and_outlived, EVERYWHERE, 15)
{
    const HostCsr csr = with_dominant_values(draw_nonempty_square(MOST_ROWS, false), true);
    const strata_triangle side = random_side();
    const Input input = hand_over(csr);
    strata_sweep *sweep = make_sweep(input.matrix, side, (strata_sweep_options){0});
    const HostCsr spoiled = scaled_csr(csr, 1);
    const int32_t first = spoil_diagonal(spoiled, 0);
    OK(strata_sweep_enqueue_update(sweep, renewed(input, spoiled)));
    FAILS(strata_sweep_check(sweep), STRATA_ERROR_PIVOT, NULL);
    HOLDS(strata_error_row() == first);
    check_all_nan(sweep_result(sweep, random_op(), filled(1, csr.rows), csr.rows), csr.rows);
    OK(strata_sweep_update(sweep, renewed(input, csr)));
    check_sweep(sweep, csr, side, false);
}
