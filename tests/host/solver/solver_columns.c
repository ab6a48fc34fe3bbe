/* Several right sides in one solve. Each column must fare as it does alone. */
#include "support/columns.h"
#include "support/node_blocks.h"

#include <math.h>
#include <stdio.h>

static Solution solve_alone(strata_solver *solver, strata_op op, int32_t n, Value *b, Value *guess)
{
    return *solve_columns(solver, (BlockForm){.op = op}, n, 1, &b, guess != NULL ? &guess : NULL);
}

/* A solver remembers what won, so each column alone gets a new one. */
static Solution *compare_with_alone(strata_matrix *matrix, const char *settings, BlockForm form,
                                    int32_t width, Value *const *b, Value *const *guesses)
{
    const int32_t n = (int32_t)view_of(matrix).rows;
    Solution *together = solve_columns(solver_from(matrix, settings), form, n, width, b, guesses);
    for (int32_t j = 0; j < width; j++) {
        describe("column %d of %d, op %d, %s", j, width, form.op, settings);
        const void *mark = defer_mark();
        check_as_alone(together[j],
                       solve_alone(solver_from(matrix, settings), form.op, n, b[j],
                                   guesses != NULL ? guesses[j] : NULL),
                       n);
        release_since(mark);
    }
    return together;
}

static void check_solved(HostCsr csr, strata_op op, int32_t width, Value *const *b,
                         const Solution *solutions)
{
    for (int32_t j = 0; j < width; j++) {
        ASSERT_REASON(solutions[j], STRATA_REASON_CONVERGED);
        check_verdict(csr, op, b[j], solutions[j], default_rtol());
    }
}

static BlockForm form_in_turn(int turn)
{
    return (BlockForm){op_in_turn(turn % 3 == 1, turn / 3), turn / 2 % 2 == 1, turn % 2 == 1,
                       turn % 5};
}

static const char *const methods[] = {"cg", "bicgstab", "gmres restart=7", "fgmres restart=7",
                                      "minres"};
static const char *const preconds[] = {
    "none",
    "jacobi",
    "ic",
    "ilu precond.matching=product",
    "ic precond.sweeps=3",
    "chebyshev",
    "amg",
    "amg precond.smoother=ilu",
    "amg precond.cycle=w precond.smoother_degree=3 precond.store_f32=true",
#ifdef STRATA_WITH_AMD
    "cholesky",
#endif
};

TEST_EACH(each_method_and_preconditioner, HALVED, COUNT_OF(methods) * COUNT_OF(preconds))
{
    const HostCsr csr = gallery_csr("poisson3d", fixture.backend == STRATA_BACKEND_CPU ? 7 : 13);
    char settings[200];
    snprintf(settings, sizeof settings, "method=%s precond=%s", methods[run % COUNT_OF(methods)],
             preconds[run / COUNT_OF(methods)]);
    const int32_t width = 2 + run % 8;
    Value **b = random_columns(csr.rows, width);
    const BlockForm form = form_in_turn(run);
    check_solved(csr, form.op, width, b,
                 compare_with_alone(make_matrix(csr), settings, form, width, b, NULL));
}

TEST(complex_symmetric_columns, COMPLEX_ONLY)
{
    const HostCsr csr = tridiagonal(300, -1, 2.5 + 0.5 * I, -1);
    Value **b = random_columns(csr.rows, 5);
    check_solved(csr, STRATA_PLAIN, 5, b,
                 compare_with_alone(make_matrix(csr), "method=cocg precond=jacobi", (BlockForm){0},
                                    5, b, NULL));
}

/* The hub's row is shared between chunks, and every height of a block has its own way. */
TEST_EACH(long_rows_and_blocks, KERNELS, 2 * 8)
{
    const int32_t size = 1 + run / 2;
    const int32_t nodes = fixture.backend == STRATA_BACKEND_CPU ? 100 : 2500;
    HostCsr csr = blocks_on(random_graph(nodes, size > 2 ? 60 : nodes - 50, false), size);
    csr = run % 2 == 0 ? csr : with_holes(csr, 400, false);
    const int32_t width = 8 - run % 7;
    Value **b = random_columns(csr.rows, width);
    strata_solver *solver = solver_from(matrix_of_blocks(csr, size), "method=gmres precond=jacobi");
    check_solved(csr, STRATA_PLAIN, width, b,
                 solve_columns(solver, (BlockForm){0}, csr.rows, width, b, NULL));
}

