/* Every Krylov method, with every preconditioner and every way to call it. */
#include "property/systems.h"
#include "support/columns.h"
#include "support/orders.h"

#include <float.h>
#include <math.h>

enum { MOST_ROWS = 4000, AUTOMATIC = STRATA_PRECOND_AMG + 1 };

static bool needs_symmetry(strata_method method)
{
    return method == STRATA_METHOD_CG || method == STRATA_METHOD_MINRES;
}

typedef struct {
    strata_matrix *matrix;
    strata_precond *precond;
} Operators;

static int32_t apply_matrix(void *user, const void *x, void *y)
{
    return strata_matrix_apply(((Operators *)user)->matrix, STRATA_PLAIN, 1, x, 0, y);
}

static int32_t apply_precond(void *user, const void *x, void *y)
{
    return strata_precond_apply(((Operators *)user)->precond, STRATA_PLAIN, x, y);
}

/* A and M each come as a handle or as a callback. */
static strata_solver *draw_solver(Operators *operators, strata_solver_options options)
{
    options.size = sizeof options;
    options.without_graphs = one_in(3);
    strata_precond *precond = operators->precond;
    if (precond != NULL && one_in(5)) {
        note("M by callback");
        options.precondition = apply_precond;
        options.user = operators;
        precond = NULL;
    }
    if (operators->precond == NULL || !one_in(5)) {
        return make_solver(operators->matrix, precond, options);
    }
    note("A by callback");
    const strata_operator callback = {.size = sizeof callback,
                                      .rows = view_of(operators->matrix).rows,
                                      .apply = apply_matrix,
                                      .user = operators};
    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free(fixture.context, fixture.type, &callback, precond, &options,
                                        &solver));
    return keep_solver(solver);
}

static Value *residual_of(HostCsr csr, const Value *b, const Value *x)
{
    Value *residual = host_product(csr, STRATA_PLAIN, x);
    for (int32_t i = 0; i < csr.rows; i++) {
        residual[i] = b[i] - residual[i];
    }
    return residual;
}

static void check_solve(strata_solver *solver, strata_solver_options options, HostCsr csr)
{
    const int32_t n = csr.rows;
    const Value *b = random_vector(n);
    const strata_memory memory = random_memory();
    void *x = placed_values(memory, options.use_guess ? random_vector(n) : filled(NAN, n), n);
    Solution solution = {.report = {.size = sizeof solution.report}};
    OK(strata_solver_solve(solver, memory, placed_values(memory, b, n), x, &solution.report));
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    HOLDS(options.method == STRATA_METHOD_AUTO || options.method == solution.report.method);

    const double residual = norm2(residual_of(csr, b, get_values(memory, x, n)), n);
    const double rounding = fixture.tolerance / 20 * norm2(b, n);
    const double rtol = options.rtol > 0 ? options.rtol : default_rtol();
    HOLDS(residual <= fmax(rtol * norm2(b, n), options.atol) + rounding);
    HOLDS(fabs(solution.report.residual - residual) <= rounding);
}

PROPERTY(a_dominant_system_is_solved_as_reported, EVERYWHERE, 48)
{
    strata_solver_options options = {.method = (strata_method)(seed % (METHODS + 1))};
    const int kind = (seed / (METHODS + 1) + (int)fixture.type) % (AUTOMATIC + 1);
    options.use_guess = one_in(2);
    options.rtol = ANY_OF(0, 1e-2, 1e-4, DBL_MIN);
    options.atol = options.rtol == DBL_MIN || one_in(4) ? 1e-3 : 0;
    options.restart = one_in(2) ? 0 : 3 + random_size(70);
    note("%s, kind %d, rtol %g, atol %g, restart %d", strata_method_name(options.method), kind,
         options.rtol, options.atol, (int)options.restart);
    /* Complex eigenvalues can make the polynomial indefinite. */
    const bool symmetric =
        needs_symmetry(options.method) || kind == STRATA_PRECOND_CHEBYSHEV || one_in(3);
    const HostCsr pattern = draw_square(MOST_ROWS, symmetric);
    HostCsr versions[2];
    for (int k = 0; k < 2; k++) {
        versions[k] = with_dominant_values(pattern, false);
        versions[k] = symmetric ? mirror_lower(versions[k]) : versions[k];
    }
    const Input input = hand_over(versions[0]);
    Operators operators = {input.matrix,
                           kind != AUTOMATIC ? make_precond(input.matrix, kind) : NULL};
    strata_solver *solver = draw_solver(&operators, options);
    check_solve(solver, options, versions[0]);
    /* A named preconditioner now lags behind. */
    hand_over_values(input, versions[1]);
    check_solve(solver, options, versions[1]);
}

