/* Jacobi and the incomplete factorizations, with their options in any combination. */
#include "property/applications.h"
#include "support/variants.h"

#include <math.h>

enum { MOST_ROWS = 3000, MOST_FILLED_ROWS = 130 };

static Variant draw_variant(int seed)
{
    static const strata_precond_kind kinds[] = {STRATA_PRECOND_ILU, STRATA_PRECOND_IC,
                                                STRATA_PRECOND_DILU, STRATA_PRECOND_JACOBI};
    const strata_precond_kind kind = kinds[seed % 7 % COUNT_OF(kinds)];
    strata_precond_options options = {.transposed_use = one_in(2)};
    options.block_width = random_block_width();
    options.insert_diagonal = one_in(4);
    options.absolute_shift = options.insert_diagonal ? 1.25 : ANY_OF(0, 0, 0.25);
    options.relative_shift = ANY_OF(0, 0, 0.5);
    if (kind != STRATA_PRECOND_JACOBI) {
        options.store_f32 = one_in(3);
        options.sweeps = one_in(3) ? 1 + random_below(4) : 0;
        options.grow_shift = one_in(4);
    }
    if (kind == STRATA_PRECOND_DILU) {
        options.relaxation = ANY_OF(0, 0.25, 0.5);
    } else if (kind != STRATA_PRECOND_JACOBI && one_in(3)) {
        options.fill = 1 + random_size(5);
    }
    note("%s, fill %d, sweeps %d, f32 %d, shifts %g %g, relaxed %g", strata_precond_kind_name(kind),
         (int)options.fill, (int)options.sweeps, options.store_f32, options.absolute_shift,
         options.relative_shift, options.relaxation);
    return (Variant){kind, options};
}

static HostCsr draw_pattern(Variant variant)
{
    const HostCsr pattern =
        draw_square(variant.options.fill > 0 ? MOST_FILLED_ROWS : MOST_ROWS, false);
    return variant.options.insert_diagonal ? with_diagonal_gaps(pattern) : pattern;
}

/* A shift would weaken a negative diagonal, and so would relaxation. */
static HostCsr with_values_for(Variant variant, HostCsr pattern)
{
    return with_dominant_values(pattern, variant.kind != STRATA_PRECOND_IC &&
                                             variant.options.absolute_shift == 0 &&
                                             variant.options.relaxation == 0);
}

/* The matrix that is factored, with the whole diagonal. */
static HostCsr target_of(Variant variant, HostCsr csr)
{
    const HostCsr shifts = host_add(variant.options.relative_shift, diagonals(csr, 0, 0),
                                    variant.options.absolute_shift, identity(csr.rows));
    return host_add(1, variant.kind == STRATA_PRECOND_IC ? mirror_lower(csr) : csr, 1, shifts);
}

/* The target with a stored zero for each entry of fill. */
static HostCsr with_fill(HostCsr target, int64_t fill)
{
    if (fill == 0) {
        return target;
    }
    const int32_t n = target.rows;
    double (*levels)[MOST_FILLED_ROWS] = host_bytes(sizeof *levels * MOST_FILLED_ROWS);
    HostCsr wider = empty_csr(n, n, (int64_t)n * n);
    for (int32_t i = 0; i < n; end_row(&wider, i++)) {
        for (int32_t j = 0; j < n; j++) {
            levels[i][j] = place_of(target, i, j) >= 0 ? 0 : INFINITY;
            for (int32_t m = 0; m < i && m < j; m++) {
                const double through = levels[i][m] + levels[m][j] + 1;
                levels[i][j] = through < levels[i][j] ? through : levels[i][j];
            }
            if (levels[i][j] <= (double)fill) {
                append_entry(&wider, j, value_at(target, i, j));
            }
        }
    }
    return wider;
}

/* M = a b. */
static Factors whole_factors(strata_precond_kind kind, strata_matrix *const parts[2])
{
    const HostCsr lower = read_back(parts[STRATA_LOWER]);
    if (kind == STRATA_PRECOND_IC) {
        return (Factors){lower, host_op(last_op(), lower)};
    }
    return (Factors){host_add(1, lower, 1, identity(lower.rows)), read_back(parts[STRATA_UPPER])};
}

static Value element_of(Factors m, int32_t row, int32_t column)
{
    Value sum = 0;
    for (int32_t e = m.a.offsets[row]; e < m.a.offsets[row + 1] && m.a.columns[e] <= column; e++) {
        sum += m.a.values[e] * value_at(m.b, m.a.columns[e], column);
    }
    return sum;
}

/* What the factors say that the target's entry is. DILU keeps the entries off the diagonal as they
 * are, and its pivots bring a blend of M's diagonal and row sums to A's. */
