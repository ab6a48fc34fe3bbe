#include "ops/solve_peer.h"

#include "core/compare.h"
#include "core/timing.h"

#include <inttypes.h>
#include <math.h>

/* Where Strata gave up, the peer gets this part of the limit: a near miss proves nothing. */
enum { SECOND_OPINION_DIVISOR = 4 };
/* The peer trusts its recurrence, which drifts from the true residual. */
static const double peer_slack = 10;

typedef struct {
    void *inverse_diagonal;
    int policy;
    PeerProduct product;
} PeerChoices;

/* Where the peer has no such preconditioner as Strata's, its variants are Jacobi and IC(0). */
static strata_precond_kind peer_kind(const Run *run)
{
    if (run->operation->peer->variants == 0) {
        return method_of(run)->precond;
    }
    return run->variant == 0 ? STRATA_PRECOND_JACOBI : STRATA_PRECOND_IC;
}

/* For IC(0) the peer is handed the lower triangle, which Strata has to find for itself. */
static bool factorize(Run *run, int policy, PeerFactors *factors)
{
    const strata_precond_kind kind =
        method_of(run)->peer_method == peer_cg ? STRATA_PRECOND_IC : STRATA_PRECOND_ILU;
    const Operand *part = kind == STRATA_PRECOND_IC ? &run->problem->lower : &run->problem->a;
    return peer_factorize(&run->scope, &part->csr, kind, policy, factors);
}

static bool try_policy(Run *run)
{
    return factorize(run, run->variant, run->state);
}

/* The peer's libraries cannot invert a diagonal, so it is handed the inverse, untimed. In a complex
 * type only CG uses it, so it is real. */
static bool invert_diagonal(Run *run, void **inverse)
{
    const Space space = space_of(run);
    double *host =
        scope_host(&run->scope, (size_t)part_count(run->device, space.length) * sizeof(double));
    TRY(vector_zeros(&run->scope, space.length, inverse));
    TRY(strata_matrix_diagonal(run->problem->a.matrix, STRATA_I32, 0, STRATA_DEVICE, NULL,
                               *inverse));
    TRY(vector_download(space, *inverse, host));
    for (int64_t i = 0; i < space.length; i++) {
        double *real = &host[part_count(run->device, i)];
        *real = 1 / *real;
    }
    return vector_upload(space, host, *inverse);
}

static bool rival_converged(const Run *run)
{
    const strata_solve_report *report = run->rival->state;
    return report->converged;
}

static bool peer_choose(Run *run)
{
    static const Side policies = {
        .state_bytes = sizeof(PeerFactors), .variants = PEER_POLICIES, .timed = try_policy};
    PeerChoices *choices = run->state;
    const bool is_cg = method_of(run)->peer_method == peer_cg;
    if (!is_cg && is_complex(run->device)) {
        return FAIL("of its solvers, only CG takes complex values");
    }
    const char *lack = is_cg ? problem_lacks(run->problem, NEEDS_SYMMETRIC_POSITIVE) : NULL;
    if (lack != NULL) {
        return FAIL("%s", lack);
    }
    run->once |= !rival_converged(run);
    if (peer_kind(run) == STRATA_PRECOND_JACOBI) {
        return invert_diagonal(run, &choices->inverse_diagonal);
    }
    double factor_ms = 0;
    TRY(fastest_variant(run, &policies, &choices->policy, &factor_ms));
    const PeerRecord *jacobi = &run->problem->records->cg_jacobi;
    if (run->operation->peer->variants > 0 && jacobi->outcome == MEASURED &&
        factor_ms > jacobi->ms) {
        return FAIL("its IC(0) alone takes longer than its CG with Jacobi");
    }
    return true;
}

/* Strata's handle has planned its product by now, so the peer's is prepared untimed too. */
static bool peer_prepare(Run *run)
{
    PeerChoices *choices = run->state;
    return peer_choose(run) &&
           peer_product_create(&run->scope, &run->problem->a.csr, CUSPARSE_SPMV_CSR_ALG1,
                               run->input, run->output, &choices->product);
}

static bool peer_solve(Run *run)
{
    const PeerChoices *choices = run->state;
    PeerSolve peer = {
        .scope = &run->scope,
        .space = space_of(run),
        .a = choices->product,
        .inverse_diagonal = choices->inverse_diagonal,
        .b = run->problem->b,
        .x = run->output,
        .max_iterations =
            iteration_limit(peer_kind(run)) / (rival_converged(run) ? 1 : SECOND_OPINION_DIVISOR),
    };
    TRY(vector_clear(peer.space, peer.x));
    if (peer.inverse_diagonal == NULL) {
        TRY(factorize(run, choices->policy, &peer.factors));
        TRY(peer_factors_analyze_sweeps(&run->scope, run->input, run->output, &peer.factors));
    }
    TRY(vector_norm(peer.space, peer.b, &peer.target));
    peer.target *= solve_tolerance(run);
    TRY(method_of(run)->peer_method(&peer));
    run->iterations = peer.iterations;
    return true;
}

static bool confirm_residual(const Run *run, double slack)
{
    double residual = NAN;
    TRY(true_residual(run, &residual));
    if (!(residual <= slack * solve_tolerance(run))) {
        return FAIL("its residual is %.1e after %" PRId64 " iterations", residual, run->iterations);
    }
    return true;
}

bool confirm_peer_solution(const Run *peer)
{
    return confirm_residual(peer, peer_slack);
}

static bool peer_confirm(Run *run)
{
    return confirm_residual(run, rival_converged(run) ? peer_slack : 1);
}

/* A second opinion follows other rules, so it neither reads nor makes a record. */
static PeerRecord *peer_record(const Run *run)
{
    if (method_of(run)->peer_method != peer_cg || !rival_converged(run)) {
        return NULL;
    }
    PeerRecords *records = run->problem->records;
    if (peer_kind(run) == STRATA_PRECOND_JACOBI) {
        return &records->cg_jacobi;
    }
    return run->operation->peer->variants > 0 && records->cg_ic.outcome == NOT_RUN
               ? &records->cg_ic_if_quicker
               : &records->cg_ic;
}

const Side krylov_peer_side = {.state_bytes = sizeof(PeerChoices),
                               .prepare = peer_prepare,
                               .timed = peer_solve,
                               .finish = peer_confirm,
                               .record = peer_record};
const Side best_krylov_peer_side = {.state_bytes = sizeof(PeerChoices),
                                    .variants = 2,
                                    .prepare = peer_prepare,
                                    .timed = peer_solve,
                                    .finish = peer_confirm,
                                    .record = peer_record};
const Side krylov_peer_again_side = {.state_bytes = sizeof(PeerChoices),
                                     .prepare = peer_prepare,
                                     .timed = peer_solve,
                                     .finish = peer_confirm};
