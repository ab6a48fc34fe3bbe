/* Every solve starts at the foot of the ladder, so that its result does not depend on the solves
 * before it. The preconditioners that they set up are kept, though (stock.c). */
#include "krylov/choice.h"

#include "krylov/account.h"
#include "krylov/ladder.h"
#include "krylov/operations.h"
#include "krylov/stock.h"

/* The stage that is returned to may run on until its forecast is this many times the limit. */
static const double last_patience = 4;

typedef struct Choice {
    int64_t version; /* The matrix's, at the latest survey. */
    Ladder ladder;
    Stock stock;
    Account account;
} Choice;

static strata_status plan(strata_solver *solver)
{
    Choice *choice = solver->choice;
    const strata_matrix *matrix = solver->matrix;
    ValueSurvey survey = {0};
    if (ladder_needs_survey(solver)) {
        /* A replayed graph changes the values without a word. */
        if (choice->stock.epoch > 0 && choice->version == matrix->version &&
            !matrix->update_was_captured) {
            return STRATA_OK;
        }
        TRY(solver->context->backend->values->survey(
            solver->context, matrix->type, matrix->pattern->csr, matrix->values, &survey));
        choice->version = matrix->version;
    }
    choice->stock.epoch++;
    choice->ladder = ladder_plan(solver, &survey);
    return STRATA_OK;
}

static strata_status engage(strata_solver *solver, const Rung *rung)
{
    strata_precond *precond = solver->given_precond;
    if (rung->candidate != CANDIDATE_GIVEN) {
        TRY(stock_prepare(&solver->choice->stock, solver, rung->candidate, &precond));
    }
    return workspace_engage(solver, krylov_method(rung->method), precond);
}

/* Engages the first rung from *index on that can be, and leaves its index there, or the count. A
 * solve can do without a rung for which there is no room, unless it is a cheap one at the start. */
static strata_status engage_from(strata_solver *solver, bool under_way, int *index)
{
    Choice *choice = solver->choice;
    for (; *index < choice->ladder.count; ++*index) {
        const Rung *rung = &choice->ladder.rungs[*index];
        const strata_status status = engage(solver, rung);
        const bool optional = under_way || rung->candidate > CANDIDATE_JACOBI;
        if (!is_refusal(status) && !(optional && status == STRATA_ERROR_OUT_OF_MEMORY)) {
            return status;
        }
        account_refusal(&choice->account, krylov_method(rung->method),
                        candidate_recipe(rung->candidate), status);
    }
    return STRATA_OK;
}

static strata_status engage_first(strata_solver *solver, int *index)
{
    TRY(plan(solver));
    account_begin(&solver->choice->account, solver->choice->ladder.grounds);
    *index = 0;
    return engage_from(solver, false, index);
}

strata_status choice_create(strata_solver *solver)
{
    solver->choice = arena_host(&solver->arena, sizeof(Choice));
    TRY(arena_status(&solver->arena));
    int index = 0;
    return engage_first(solver, &index);
}

void choice_release(strata_solver *solver)
{
    if (solver->choice != NULL) {
        stock_release(&solver->choice->stock);
    }
}

static strata_status describe_precond(strata_precond *precond, strata_solve_report *report)
{
    strata_pivot_report pivots = {.size = sizeof pivots};
    if (precond != NULL) {
        TRY(strata_precond_check(precond, &pivots));
    }
    report->precond_kind = precond != NULL ? precond->kind : STRATA_PRECOND_NONE;
    report->precond = precond;
    report->fill = precond != NULL ? precond->options.fill : 0;
    report->relative_shift = pivots.relative_shift;
    report->inserted_diagonals = pivots.inserted_diagonals;
    report->replaced_pivots = pivots.replaced_pivots;
    return STRATA_OK;
}

typedef struct {
    Solve solve;
    strata_solve_report *report;
    StageEnd end;          /* The latest. */
    int floors;            /* Stages that ended at the rounding floor. */
    const Rung *best;      /* Of those that were abandoned, the one that was nearest its end, */
    double best_remainder; /* by this price. */
} Climb;