PROPERTY(each_of_several_columns_is_solved_as_reported, EVERYWHERE, 36)
{
    strata_solver_options options = {.method = (strata_method)(seed % (METHODS + 1)), .rtol = 1e-4};
    const int kind = (seed / (METHODS + 1) + (int)fixture.type) % (AUTOMATIC + 1);
    options.use_guess = one_in(3);
    options.restart = one_in(2) ? 0 : 3 + random_size(40);
    options.without_graphs = one_in(3);
    const BlockForm form = {random_op(), one_in(3), one_in(2), random_below(3)};
    const int32_t width = 1 + random_below(one_in(4) ? 19 : 8);
    note("%s, kind %d, op %d, %d columns", strata_method_name(options.method), kind, form.op,
         width);
    const bool symmetric =
        needs_symmetry(options.method) || kind == STRATA_PRECOND_CHEBYSHEV || one_in(3);
    HostCsr csr = with_dominant_values(draw_square(MOST_ROWS / 2, symmetric), false);
    csr = symmetric ? mirror_lower(csr) : csr;
    strata_matrix *matrix = hand_over(csr).matrix;
    Value **b = random_columns(csr.rows, width);
    Value **guesses = random_columns(csr.rows, width);
    for (int32_t j = 0; j < width; j++) {
        const double scale = ANY_OF(0, 1, 1, 0x1p-30, 0x1p30);
        b[j] = scaled(b[j], scale, csr.rows);
        guesses[j] = scaled(guesses[j], scale, csr.rows);
    }
    const Solution *solutions = solve_columns(
        make_solver(matrix, kind != AUTOMATIC ? make_precond(matrix, kind) : NULL, options), form,
        csr.rows, width, b, options.use_guess ? guesses : NULL);
    for (int32_t j = 0; j < width; j++) {
        ASSERT_REASON(solutions[j], STRATA_REASON_CONVERGED);
        check_verdict(csr, form.op, b[j], solutions[j], options.rtol);
    }
}

/* IC would take the lower triangle for that of a Hermitian matrix. */
PROPERTY(cocg_solves_a_complex_symmetric_system, COMPLEX_ONLY, 9)
{
    static const strata_precond_kind kinds[] = {STRATA_PRECOND_NONE, STRATA_PRECOND_JACOBI,
                                                STRATA_PRECOND_ILU};
    const strata_solver_options options = {.method = STRATA_METHOD_COCG, .use_guess = one_in(2)};
    const HostCsr dominant = with_dominant_values(draw_square(MOST_ROWS, true), false);
    const HostCsr csr = scaled_csr(mirror_lower_unconjugated(dominant), value_of(1, 0.5));
    Operators operators = {hand_over(csr).matrix, NULL};
    operators.precond = make_precond(operators.matrix, kinds[seed % COUNT_OF(kinds)]);
    check_solve(draw_solver(&operators, options), options, csr);
}

typedef struct {
    HostCsr csr;
    const Value *b;
    strata_precond_kind kind;
    strata_solver_options options;
} Steps;

static const Value *iterate_after(Steps steps)
{
    Operators *operators = HOST_ARRAY(Operators, 1);
    operators->matrix = make_matrix(steps.csr);
    operators->precond = make_precond(operators->matrix, steps.kind);
    const Solution solution =
        solve(draw_solver(operators, steps.options), steps.b, NULL, steps.csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_ITERATION_LIMIT);
    HOLDS(solution.report.iterations == steps.options.max_iterations);
    return solution.x;
}

/* A chain through all rows, whose many small eigenvalues keep a solve from ending early. */
static HostCsr draw_slow_system(bool symmetric)
{
    const int32_t n = 300 + random_size(MOST_ROWS);
    const HostCsr rest = draw_matrix((Shape){n, n, random_size(6), n, 4 * MOST_ROWS});
    const HostCsr weak = with_dominant_values(host_add(0, rest, 0, identity(n)), false);
    const HostCsr chain = with_diffusion_values(tridiagonal(n, 1, 1, 1), true, 0.001);
    return host_add(1, chain, 0.001, symmetric ? mirror_lower(weak) : weak);
}

/* Restarts from the true residual would make up for a wrong step, so this stops before any does.
 * Rounding grows quickly in the short recurrences, which therefore take few steps. */
