/* Multigrid, the Chebyshev polynomial and the identity. */
#include "property/applications.h"
#include "support/multigrid.h"

#include <math.h>

enum { MOST_ROWS = 4000, INVERTED_ROWS = 128 };

static double tolerance_for(strata_precond_options options)
{
    return fmax(20 * fixture.tolerance, options.store_f32 ? 2e-5 : 0);
}

static Application application_of(strata_precond *precond, int32_t n, double tolerance)
{
    return with_samples((Application){.precond = precond, .rows = n, .tolerance = tolerance});
}

PROPERTY(no_preconditioner_changes_nothing, EVERYWHERE, 10)
{
    const HostCsr csr = with_diagonal_gaps(draw_square(MOST_ROWS, false));
    const Application application = application_of(
        make_precond(hand_over(csr).matrix, STRATA_PRECOND_NONE), csr.rows, fixture.tolerance);
    ASSERT_CLOSE(application.x[0], application.b[0], csr.rows, 0);
    check_random_block(&application);
}

/* W, as docs/internals/multigrid.md defines it. */
static Value *row_weights(HostCsr csr)
{
    const Value *diagonal = diagonals(csr, 0, 0).values;
    Value *weights = HOST_ARRAY(Value, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        double sum = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            sum += cabs(csr.values[e]) * sqrt(cabs(diagonal[row] / diagonal[csr.columns[e]]));
        }
        weights[row] = conj(diagonal[row]) / cabs(diagonal[row]) / sum;
    }
    return weights;
}

/* T(k, (centre - W A) / radius) x / T(k, centre / radius), with Chebyshev's polynomials T. */
static Value *damped(HostCsr csr, int64_t k, const Value *x)
{
    const double lowest = 0.5 / (double)(k * k);
    const double centre = (1 + lowest) / 2;
    const double radius = (1 - lowest) / 2;
    const Value *weights = row_weights(csr);
    const Value *previous = filled(0, csr.rows);
    for (int64_t step = 0; step < k; step++) {
        Value *next = host_product(csr, STRATA_PLAIN, x);
        for (int32_t i = 0; i < csr.rows; i++) {
            next[i] =
                (step > 0 ? 2 : 1) * (centre * x[i] - weights[i] * next[i]) / radius - previous[i];
        }
        previous = x;
        x = next;
    }
    return scaled(x, 1 / cosh((double)k * acosh(centre / radius)), csr.rows);
}

PROPERTY(the_polynomial_leaves_chebyshevs_error, EVERYWHERE, 25)
{
    const HostCsr pattern = draw_square(MOST_ROWS, true);
    strata_precond_options options = {.degree = random_size(8)};
    options.store_f32 = one_in(3);
    note("degree %d, f32 %d", (int)options.degree, options.store_f32);
    const Input input = hand_over(with_dominant_values(pattern, true));
    strata_precond *precond = make_precond_with(input.matrix, STRATA_PRECOND_CHEBYSHEV, options);
    const HostCsr csr =
        scaled_csr(mirror_lower(with_dominant_values(pattern, false)), ANY_OF(1, -4));
    OK(strata_precond_update(precond, renewed(input, csr)));

    const int32_t n = csr.rows;
    const Value *solution = random_vector(n);
    Value *found =
        precond_result(precond, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, solution), n);
    const Value *error = damped(csr, (options.degree > 0 ? options.degree : 3) + 1, solution);
    for (int32_t i = 0; i < n; i++) {
        found[i] += error[i];
    }
    ASSERT_CLOSE(found, solution, n, tolerance_for(options));
    const Application application = application_of(precond, n, tolerance_for(options));
    check_random_block(&application);
}

static strata_precond_options draw_multigrid_options(int32_t n)
{
    const int32_t unknowns = 1 + random_below(3);
    const strata_precond_options options = {.unknowns_per_node = n % unknowns == 0 ? unknowns : 0,
                                            .store_f32 = one_in(3)};
    note("unknowns %d, f32 %d", (int)options.unknowns_per_node, options.store_f32);
    return options;
}

PROPERTY(a_small_matrix_is_inverted, EVERYWHERE, 20)
{
    const HostCsr csr = with_dominant_values(draw_square(INVERTED_ROWS, false), true);
    const strata_precond_options options = draw_multigrid_options(csr.rows);
    strata_precond *precond = make_precond_with(hand_over(csr).matrix, STRATA_PRECOND_AMG, options);
    const Value *b = random_vector(csr.rows);
    ASSERT_CLOSE(
        host_product(csr, STRATA_PLAIN, precond_result(precond, STRATA_PLAIN, b, csr.rows)), b,
        csr.rows, tolerance_for(options));
}

PROPERTY(a_cycle_is_linear_definite_and_reduces_the_error, EVERYWHERE, 25)
{
    const HostCsr csr = with_diffusion_values(draw_nonempty_square(MOST_ROWS, true), true, 0.05);
    const int32_t n = csr.rows;
    const strata_precond_options options = draw_multigrid_options(n);
    const Input input = hand_over(csr);
    strata_precond *precond = make_precond_with(input.matrix, STRATA_PRECOND_AMG, options);
    if (!options.store_f32) {
        check_definite(precond, n);
    }
    Value *error = random_vector(n);
    const Value *b = host_product(csr, STRATA_PLAIN, error);
    const double energy = creal(inner_product(error, b, n));
    const Value *x = precond_result(precond, STRATA_PLAIN, b, n);
    for (int32_t i = 0; i < n; i++) {
        error[i] -= x[i];
    }
    HOLDS(creal(inner_product(error, host_product(csr, STRATA_PLAIN, error), n)) < energy);

    OK(strata_precond_update(precond, renewed(input, scaled_csr(csr, -4))));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, n), scaled(x, -0.25, n), n,
                 tolerance_for(options));
    const Application application = application_of(precond, n, tolerance_for(options));
    check_random_block(&application);
}

/* In f32, rounding could turn a coupling from weak to strong. */
PROPERTY(a_cycle_is_the_cpu_back_ends, WIDE_ONLY, 30)
{
    const bool symmetric = !one_in(3);
    const HostCsr pattern = draw_square(MOST_ROWS, symmetric);
    const HostCsr csr = with_diffusion_values(pattern, symmetric, 0.05);
    const HostCsr changed = with_diffusion_values(pattern, symmetric, 0.1);
    const strata_precond_options options = draw_multigrid_options(csr.rows);
    const Value *b = random_vector(csr.rows);
    strata_multigrid_info levels[2];
    const Value *x[2];
    for (int k = 0; k < 2; k++) {
        const Input input = hand_over(csr);
        strata_precond *precond = make_precond_with(input.matrix, STRATA_PRECOND_AMG, options);
        OK(strata_precond_update(precond, renewed(input, changed)));
        levels[k] = summary_of(precond);
        x[k] = precond_result(precond, STRATA_PLAIN, b, csr.rows);
        switch_to_cpu();
    }
    ASSERT_SAME_BYTES(levels[0].rows, levels[1].rows, sizeof levels->rows);
    ASSERT_SAME_BYTES(levels[0].nnz, levels[1].nnz, sizeof levels->nnz);
    ASSERT_CLOSE(x[0], x[1], csr.rows, 10 * tolerance_for(options));
}