/* Runs the rung that is engaged. */
static strata_status run_rung(Climb *climb, const Rung *rung, double patience)
{
    Solve *solve = &climb->solve;
    climb->report->method = rung->method;
    const double first_residual = solve->residual;
    TRY(solve_run_stage(solve, patience, &climb->end));
    const StageEnd end = climb->end;
    Choice *choice = solve->solver->choice;
    account_stage(&choice->account, solve, climb->report, end);
    if (rung->candidate == CANDIDATE_AMG) {
        stock_judge_levels(&choice->stock, solve, first_residual, end);
    }
    climb->floors += end.at_rounding_floor;
    const bool within_reach = end.abandoned && end.forecast <= (double)solve->limit;
    if (within_reach && end.forecast * rung->cost < climb->best_remainder) {
        climb->best = rung;
        climb->best_remainder = end.forecast * rung->cost;
    }
    return STRATA_OK;
}

/* One floor may be an unstable preconditioner's, but two are the matrix's. */
static bool is_settled(const Climb *climb)
{
    const Solve *solve = &climb->solve;
    return climb->end.reason == STRATA_REASON_CONVERGED || !isfinite(solve->residual) ||
           !isfinite(solve->b_norm) || solve->halted || solve->iterations >= solve->limit ||
           climb->floors > 1;
}

/* Whether the way that one rung ended shows that another would do no better. */
static bool rules_out(const Climb *climb, const Rung *ended, const Rung *other)
{
    /* With any M but multigrid, it was A that CG found indefinite. */
    if (climb->end.reason == STRATA_REASON_INDEFINITE) {
        return ended->candidate != CANDIDATE_AMG && other->method == STRATA_METHOD_CG;
    }
    /* Where fill has left pivots at zero, the order of the rows is at fault. */
    const bool needs_pivoting = climb->report->fill > 0 && climb->report->replaced_pivots > 0;
    return needs_pivoting && candidate_recipe(other->candidate).fill > 0;
}

static int rung_after(const Climb *climb, const Ladder *ladder, int index)
{
    int next = index + 1;
    while (next < ladder->count && rules_out(climb, &ladder->rungs[index], &ladder->rungs[next])) {
        next++;
    }
    return next;
}

static strata_status resume_with(Climb *climb, const Rung *rung, double patience)
{
    TRY(describe_precond(climb->solve.solver->precond, climb->report));
    TRY(solve_resume(&climb->solve));
    return run_rung(climb, rung, patience);
}

static strata_status climb_ladder(Climb *climb, int index)
{
    strata_solver *solver = climb->solve.solver;
    const Ladder *ladder = &solver->choice->ladder;
    TRY(run_rung(climb, &ladder->rungs[index], ladder->rungs[index].patience));
    while (!is_settled(climb) && index < ladder->count) {
        index = rung_after(climb, ladder, index);
        TRY(engage_from(solver, true, &index));
        if (index < ladder->count) {
            TRY(resume_with(climb, &ladder->rungs[index], ladder->rungs[index].patience));
        }
    }
    if (is_settled(climb) || climb->best == NULL) {
        return STRATA_OK;
    }
    TRY(engage(solver, climb->best));
    return resume_with(climb, climb->best, last_patience * (double)climb->solve.limit);
}

strata_status choice_solve(strata_solver *solver, const void *b, void *x,
                           strata_solve_report *report)
{
    int index = 0;
    TRY(engage_first(solver, &index));
    TRY(defer_failure(solver, describe_precond(solver->precond, report)));
    Climb climb = {
        .solve = {.solver = solver, .b = b, .x = x, .keeps_best = solver_chooses_precond(solver)},
        .report = report,
        .best_remainder = INFINITY};
    TRY(solve_begin(&climb.solve));
    TRY(climb_ladder(&climb, index));
    stock_end_solve(&solver->choice->stock, solver, !is_settled(&climb));

    report->reason = climb.end.reason;
    report->converged = report->reason == STRATA_REASON_CONVERGED;
    report->iterations = climb.solve.iterations;
    report->residual = climb.solve.residual;
    report->relative_residual = relative_residual(&climb.solve, climb.solve.residual);
    report->account = solver->choice->account.text;
    report->advice = advice_after(climb.end, solver->space.type, solver_chooses_precond(solver));
    return STRATA_OK;
}
