/* cuDSS's side of the complete factorizations. */
#include "core/vector.h"
#include "ops/direct.h"
#include "ops/solve.h"
#include "peer/cudss_solver.h"

#include <math.h>

/* The residual of an unrefined solve may be this far above the tolerance. */
static const double unrefined_slack = 100;

struct CudssFactors {
    CudssSystem system;
    CudssSolver *solver;
};

static bool create(const Run *run, Scope *scope, const void *values, CudssFactors *factors)
{
    CudssSystem *system = &factors->system;
    *system = (CudssSystem){.a = run->problem->a.csr,
                            .b = run->problem->b,
                            .is_positive_definite = factorization_of(run)->is_cholesky};
    system->a.values = values;
    TRY(vector_zeros(scope, system->a.rows, &system->x));
    return cudss_create(scope, system, (CudssMode)run->variant, &factors->solver);
}

static bool factor_and_solve(const CudssFactors *factors)
{
    return cudss_factor(factors->solver) && cudss_solve(factors->solver);
}

static bool start_afresh(Run *run)
{
    return create(run, &run->scope, run->problem->a.csr.values, run->state);
}

static bool set_up(Run *run)
{
    return factor_and_solve(run->state);
}

/* Leaves the factors of a multiple of A, and A's values in the array that cuDSS reads. */
static bool set_up_stale(const Run *run, CudssFactors **result)
{
    Scope *scope = run->problem->kept->scope;
    const strata_csr *a = &run->problem->a.csr;
    CudssFactors *factors = scope_host(scope, sizeof *factors);
    void *values = NULL;
    TRY(vector_scaled(scope, a->nnz, STALE_SCALE, a->values, &values));
    TRY(create(run, scope, values, factors));
    TRY(factor_and_solve(factors));
    TRY(vector_copy((Space){run->device, a->nnz}, a->values, values));
    *result = factors;
    return true;
}

static bool take_kept(Run *run)
{
    KeptFactors *kept = kept_factors(run);
    CudssFactors **factors =
        run->variant == MODE_DETERMINISTIC ? &kept->deterministic_cudss : &kept->cudss;
    if (*factors == NULL) {
        TRY(set_up_stale(run, factors));
    }
    *(CudssFactors *)run->state = **factors;
    return true;
}

static bool refactor(Run *run)
{
    const CudssFactors *factors = run->state;
    return cudss_refactor(factors->solver);
}

static bool solve(Run *run)
{
    const CudssFactors *factors = run->state;
    return cudss_solve(factors->solver);
}

static bool take_kept_and_refactor(Run *run)
{
    return take_kept(run) && refactor(run);
}

/* By default cuDSS has no matching, and a real matrix may leave it a large residual. Its time
 * stands then, if that is finite, and the row gives it. A generated problem needs no matching. */
static bool confirm(Run *run)
{
    const CudssFactors *factors = run->state;
    double residual = 0;
    TRY(cudss_check(factors->solver));
    TRY(vector_copy((Space){run->device, factors->system.a.rows}, factors->system.x, run->output));
    TRY(true_residual(run, &residual));
    const bool is_file = run->problem->source.path != NULL;
    return (is_file ? isfinite(residual) : residual <= unrefined_slack * solve_tolerance(run)) ||
           FAIL("its residual is %.1e", residual);
}

static bool solve_and_confirm(Run *run)
{
    return solve(run) && confirm(run);
}

const Side cudss_setup_side = {
    .state_bytes = sizeof(CudssFactors), .renew = start_afresh, .timed = set_up, .finish = confirm};
const Side cudss_refactor_side = {.state_bytes = sizeof(CudssFactors),
                                  .prepare = take_kept,
                                  .timed = refactor,
                                  .finish = solve_and_confirm};
const Side cudss_solve_side = {.state_bytes = sizeof(CudssFactors),
                               .prepare = take_kept_and_refactor,
                               .timed = solve,
                               .finish = confirm};
