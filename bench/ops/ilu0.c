/* ILU(0): its set-up, its refactorization, and x = U^-1 L^-1 b, by which all three are checked. */
#include "core/compare.h"
#include "core/vector.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "peer/factors.h"

typedef struct {
    strata_precond *precond;
    Operand changing;
} Factors;

static bool set_up(Run *run)
{
    Factors *factors = run->state;
    return make_precond(&run->scope, run->fresh.matrix, STRATA_PRECOND_ILU, NULL,
                        &factors->precond);
}

static bool renew_and_set_up(Run *run)
{
    return renew_a(run) && set_up(run);
}

static bool set_up_stale(Run *run)
{
    const Operand *a = &run->problem->a;
    Factors *factors = run->state;
    Operand *changing = &factors->changing;
    TRY(operand_scaled(&run->operands, a, STALE_SCALE, changing));
    TRY(make_precond(&run->scope, changing->matrix, STRATA_PRECOND_ILU, NULL, &factors->precond));
    TRY(vector_copy((Space){run->device, a->csr.nnz}, a->csr.values, (void *)changing->csr.values));
    return SUCCEEDS(strata_matrix_values_changed(changing->matrix));
}

static bool refactor(Run *run)
{
    const Factors *factors = run->state;
    return SUCCEEDS(strata_precond_enqueue_update(factors->precond, factors->changing.matrix));
}

static bool apply(Run *run)
{
    const Factors *factors = run->state;
    return SUCCEEDS(strata_precond_apply(factors->precond, STRATA_PLAIN, run->input, run->output));
}

static bool peer_set_up_from(Run *run, const strata_csr *csr)
{
    TRY(peer_factorize(&run->scope, csr, STRATA_PRECOND_ILU, run->variant, run->state));
    return peer_factors_analyze_sweeps(&run->scope, run->input, run->output, run->state);
}

static bool peer_set_up(Run *run)
{
    return peer_set_up_from(run, &run->problem->a.csr);
}

static bool peer_set_up_stale(Run *run)
{
    Operand stale = {0};
    TRY(operand_scaled(&run->operands, &run->problem->a, STALE_SCALE, &stale));
    return peer_set_up_from(run, &stale.csr);
}

static bool peer_refactor(Run *run)
{
    return peer_factors_update(run->state, run->problem->a.csr.values);
}

static bool peer_apply(Run *run)
{
    return peer_factors_apply(run->state, run->input, run->output);
}

const Operation ilu0_setup_operation = {
    .name = "ilu0-setup",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .strata =
        &(const Side){
            .state_bytes = sizeof(Factors), .renew = renew_a, .timed = set_up, .finish = apply},
    .peer = &(const Side){.state_bytes = sizeof(PeerFactors),
                          .variants = PEER_POLICIES,
                          .timed = peer_set_up,
                          .finish = peer_apply},
    .check = check_inverse_outputs,
};

const Operation ilu0_refactor_operation = {
    .name = "ilu0-refactor",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .strata = &(const Side){.state_bytes = sizeof(Factors),
                            .prepare = set_up_stale,
                            .timed = refactor,
                            .finish = apply},
    .peer = &(const Side){.state_bytes = sizeof(PeerFactors),
                          .variants = PEER_POLICIES,
                          .prepare = peer_set_up_stale,
                          .timed = peer_refactor,
                          .finish = peer_apply},
    .check = check_inverse_outputs,
};

const Operation ilu0_apply_operation = {
    .name = "ilu0-apply",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .strata =
        &(const Side){.state_bytes = sizeof(Factors), .prepare = renew_and_set_up, .timed = apply},
    .peer = &(const Side){.state_bytes = sizeof(PeerFactors),
                          .prepare = peer_set_up,
                          .timed = peer_apply},
    .check = check_inverse_outputs,
};