static const char *const coupled[][2] = {
    {"cube", "precond=amg"},
    {"cube", "precond=ic"},
    {"cube", ""},
    {"reservoir", "precond=cpr"},
    {"stokes", "precond=schur"},
    {"stokes", "method=minres precond=schur precond.form=diagonal"},
    {"stokes", "precond=schur precond.complement=commutator"},
    {"stokes", "method=fgmres precond=schur precond.first=amg precond.first.method=cg"},
};

TEST_EACH(systems_with_facts, WIDE_ONLY | KERNELS, 2 * COUNT_OF(coupled))
{
    const Physics system = physics(coupled[run / 2][0], 6, 0);
    const BlockForm form = {.op = op_in_turn(run % 2 == 1, run)};
    const int32_t width = 3 + run % 3;
    Value **b = random_columns(system.csr.rows, width);
    for (int j = 0; j < width; j++) {
        b[j] = host_product(system.csr, form.op, b[j]);
    }
    check_solved(
        system.csr, form.op, width, b,
        compare_with_alone(matrix_with_facts(system), coupled[run / 2][1], form, width, b, NULL));
}

enum { SIDE = 24, ROWS = SIDE * SIDE };

/* A times it is a multiple of it, so every method takes one iteration. */
static Value *lowest_mode(int32_t n)
{
    Value *mode = HOST_ARRAY(Value, n);
    for (int32_t i = 0; i < n; i++) {
        mode[i] = sin(M_PI * (i + 1) / (n + 1));
    }
    return mode;
}

/* A column is zero (0), random (h) or an eigenvector (e), or has a NaN (n) or an Inf (i). The
 * second pattern leaves two columns far apart, which go on one by one. */
TEST_EACH(zeros_nans_and_easy_columns_end_on_their_own, HALVED, 2 * COUNT_OF(methods))
{
    const char *kinds = run % 2 == 0 ? "0hneh0ih" : "h0neee0h";
    const HostCsr csr = tridiagonal(ROWS, -1, 2.25, -1);
    Value **b = random_columns(ROWS, 8);
    for (int j = 0; j < 8; j++) {
        b[j] = kinds[j] == 'e' ? lowest_mode(ROWS)
                               : scaled(b[j], kinds[j] == '0' ? 0 : 1 << 2 * j, ROWS);
        b[j][3] = kinds[j] == 'n' ? NAN : b[j][3];
        b[j][4] = kinds[j] == 'i' ? INFINITY : b[j][4];
    }
    char settings[100];
    snprintf(settings, sizeof settings, "method=%s precond=jacobi", methods[run / 2]);
    const Solution *got =
        compare_with_alone(make_matrix(csr), settings, (BlockForm){0}, 8, b, NULL);
    for (int j = 0; j < 8; j++) {
        if (kinds[j] == 'n' || kinds[j] == 'i') {
            ASSERT_REASON(got[j], STRATA_REASON_NON_FINITE);
            continue;
        }
        check_solved(csr, STRATA_PLAIN, 1, &b[j], &got[j]);
        ASSERT_EQUAL(got[j].report.iterations == 0, kinds[j] == '0');
        ASSERT_EQUAL(got[j].report.iterations > 5, kinds[j] == 'h');
    }
}

TEST_EACH(each_column_has_its_guess, EVERYWHERE, 6)
{
    const HostCsr csr = gallery_csr("convdiff3d", 7);
    const BlockForm form = form_in_turn(run);
    Value **guesses = random_columns(csr.rows, 4);
    Value **b = random_columns(csr.rows, 4);
    b[2] = host_product(csr, form.op, guesses[2]);
    const Solution *got =
        compare_with_alone(make_matrix(csr), "use_guess=true precond=ilu", form, 4, b, guesses);
    check_solved(csr, form.op, 4, b, got);
    ASSERT_EQUAL(got[2].report.iterations, 0);
    ck_assert_int_gt(got[3].report.iterations, 0);
}