static Value *implied_values(Variant variant, Factors m, HostCsr target)
{
    const Value *ones = filled(1, target.rows);
    const Value *m_sums = times_m(m, STRATA_PLAIN, ones);
    const Value *a_sums = host_product(target, STRATA_PLAIN, ones);
    const double relaxation = variant.options.relaxation;
    const Triplet *entries = triplets_of(target, 0);
    Value *values = HOST_ARRAY(Value, target.nnz);
    for (int32_t e = 0; e < target.nnz; e++) {
        const int32_t i = entries[e].row;
        const int32_t j = entries[e].column;
        if (i == j) {
            values[e] = (1 - relaxation) * element_of(m, i, i) +
                        relaxation * (m_sums[i] - a_sums[i] + entries[e].value);
        } else if (variant.kind == STRATA_PRECOND_DILU) {
            values[e] = i < j ? value_at(m.b, i, j) : value_at(m.a, i, j) * value_at(m.b, j, j);
        } else {
            values[e] = element_of(m, i, j);
        }
    }
    return values;
}

/* A long row's pivot takes thousands of updates, each of which is rounded. */
static double factor_tolerance(void)
{
    return 4 * fixture.tolerance;
}

/* The factors have the target's pattern, and give its values, except where a pivot was replaced. */
static void check_factors(Variant variant, Factors m, HostCsr target, int64_t replaced)
{
    expect_matrix(host_add(0, m.a, 0, m.b), scaled_csr(target, 0), 0, __FILE__, __LINE__);
    Value *implied = implied_values(variant, m, target);
    const double threshold = variant.options.pivot_threshold;
    int64_t at_threshold = 0;
    int64_t changed = 0;
    for (int32_t row = 0; row < target.rows; row++) {
        const double pivot = cabs(value_at(m.a, row, row) * value_at(m.b, row, row));
        const int32_t e = place_of(target, row, row);
        HOLDS(pivot >= threshold - factor_tolerance());
        if (pivot <= threshold + factor_tolerance()) {
            at_threshold++;
            changed += cabs(implied[e] - target.values[e]) > 4 * factor_tolerance();
            implied[e] = target.values[e];
        }
    }
    HOLDS(changed <= replaced && replaced <= at_threshold);
    ASSERT_CLOSE(implied, target.values, target.nnz, factor_tolerance());
}

PROPERTY(factors_multiply_to_the_matrix_on_their_pattern, EVERYWHERE, 60)
{
    Variant variant = draw_variant(seed % 3);
    variant.options.pivot_threshold = ANY_OF(0, 0, 1.5);
    const HostCsr pattern = draw_pattern(variant);
    const Input input = hand_over(with_values_for(variant, pattern));
    strata_precond *precond = make_precond_with(input.matrix, variant.kind, variant.options);
    const int sides = variant.kind == STRATA_PRECOND_IC ? 1 : 2;
    strata_matrix *parts[2] = {make_factor(precond, STRATA_LOWER),
                               sides == 2 ? make_factor(precond, STRATA_UPPER) : NULL};

    const HostCsr csr = with_values_for(variant, pattern);
    if (one_in(3)) {
        variant.options.relative_shift = 0.125;
        OK(strata_precond_set_shift(precond, variant.options.absolute_shift, 0.125));
    }
    OK(strata_precond_update(precond, renewed(input, csr)));
    for (int side = 0; side < sides; side++) {
        OK(strata_matrix_refresh_factor(parts[side], precond));
    }
    const HostCsr target = with_fill(target_of(variant, csr), variant.options.fill);
    const strata_pivot_report report = report_of(precond);
    check_factors(variant, whole_factors(variant.kind, parts), target, report.replaced_pivots);
    HOLDS(report.factor_nnz == target.nnz);
    HOLDS(report.inserted_diagonals == csr.rows - diagonals(csr, 0, 0).nnz);
    HOLDS(report.relative_shift == variant.options.relative_shift);

    const strata_matrix *with_pivots = parts[sides - 1];
    ASSERT_MATRIX(MADE(strata_matrix_drop, with_pivots, 100),
                  diagonals(read_back(with_pivots), 0, 0), 0);
}

static void check_application(Variant variant, strata_precond *precond, HostCsr csr)
{
    const double tolerance = variant_tolerance(variant);
    const Application application = with_samples((Application){
        .precond = precond, .op = random_op(), .rows = csr.rows, .tolerance = tolerance});
    const HostCsr target = target_of(variant, csr);
    const Value *wanted[1][OPS];
    variant_results(variant, target, application.b, 1, wanted);
    ASSERT_CLOSE(application.x[0], wanted[0][application.op], csr.rows, tolerance);

    if (variant.options.sweeps == 0) {
        Factors m = {identity(csr.rows), diagonals(target, 0, 0)};
        if (variant.kind != STRATA_PRECOND_JACOBI) {
            const strata_triangle last =
                variant.kind == STRATA_PRECOND_IC ? STRATA_LOWER : STRATA_UPPER;
            m = whole_factors(variant.kind, (strata_matrix *[]){make_factor(precond, STRATA_LOWER),
                                                                make_factor(precond, last)});
        }
        ASSERT_CLOSE(times_m(m, application.op, application.x[1]), application.b[1], csr.rows,
                     tolerance);
    }
    check_random_block(&application);
}

