/* What a solver that chooses for itself keeps from one solve to the next. */
#include "support/solving.h"

enum { EDGE = 96, CELLS = EDGE * EDGE };

typedef struct {
    strata_matrix *matrix;
    strata_solver *solver;
    void *b;
    void *x;
    strata_solve_report report;
    int64_t requests; /* For memory, by the latest solve. */
} Loop;

static Loop loop_over(HostCsr csr, const Value *b)
{
    Loop loop = {.matrix = make_matrix(csr),
                 .b = to_device(b, csr.rows),
                 .x = device_nans(csr.rows),
                 .report.size = sizeof loop.report};
    loop.solver = make_solver(loop.matrix, NULL, (strata_solver_options){0});
    return loop;
}

/* Returns the iterations. */
static int64_t solve_again(Loop *loop)
{
    const int64_t before = allocations();
    OK(strata_solver_solve(loop->solver, STRATA_DEVICE, loop->b, loop->x, &loop->report));
    loop->requests = allocations() - before;
    describe("%s", loop->report.account);
    return loop->report.iterations;
}

static int64_t step_to(Loop *loop, HostCsr csr)
{
    set_values(loop->matrix, csr);
    const int64_t iterations = solve_again(loop);
    ck_assert_msg(loop->report.converged, "%s", loop->report.account);
    return iterations;
}

/* In run 1 the levels never meet a solve with the values that they came from. */
TEST_EACH(levels_that_no_longer_fit_are_chosen_again, F64_ONLY, 2)
{
    const HostCsr first = diffusion(EDGE, 1, 1e-3);
    const HostCsr turned = diffusion(EDGE, 1e-3, 1);
    const Value *b = random_vector(CELLS);
    Loop fresh = loop_over(turned, b);
    const int64_t at_best = step_to(&fresh, turned);
    ASSERT_EQUAL(fresh.report.precond_kind, STRATA_PRECOND_AMG);

    Loop loop = loop_over(first, b);
    if (run == 0) {
        solve_again(&loop);
    }
    const int64_t stale = step_to(&loop, turned);
    ck_assert_int_gt(stale, 2 * at_best);

    /* Nothing changes until the values do. */
    ASSERT_EQUAL(solve_again(&loop), stale);
    ASSERT_EQUAL(loop.requests, 0);

    ASSERT_EQUAL(step_to(&loop, turned), at_best);
    ASSERT_CLOSE(to_host(loop.x, CELLS), to_host(fresh.x, CELLS), CELLS, 0);
    ASSERT_EQUAL(step_to(&loop, turned), at_best);
    ASSERT_EQUAL(loop.requests, 0);
}

TEST(levels_that_still_fit_are_kept, F64_ONLY)
{
    Loop loop = loop_over(diffusion(EDGE, 1, 1), random_vector(CELLS));
    solve_again(&loop);
    for (int step = 1; step <= 12; step++) {
        step_to(&loop, diffusion(EDGE, step, 1.1 * step));
        ASSERT_EQUAL(loop.report.precond_kind, STRATA_PRECOND_AMG);
        ASSERT_EQUAL(loop.requests, 0);
    }
}

TEST(a_preconditioner_is_freed_after_eight_solves_without_it, EVERYWHERE)
{
    const HostCsr easy = tridiagonal(500, -1, 4, -1);
    const HostCsr skewed = tridiagonal(500, -1, 2, 3);
    Loop loop = loop_over(easy, cosines(500));
    for (int round = 0; round < 2; round++) {
        step_to(&loop, skewed);
        ASSERT_EQUAL(loop.report.precond_kind, STRATA_PRECOND_ILU);
        const int64_t with_factors = bytes_held();
        for (int idle = 1; idle <= 8; idle++) {
            ASSERT_EQUAL(bytes_held(), with_factors);
            step_to(&loop, easy);
            ASSERT_EQUAL(loop.requests, 0);
        }
        ck_assert_int_le(bytes_held(), with_factors - easy.nnz * (int64_t)fixture.value_bytes);
    }
}

/* The first row is zero and b is only there, so no attempt gains anything, however it rounds. */
TEST(a_solve_that_runs_out_of_attempts_frees_their_preconditioners, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(500, -1, 2, 3);
    csr.values[0] = csr.values[1] = 0;
    Value *b = filled(0, csr.rows);
    b[0] = 1;
    Loop loop = loop_over(csr, b);
    const int64_t iterations = solve_again(&loop);
    ck_assert_msg(!loop.report.converged && loop.report.precond == NULL &&
                      strstr(loop.report.account, "with ilu(1)") != NULL,
                  "%s", loop.report.account);
    const int64_t factor_bytes = csr.nnz * (int64_t)fixture.value_bytes;
    const int64_t held = bytes_held();
    ck_assert_int_le(held, peak_bytes() - 2 * factor_bytes);

    ASSERT_EQUAL(solve_again(&loop), iterations);
    ck_assert_int_gt(loop.requests, 0);
    ASSERT_EQUAL(bytes_held(), held);
}
