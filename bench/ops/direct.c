/* Complete factorizations: the first solution, a refactorization, and a solve with the factors. */
#include "ops/direct.h"

#include "core/compare.h"
#include "core/timing.h"
#include "core/vector.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "ops/solve.h"
#include "peer/cudss_solver.h"

#include <math.h>

static const double stale_margin = 1e-3;

struct StrataFactors {
    Operand a;
    strata_precond *precond;
    int64_t bytes;
    double setup_ms; /* For kept factors: until their first solution. */
};

static bool factor(const Run *run, Scope *scope, StrataFactors *factors)
{
    TRY(strata_precond_create_from_settings(factors->a.matrix, factorization_of(run)->text,
                                            &factors->precond));
    scope_own(scope, factors->precond, release_precond);
    return true;
}

static bool refactor(Run *run)
{
    const StrataFactors *factors = run->state;
    return SUCCEEDS(strata_precond_enqueue_update(factors->precond, factors->a.matrix));
}

static bool solve(Run *run)
{
    const StrataFactors *factors = run->state;
    return SUCCEEDS(
        strata_precond_apply(factors->precond, STRATA_PLAIN, run->problem->b, run->output));
}

static bool set_up(Run *run)
{
    StrataFactors *factors = run->state;
    *factors = (StrataFactors){.a = run->fresh, .setup_ms = NAN};
    return factor(run, &run->scope, factors) && solve(run);
}

static bool set_up_to_keep(Run *run)
{
    return factor(run, run->problem->kept->scope, run->state) && solve(run);
}

/* Leaves the factors of a multiple of A, and A's values in their matrix. */
static bool set_up_stale(Run *run, StrataFactors **result)
{
    Scope *scope = run->problem->kept->scope;
    const Operand *a = &run->problem->a;
    StrataFactors *factors = run->state;
    TRY(operand_scaled(scope, a, STALE_SCALE, &factors->a));
    TRY(run_time_once(run, set_up_to_keep, &factors->setup_ms));
    TRY(vector_copy((Space){run->device, a->csr.nnz}, a->csr.values,
                    (void *)factors->a.csr.values));
    TRY(strata_matrix_values_changed(factors->a.matrix));
    *result = scope_host(scope, sizeof **result);
    **result = *factors;
    return true;
}

static bool take_kept(Run *run)
{
    KeptFactors *kept = kept_factors(run);
    if (kept->strata == NULL) {
        TRY(set_up_stale(run, &kept->strata));
    }
    *(StrataFactors *)run->state = *kept->strata;
    return true;
}

static bool take_kept_and_refactor(Run *run)
{
    return take_kept(run) && refactor(run);
}

/* The memory of a set-up counts for every operation that uses it. */
static bool finish_kept(Run *run)
{
    StrataFactors *kept = kept_factors(run)->strata;
    kept->bytes = run->strata_bytes > kept->bytes ? run->strata_bytes : kept->bytes;
    run->strata_bytes = kept->bytes;
    return SUCCEEDS(strata_precond_check(kept->precond, NULL));
}

static bool solve_and_finish_kept(Run *run)
{
    return finish_kept(run) && solve(run);
}

static bool judge_refinement(Run *run, const StrataFactors *factors, Row *row)
{
    const strata_solve_report *report = run->state;
    Row refined = *row;
    TRY(vector_zeros(&run->operands, factors->a.csr.rows, &run->output));
    TRY(solve_with(run, factors->a.matrix, factors->precond, STRATA_METHOD_AUTO, 0));
    TRY(check_claim(run, &refined));
    row->iterations = run->iterations;
    if (!report->converged || refined.verdict == WRONG) {
        /* In f32 the tolerance is out of reach of many a well-factored matrix. */
        row_judge(row, report->converged || is_double(run->device) ? WRONG : LEFT_OUT,
                  "refinement ends at a residual of %.1e (%s)", refined.error,
                  strata_reason_name(report->reason));
    }
    return true;
}

