/* Strata's default solve, set-up included, against hypre's BoomerAMG. */
#include "ops/handles.h"
#include "ops/operations.h"
#include "ops/solve.h"
#include "peer/boomeramg.h"

typedef struct {
    BoomerSystem *system;
    int64_t pool_bytes_before;
} PeerState;

static bool solve(Run *run)
{
    return solve_with(run, run->fresh.matrix, NULL, STRATA_METHOD_AUTO, 0);
}

static bool peer_assemble(Run *run)
{
    PeerState *state = run->state;
    TRY(boomeramg_assemble(&run->operands, run->problem, &state->system));
    return device_watch_pool(run->device, &state->pool_bytes_before);
}

static bool peer_solve(Run *run)
{
    const PeerState *state = run->state;
    BoomerReport report = {0};
    TRY(boomeramg_solve(&run->scope, state->system, run->variant, solve_tolerance(run), &report));
    run->iterations = report.iterations;
    run->settings = report.settings;
    return true;
}

static bool peer_confirm(Run *run)
{
    const PeerState *state = run->state;
    int64_t peak_bytes = 0;
    TRY(device_pool_peak(run->device, &peak_bytes));
    run->pool_bytes = peak_bytes - state->pool_bytes_before;
    TRY(boomeramg_solution(state->system, run->output));
    return confirm_peer_solution(run);
}

static PeerRecord *peer_record(const Run *run)
{
    return &run->problem->records->boomeramg[run->variant];
}

static const Side side_with_facts = {
    .state_bytes = sizeof(strata_solve_report), .renew = renew_with_facts, .timed = solve};
static const Side bare_side = {
    .state_bytes = sizeof(strata_solve_report), .renew = renew_counted_a, .timed = solve};
static const Side peer_side = {.state_bytes = sizeof(PeerState),
                               .variants = BOOMERAMG_VARIANTS,
                               .prepare = peer_assemble,
                               .timed = peer_solve,
                               .finish = peer_confirm,
                               .record = peer_record};

static const OptionalPeer boomeramg = {"hypre's BoomerAMG on the GPU, with its fastest settings",
                                       boomeramg_absence};

static const char *const gallery_problems[] = {"poisson3d", NULL};

const Operation application_operation = {
    .name = "application",
    .problems = gallery_problems,
    .on_applications = true,
    .needs = NEEDS_SQUARE,
    .without_lower = true,
    .names_size = true,
    .skips_rehearsal = true,
    .width = 1,
    .strata = &side_with_facts,
    .peer = &peer_side,
    .optional_peer = &boomeramg,
    .check = check_residual,
};

const Operation application_bare_operation = {
    .name = "application-bare",
    .problems = gallery_problems,
    .on_applications = true,
    .needs = NEEDS_SQUARE,
    .without_lower = true,
    .names_size = true,
    .skips_rehearsal = true,
    .width = 1,
    .strata = &bare_side,
    .peer = &peer_side,
    .optional_peer = &boomeramg,
    .check = check_residual,
};
