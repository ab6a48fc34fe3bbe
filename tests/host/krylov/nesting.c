/* The methods know only operators, so a solve can precondition another. */
#include "krylov/inner.h"
#include "krylov/methods.h"
#include "krylov/solve.h"
#include "krylov/workspace.h"
#include "precond/precond.h"
#include "support/solving.h"

static void release_krylov(void *krylov)
{
    workspace_release(krylov);
}

static Krylov *make_krylov(strata_matrix *a, strata_method method, const Operator *m)
{
    Krylov *krylov = HOST_ARRAY(Krylov, 1);
    *krylov = (Krylov){.context = fixture.context, .a = matrix_operator(a), .longest_restart = 30};
    defer(release_krylov, krylov);
    OK(workspace_create(krylov));
    OK(workspace_select(krylov, krylov_method(method), 30, m));
    return krylov;
}

static int64_t iterations_to_solve(Krylov *krylov, HostCsr csr)
{
    const Value *b = cosines(csr.rows);
    Solve outer = {.krylov = krylov,
                   .b = to_device(b, csr.rows),
                   .x = device_nans(csr.rows),
                   .rtol = default_rtol(),
                   .limit = 1000};
    RunEnd end;
    OK(solve_begin(&outer));
    OK(solve_run(&outer, INFINITY, &end));
    ASSERT_EQUAL(end.reason, STRATA_REASON_CONVERGED);
    ck_assert_double_le(true_residual(csr, b, to_host(outer.x, csr.rows)), 1.2 * default_rtol());
    return end.iterations;
}

TEST(an_inner_solve_preconditions_flexible_gmres, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("poisson3d", 10);
    strata_matrix *a = make_matrix(csr);
    const Operator *jacobi = &make_precond(a, STRATA_PRECOND_JACOBI)->inverse;
    InnerSolve inner = {make_krylov(a, STRATA_METHOD_CG, jacobi), 1e-2, 100};
    const Operator nested = inner_solve_operator(&inner);
    ck_assert(nested.varies && !nested.is_capturable);

    /* Each outer iteration gains at least the inner solve's two digits. */
    ck_assert_int_le(iterations_to_solve(make_krylov(a, STRATA_METHOD_FGMRES, &nested), csr), 4);
    ck_assert_int_gt(iterations_to_solve(make_krylov(a, STRATA_METHOD_FGMRES, jacobi), csr), 10);
}