TEST(earlier_columns_give_later_ones_a_guess, WIDE_ONLY)
{
    const HostCsr csr = diffusion(SIDE, 1, 1);
    Value **b = random_columns(ROWS, 10);
    b[9] = scaled(b[7], 3, ROWS);
    const Solution *got =
        solve_columns(solver_from(make_matrix(csr), "guess_history=4 precond=amg"), (BlockForm){0},
                      ROWS, 10, b, NULL);
    check_solved(csr, STRATA_PLAIN, 10, b, got);
    ck_assert_int_lt(got[9].report.iterations, got[7].report.iterations / 2);
}

TEST(each_column_loses_its_own_null_part, WIDE_ONLY)
{
    const HostCsr csr = neumann(SIDE, 1);
    strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_set_null_space(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, ROWS, 1,
                                    to_typed(filled(1, ROWS), ROWS)));
    Value **b = random_columns(ROWS, 4);
    b[1] = filled(2, ROWS);
    b[2] = host_product(csr, STRATA_PLAIN, b[2]);
    const Solution *got = compare_with_alone(matrix, "", (BlockForm){0}, 4, b, NULL);
    for (int j = 0; j < 4; j++) {
        ASSERT_REASON(got[j], STRATA_REASON_CONVERGED);
        const double share =
            cabs(inner_product(filled(1, ROWS), b[j], ROWS)) / SIDE / norm2(b[j], ROWS);
        ck_assert_double_eq_tol(got[j].report.null_share, share, 1e-12);
        ASSERT_EQUAL(got[j].report.warning[0] == '\0', j == 2);
    }
}

TEST(only_the_inconsistent_column_fails, F64_ONLY)
{
    const HostCsr csr = neumann(12, 1);
    Value **b = random_columns(csr.rows, 3);
    b[0] = host_product(csr, STRATA_PLAIN, b[0]);
    b[2] = host_product(csr, STRATA_PLAIN, b[2]);
    const Solution *got =
        solve_columns(solver_from(make_matrix(csr), ""), (BlockForm){0}, csr.rows, 3, b, NULL);
    for (int j = 0; j < 3; j++) {
        ASSERT_EQUAL(got[j].report.converged, j != 1);
        ASSERT_EQUAL(got[j].report.inconsistent, j == 1);
        check_verdict(csr, STRATA_PLAIN, b[j], got[j], default_rtol());
    }
}

/* Jacobi solves the dominant half at once, and crawls on the other. */
TEST(only_the_slow_columns_move_on_to_another_attempt, WIDE_ONLY)
{
    const int32_t half = 3000;
    const HostCsr csr =
        side_by_side(tridiagonal(2 * half, -1, 8, -1), tridiagonal(half, -1, 2.00001, -1));
    Value **b = random_columns(csr.rows, 5);
    for (int32_t i = 2 * half; i < csr.rows; i++) {
        b[0][i] = b[3][i] = 0;
    }
    const Solution *got = compare_with_alone(make_matrix(csr), "", (BlockForm){0}, 5, b, NULL);
    check_solved(csr, STRATA_PLAIN, 5, b, got);
    for (int j = 0; j < 5; j++) {
        ASSERT_EQUAL(got[j].report.precond_kind == STRATA_PRECOND_JACOBI, j % 3 == 0);
        ASSERT_EQUAL(strstr(got[j].report.account, "left with") == NULL, j % 3 == 0);
    }
}

TEST(small_rows_are_refined_in_each_column, F64_ONLY)
{
    const HostCsr csr = with_identity_rows(SIDE, 1e-14);
    Value **b = random_columns(ROWS, 3);
    for (int32_t k = 0; k < 3 * ROWS; k++) {
        b[k / ROWS][k % ROWS] *= is_on_boundary(SIDE, k % ROWS) ? 1 : 1e-14;
    }
    const Solution *got = compare_with_alone(
        make_matrix(csr), "method=gmres precond=none scaled_stop=true", (BlockForm){0}, 3, b, NULL);
    ck_assert_ptr_nonnull(strstr(got[1].report.account, "the scaled residual is still large"));
    for (int j = 0; j < 3; j++) {
        ASSERT_REASON(got[j], STRATA_REASON_CONVERGED);
        ck_assert_double_le(got[j].report.scaled_residual, 1000 * default_rtol());
    }
}