PROPERTY(iterates_do_not_depend_on_the_order_of_the_rows, EVERYWHERE, 30)
{
    Steps steps = {.options = method_options(seed)};
    const strata_method method = steps.options.method;
    const bool is_gmres = method == STRATA_METHOD_GMRES || method == STRATA_METHOD_FGMRES;
    const bool is_long = is_gmres && fixture.is_wide;
    steps.options.max_iterations = is_long ? 1 + random_size(70) : 1 + random_below(3);
    steps.options.restart = one_in(2) ? 80 : 2 + random_size(70);
    steps.options.rtol = 1e-13;
    steps.kind = one_in(2) ? STRATA_PRECOND_NONE : STRATA_PRECOND_JACOBI;
    note("%s with %s, %d steps, restart %d", strata_method_name(method),
         strata_precond_kind_name(steps.kind), (int)steps.options.max_iterations,
         (int)steps.options.restart);
    steps.csr = draw_slow_system(needs_symmetry(method));
    const int32_t n = steps.csr.rows;
    steps.b = random_vector(n);
    const Value *x = iterate_after(steps);

    switch_to_cpu();
    const int32_t *order = random_order(n);
    steps.csr = host_permute(steps.csr, order, order);
    steps.b = gathered(steps.b, order, n);
    ASSERT_CLOSE(gathered(x, order, n), iterate_after(steps), n, fixture.is_wide ? 1e-9 : 1e-4);
}

/* CG's residual is orthogonal to the Krylov space. The least residual is so to A times it. */
PROPERTY(iterates_are_the_best_in_their_space, WIDE_ONLY, 20)
{
    Steps steps = {.options = {.restart = 80, .rtol = 1e-13}};
    steps.options.method = (strata_method)ANY_OF(STRATA_METHOD_CG, STRATA_METHOD_MINRES,
                                                 STRATA_METHOD_GMRES, STRATA_METHOD_FGMRES);
    const bool symmetric = needs_symmetry(steps.options.method);
    steps.options.max_iterations = 1 + (symmetric ? random_below(8) : random_size(70));
    note("%s, %d steps", strata_method_name(steps.options.method),
         (int)steps.options.max_iterations);
    steps.csr = draw_slow_system(symmetric);
    const int32_t n = steps.csr.rows;
    steps.b = random_vector(n);
    const Value *residual = residual_of(steps.csr, steps.b, iterate_after(steps));
    const Value *direction = steps.b;
    for (int64_t k = 0; k < steps.options.max_iterations; k++) {
        const Value *next = host_product(steps.csr, STRATA_PLAIN, direction);
        const Value *tested = steps.options.method == STRATA_METHOD_CG ? direction : next;
        HOLDS(cabs(inner_product(residual, tested, n)) <=
              1e-10 * norm2(steps.b, n) * norm2(tested, n));
        direction = next;
    }
}

typedef struct {
    int64_t calls;
    int64_t last_iteration;
    double estimate;
} Watch;

static int32_t watch_until_the_last(void *user, int64_t iteration, double relative_residual)
{
    Watch *watch = user;
    watch->calls += iteration == watch->calls;
    watch->estimate = relative_residual;
    return iteration == watch->last_iteration;
}

PROPERTY(a_monitor_sees_every_iteration_and_the_true_residual, WIDE_ONLY, 15)
{
    Watch watch = {.last_iteration = random_below(9)};
    strata_solver_options options = method_options(seed);
    options.restart = 2 + random_below(9);
    options.monitor = watch_until_the_last;
    options.user = &watch;
    note("%s, %d steps", strata_method_name(options.method), (int)watch.last_iteration);
    const HostCsr csr = draw_slow_system(needs_symmetry(options.method));
    const Value *b = random_vector(csr.rows);
    const Solution solution = solve_with(csr, STRATA_PRECOND_NONE, options, b);
    ASSERT_REASON(solution, STRATA_REASON_STOPPED);
    HOLDS(watch.calls == watch.last_iteration + 1);
    HOLDS(fabs(watch.estimate / true_residual(csr, b, solution.x) - 1) < 1e-9);
}

/* Each row is just dominant or just not, so the verdict needs every entry. */
PROPERTY(the_automatic_choice_sees_symmetry_and_dominance, EVERYWHERE, 20)
{
    const bool symmetric = one_in(2);
    const bool dominant = one_in(2);
    const int32_t n = one_in(3) ? 300 + random_below(100) : 2 + random_size(300);
    const HostCsr pattern =
        host_add(0, draw_matrix((Shape){n, n, one_in(2) ? n : random_size(n), n, n * n}), 0,
                 tridiagonal(n, 1, 1, 1));
    const HostCsr csr = with_diffusion_values(symmetric ? mirror_lower(pattern) : pattern,
                                              symmetric, dominant ? 3e-4 : -3e-4);
    strata_solver *solver =
        make_solver(hand_over(csr).matrix, NULL, (strata_solver_options){.max_iterations = 1});
    const char *account = solve(solver, random_vector(n), NULL, n).report.account;
    note("%.70s", account);
    const bool is_neither = strstr(account, "neither") != NULL;
    HOLDS(symmetric ==
          (strstr(account, fixture.is_complex ? "A is Hermitian" : "A is symmetric") != NULL));
    HOLDS(dominant == (!is_neither && strstr(account, "dominant") != NULL));
}
