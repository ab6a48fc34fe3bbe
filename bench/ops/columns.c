/* Eight right sides under multigrid in one call, against a call for each. The set-up is not timed.
 */
#include "core/compare.h"
#include "core/vector.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "ops/solve.h"

#include <math.h>

enum { COLUMNS = 8 };

/* The peer's variants. */
enum { ALL_COLUMNS, FIRST_COLUMN };

typedef struct {
    strata_solve_report reports[COLUMNS];
    strata_solver *solver;
} State;

static bool set_up(Run *run)
{
    State *state = run->state;
    TRY(renew_with_facts(run));
    TRY(strata_solver_create_from_settings(run->fresh.matrix, NULL, NULL, "precond=amg",
                                           &state->solver));
    scope_own(&run->scope, state->solver, release_solver);
    state->reports[0].size = sizeof state->reports[0];
    return true;
}

/* The operands are taken as column-major. */
static void *column_of(const Run *run, void *block, int column)
{
    return (char *)block + value_bytes(run->device, run->problem->a.csr.rows * column);
}

/* Its iterations are the most that a column takes. */
static bool solve_in_calls(Run *run, int calls, int width)
{
    State *state = run->state;
    const int64_t rows = run->problem->a.csr.rows;
    for (int k = 0; k < calls; k++) {
        TRY(strata_solver_solve_block(state->solver, STRATA_PLAIN, STRATA_DEVICE,
                                      STRATA_COLUMN_MAJOR, width, column_of(run, run->input, k),
                                      rows, column_of(run, run->output, k), rows, state->reports));
        for (int j = 0; j < width; j++) {
            const int64_t iterations = state->reports[j].iterations;
            run->iterations = iterations > run->iterations ? iterations : run->iterations;
            run->once |= !state->reports[j].converged;
        }
    }
    return true;
}

static bool solve_together(Run *run)
{
    return solve_in_calls(run, 1, COLUMNS);
}

static bool solve_in_turn(Run *run)
{
    return solve_in_calls(run, run->variant == FIRST_COLUMN ? 1 : COLUMNS, 1);
}

/* Each column is checked as a solve of its own, and the row has the largest error. */
static bool check_columns(const Run *strata, const Run *peer, Row *row)
{
    (void)peer;
    State *state = strata->state;
    Problem problem = *strata->problem;
    Run one = *strata;
    one.problem = &problem;
    double largest = 0;
    for (int j = 0; j < COLUMNS && row->verdict != WRONG; j++) {
        problem.b = column_of(strata, strata->input, j);
        one.output = column_of(strata, strata->output, j);
        one.state = &state->reports[j];
        TRY(check_residual(&one, NULL, row));
        largest = row->error <= largest || isnan(largest) ? largest : row->error;
    }
    row->error = largest;
    return true;
}

static const char *never_absent(const Device *device)
{
    (void)device;
    return NULL;
}

static const Side together = {
    .state_bytes = sizeof(State), .prepare = set_up, .timed = solve_together};
static const Side in_turn = {
    .state_bytes = sizeof(State), .prepare = set_up, .timed = solve_in_turn};
static const OptionalPeer itself = {"Strata, with one column at a time", never_absent};
static const ExtraVariant one_column = {"one_column_ms", FIRST_COLUMN};
static const char *const problems[] = {"poisson3d", "cube", NULL};

const Operation solve8_operation = {
    .name = "solve8",
    .problems = problems,
    .needs = NEEDS_DIAGONAL,
    .without_lower = true,
    .names_size = true,
    .width = COLUMNS,
    .strata = &together,
    .peer = &in_turn,
    .optional_peer = &itself,
    .extra = &one_column,
    .check = check_columns,
};