PROPERTY(applying_undoes_the_factors, EVERYWHERE, 56)
{
    const Variant variant = draw_variant(seed);
    const HostCsr pattern = draw_pattern(variant);
    const HostCsr csr = with_values_for(variant, pattern);
    const Input input = hand_over(csr);
    strata_precond *precond = make_precond_with(input.matrix, variant.kind, variant.options);
    const HostCsr changed = with_values_for(variant, pattern);
    const strata_matrix *matrix = renewed(input, changed);
    check_application(variant, precond, csr);
    OK(strata_precond_enqueue_update(precond, matrix));
    check_application(variant, precond, changed);
}

PROPERTY(jacobi_raises_small_pivots_to_the_threshold, EVERYWHERE, 10)
{
    const HostCsr csr = with_diagonal_gaps(with_integers(draw_square(MOST_ROWS, false)));
    const double threshold = ANY_OF(0.5, 2, 4);
    strata_precond *precond = make_precond_with(
        hand_over(csr).matrix, STRATA_PRECOND_JACOBI,
        (strata_precond_options){.pivot_threshold = threshold, .insert_diagonal = 1});
    const Value *b = random_vector(csr.rows);
    Value *wanted = HOST_ARRAY(Value, csr.rows);
    const strata_op op = random_op();
    int64_t replaced = 0;
    for (int32_t row = 0; row < csr.rows; row++) {
        const Value diagonal = value_at(csr, row, row);
        const Value phase = diagonal != 0 ? diagonal / cabs(diagonal) : 1;
        replaced += cabs(diagonal) < threshold;
        wanted[row] = b[row] / under_op(op, phase * fmax(cabs(diagonal), threshold));
    }
    ASSERT_CLOSE(precond_result(precond, op, b, csr.rows), wanted, csr.rows, fixture.tolerance);
    HOLDS(report_of(precond).replaced_pivots == replaced);
}

PROPERTY(the_first_bad_pivot_is_named_and_outlived, EVERYWHERE, 21)
{
    Variant variant = draw_variant(seed);
    variant.options.fill = 0;
    const HostCsr csr = with_values_for(variant, draw_nonempty_square(MOST_ROWS, false));
    const HostCsr spoiled = scaled_csr(csr, 1);
    const int32_t first = spoil_diagonal(spoiled, variant.kind == STRATA_PRECOND_IC ? -9 : NAN);
    const Input input = hand_over(spoiled);
    strata_precond *precond = analyze_precond(input.matrix, variant.kind, variant.options);
    FAILS(strata_precond_update(precond, input.matrix), STRATA_ERROR_PIVOT, NULL);
    HOLDS(strata_error_row() == first);
    check_all_nan(precond_result(precond, random_op(), filled(1, csr.rows), csr.rows), csr.rows);
    OK(strata_precond_update(precond, renewed(input, csr)));
    check_application(variant, precond, csr);
}

PROPERTY(a_grown_shift_is_the_first_that_works, EVERYWHERE, 10)
{
    const HostCsr dominant = with_dominant_values(draw_square(500, true), false);
    const HostCsr csr = host_add(1, dominant, -ANY_OF(0.5, 0.875), diagonals(dominant, 0, 0));
    const strata_matrix *matrix = hand_over(csr).matrix;
    strata_precond *grown =
        make_precond_with(matrix, STRATA_PRECOND_IC, (strata_precond_options){.grow_shift = 1});
    const double shift = report_of(grown).relative_shift;
    note("shift %g", shift);
    strata_precond *given = make_precond_with(matrix, STRATA_PRECOND_IC,
                                              (strata_precond_options){.relative_shift = shift});
    ASSERT_MATRIX(make_factor(grown, STRATA_LOWER), read_back(make_factor(given, STRATA_LOWER)), 0);
    if (shift > 0) {
        OK(strata_precond_set_shift(given, 0, shift > 0.004 ? shift / 2 : 0));
        FAILS(strata_precond_update(given, matrix), STRATA_ERROR_PIVOT, NULL);
    }
}

PROPERTY(the_fill_limit_is_exact, EVERYWHERE, 10)
{
    const Variant variant = {one_in(2) ? STRATA_PRECOND_ILU : STRATA_PRECOND_IC, {0}};
    const HostCsr csr = with_dominant_values(draw_square(MOST_FILLED_ROWS, false), false);
    const strata_matrix *matrix = hand_over(csr).matrix;
    const HostCsr target = target_of(variant, csr);
    strata_precond_options options = {.size = sizeof options, .fill = 1 + random_below(3)};
    options.fill_limit = with_fill(target, options.fill).nnz;
    HOLDS(report_of(make_precond_with(matrix, variant.kind, options)).factor_nnz ==
          options.fill_limit);
    if (options.fill_limit-- > target.nnz) {
        strata_precond *refused = NULL;
        FAILS(strata_precond_analyze(matrix, variant.kind, &options, &refused),
              STRATA_ERROR_OVERFLOW, "fill_limit");
    }
}