TEST_EACH(a_limit_leaves_each_column_its_best, WIDE_ONLY, COUNT_OF(methods))
{
    const HostCsr csr = diffusion(SIDE, 1, 1e-2);
    Value **b = random_columns(ROWS, 6);
    char settings[100];
    snprintf(settings, sizeof settings, "method=%s precond=none max_iterations=21", methods[run]);
    const Solution *got =
        compare_with_alone(make_matrix(csr), settings, (BlockForm){0}, 6, b, NULL);
    for (int j = 0; j < 6; j++) {
        ASSERT_REASON(got[j], STRATA_REASON_ITERATION_LIMIT);
        ASSERT_EQUAL(got[j].report.iterations, 21);
        check_verdict(csr, STRATA_PLAIN, b[j], got[j], default_rtol());
    }
}

/* Its residual rises and falls, so some columns go back to an earlier iterate and some do not. */
TEST(columns_that_lose_ground_go_back_together, WIDE_ONLY)
{
    const HostCsr csr = tridiagonal(ROWS, -1.9, 2, -0.1);
    Value **b = random_columns(ROWS, 8);
    const Solution *got =
        compare_with_alone(make_matrix(csr), "method=bicgstab precond=none max_iterations=12",
                           (BlockForm){0}, 8, b, NULL);
    for (int j = 0; j < 8; j++) {
        ASSERT_EQUAL(got[j].report.iterations, 12);
        ck_assert_double_le(got[j].report.relative_residual, 1);
        check_verdict(csr, STRATA_PLAIN, b[j], got[j], default_rtol());
    }
}

TEST_EACH(a_tiny_matrix_needs_no_preconditioner, F64_ONLY, COUNT_OF(methods))
{
    const HostCsr csr = scaled_csr(tridiagonal(200, -1, 3, -1), 0x1p-600);
    Value **b = random_columns(csr.rows, 3);
    b[0] = filled(0, csr.rows);
    char settings[100];
    snprintf(settings, sizeof settings, "method=%s precond=none", methods[run]);
    check_solved(csr, STRATA_PLAIN, 3, b,
                 compare_with_alone(make_matrix(csr), settings, (BlockForm){0}, 3, b, NULL));
}

enum { WATCHED = 11, STOPPED_AT = 4 };

typedef struct {
    int64_t calls[WATCHED];
    double latest[WATCHED];
} Seen;

static int32_t stop_every_third(void *user, int64_t column, int64_t iteration, double residual)
{
    Seen *seen = user;
    ASSERT_EQUAL(iteration, seen->calls[column]++);
    seen->latest[column] = residual;
    return column % 3 == 1 && iteration == (column < 7 ? STOPPED_AT : 0);
}

TEST_EACH(a_monitor_sees_and_stops_each_column, WIDE_ONLY, 2 * METHODS)
{
    const HostCsr csr = tridiagonal(ROWS, -1, 2.1, -1);
    strata_matrix *matrix = make_matrix(csr);
    Seen seen = {0};
    strata_solver_options options = method_options(run / 2);
    options.column_monitor = stop_every_third;
    options.user = &seen;
    options.monitor_may_lag = run % 2;
    Value **b = random_columns(ROWS, WATCHED);
    const Solution *got =
        solve_columns(make_solver(matrix, make_precond(matrix, STRATA_PRECOND_JACOBI), options),
                      (BlockForm){0}, ROWS, WATCHED, b, NULL);
    for (int j = 0; j < WATCHED; j++) {
        check_verdict(csr, STRATA_PLAIN, b[j], got[j], default_rtol());
        if (j % 3 == 1 && options.monitor_may_lag) {
            ASSERT_EQUAL(seen.calls[j], j < 7 ? STOPPED_AT + 1 : 1);
            continue;
        }
        ASSERT_REASON(got[j], j % 3 == 1 ? STRATA_REASON_STOPPED : STRATA_REASON_CONVERGED);
        ASSERT_EQUAL(seen.calls[j], got[j].report.iterations + 1);
        ck_assert_double_eq_tol(seen.latest[j] / got[j].report.relative_residual, 1, 1e-2);
    }
}