/* Static pivots can leave a residual that refinement is meant to remove. */
static bool check_refinement(const Run *strata, Row *row)
{
    strata_solve_report report = {0};
    Run run = run_like(strata, 0);
    run.state = &report;
    const bool judged = judge_refinement(&run, strata->state, row);
    run_release(&run);
    return judged;
}

static bool check_factors(const Run *strata, const Run *peer, Row *row)
{
    const StrataFactors *factors = strata->state;
    row->factors.size = sizeof row->factors;
    TRY(strata_direct_get_info(factors->precond, &row->factors));
    row->setup_ms = factors->setup_ms;
    TRY(true_residual(strata, &row->error));
    if (peer != NULL) {
        TRY(true_residual(peer, &row->peer_error));
    }
    /* Stale factors are exact but for their scale, so refinement would hide them. */
    if (fabs(row->error - (1 - 1.0 / STALE_SCALE)) < stale_margin) {
        row_judge(row, WRONG, "the factors are still those of the earlier values");
        return true;
    }
    return row->error <= solve_tolerance(strata) || check_refinement(strata, row);
}

static const Side setup_side = {
    .state_bytes = sizeof(StrataFactors), .renew = renew_counted_a, .timed = set_up};
static const Side refactor_side = {.state_bytes = sizeof(StrataFactors),
                                   .prepare = take_kept,
                                   .timed = refactor,
                                   .finish = solve_and_finish_kept};
static const Side solve_side = {.state_bytes = sizeof(StrataFactors),
                                .prepare = take_kept_and_refactor,
                                .timed = solve,
                                .finish = finish_kept};

static const Factorization lu_once = {"precond=lu", false};
static const Factorization lu_often = {"precond=lu precond.refactorizations=1000", false};
static const Factorization cholesky = {"precond=cholesky precond.refactorizations=1000", true};

static const OptionalPeer cudss = {"cuDSS, with its defaults", cudss_absence};
static const ExtraVariant amd = {"peer_amd_ms", MODE_AMD};
static const ExtraVariant deterministic = {"peer_deterministic_ms", MODE_DETERMINISTIC};

const Source direct_problems[] = {
    {.name = "grid2d", .sized_name = "grid2d:256", .size = 256},
    {.name = "grid2d", .sized_name = "grid2d:1024", .size = 1024},
    {.name = "grid3d-7", .sized_name = "grid3d-7:32", .size = 32},
    {.name = "grid3d-7", .sized_name = "grid3d-7:64", .size = 64},
    {.name = "recirculating", .size = 1024, .is_application = true},
    {.name = NULL},
};

static const char *const no_problems[] = {NULL};

#define DIRECT_OPERATION \
    .problems = no_problems, .is_direct = true, .without_lower = true, .names_size = true, \
    .width = 1, .optional_peer = &cudss, .check = check_factors

const Operation direct_setup_operation = {
    DIRECT_OPERATION,      .name = "direct-setup",    .needs = NEEDS_SQUARE, .settings = &lu_once,
    .strata = &setup_side, .peer = &cudss_setup_side, .extra = &amd,
};

const Operation direct_refactor_operation = {
    DIRECT_OPERATION,        .name = "direct-refactor", .needs = NEEDS_SQUARE,
    .settings = &lu_often,   .strata = &refactor_side,  .peer = &cudss_refactor_side,
    .extra = &deterministic,
};

const Operation direct_solve_operation = {
    DIRECT_OPERATION,        .name = "direct-solve", .needs = NEEDS_SQUARE,
    .settings = &lu_often,   .strata = &solve_side,  .peer = &cudss_solve_side,
    .extra = &deterministic,
};

const Operation cholesky_refactor_operation = {
    DIRECT_OPERATION,      .name = "cholesky-refactor", .needs = NEEDS_SYMMETRIC_POSITIVE,
    .settings = &cholesky, .strata = &refactor_side,    .peer = &cudss_refactor_side,
};

const Operation cholesky_solve_operation = {
    DIRECT_OPERATION,      .name = "cholesky-solve", .needs = NEEDS_SYMMETRIC_POSITIVE,
    .settings = &cholesky, .strata = &solve_side,    .peer = &cudss_solve_side,
};