TEST(callbacks_take_the_columns_in_turn, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(100, -1, 3, -1.5);
    const strata_operator applied = {sizeof applied, csr.rows, apply_user_matrix, NULL,
                                     make_matrix(csr)};
    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free(fixture.context, fixture.type, &applied, NULL, NULL,
                                        &solver));
    Value **b = random_columns(csr.rows, 3);
    check_solved(
        csr, STRATA_PLAIN, 3, b,
        solve_columns(keep_solver(solver), (BlockForm){.by_rows = true}, csr.rows, 3, b, NULL));
}

TEST(a_hundred_columns_take_the_memory_of_eight, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("poisson3d", 6);
    strata_solver *solver = solver_from(make_matrix(csr), "precond=amg");
    Value **b = random_columns(csr.rows, 100);
    const BlockForm form = {.on_host = true};
    const Solution *few = solve_columns(solver, form, csr.rows, 8, b, NULL);
    const int64_t held = bytes_held();
    const Solution *many = solve_columns(solver, form, csr.rows, 100, b, NULL);
    ASSERT_EQUAL(bytes_held(), held);
    check_solved(csr, STRATA_PLAIN, 100, b, many);
    ASSERT_CLOSE(many[5].x, few[5].x, csr.rows, 0);
}

/* Graphs and work vectors are kept between these. */
TEST(one_solver_takes_new_values_widths_and_ops, EVERYWHERE)
{
    const HostCsr first = gallery_csr("convdiff3d", 9);
    strata_matrix *matrix = make_matrix(first);
    strata_solver *solver = solver_from(matrix, "precond=amg");
    static const int32_t widths[] = {2, 2, 5, 1, 8, 8, 3};
    for (int k = 0; k < COUNT_OF(widths); k++) {
        const HostCsr csr = scaled_csr(first, 1 << k);
        set_values(matrix, csr);
        Value **b = random_columns(csr.rows, widths[k]);
        const BlockForm form = form_in_turn(k + 2);
        check_solved(csr, form.op, widths[k], b,
                     solve_columns(solver, form, csr.rows, widths[k], b, NULL));
    }
}

TEST(rows_from_the_host_come_in_several_copies, F64_ONLY)
{
    const HostCsr csr = tridiagonal(70001, -1, 40, -2);
    Value **b = random_columns(csr.rows, 2);
    const BlockForm form = {.on_host = true, .by_rows = true, .padding = 1};
    check_solved(csr, STRATA_PLAIN, 2, b,
                 solve_columns(solver_from(make_matrix(csr), ""), form, csr.rows, 2, b, NULL));
}

TEST(there_may_be_no_columns_or_no_rows, EVERYWHERE)
{
    OK(strata_solver_solve_block(solver_from(make_matrix(matrix_t()), ""), STRATA_PLAIN,
                                 STRATA_DEVICE, STRATA_COLUMN_MAJOR, 0, NULL, 3, NULL, 3, NULL));
    const Solution *got = solve_columns(solver_from(make_matrix(empty_csr(0, 0, 0)), ""),
                                        (BlockForm){0}, 0, 3, random_columns(0, 3), NULL);
    ASSERT_REASON(got[2], STRATA_REASON_CONVERGED);
}

TEST(reports_of_an_older_size_lie_that_far_apart, F64_ONLY)
{
    struct {
        int64_t size;
        int32_t converged;
        strata_reason reason;
    } reports[3] = {{.size = sizeof reports[0]}};
    OK(strata_solver_solve_block(solver_from(make_matrix(matrix_t()), ""), STRATA_PLAIN,
                                 STRATA_DEVICE, STRATA_COLUMN_MAJOR, 2,
                                 DEVICE_VECTOR(2, 4, 10, 1, NAN, 1), 3, device_nans(6), 3,
                                 (strata_solve_report *)reports));
    ASSERT_EQUAL(reports[0].reason, STRATA_REASON_CONVERGED);
    ASSERT_EQUAL(reports[1].reason, STRATA_REASON_NON_FINITE);
    ASSERT_EQUAL(reports[1].size, sizeof reports[0]);
    ASSERT_EQUAL(reports[2].size, 0);
}
