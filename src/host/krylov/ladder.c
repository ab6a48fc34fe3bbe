#include "krylov/ladder.h"

static const Recipe recipes[CANDIDATES] = {
    [CANDIDATE_JACOBI] = {STRATA_PRECOND_JACOBI, 0}, [CANDIDATE_AMG] = {STRATA_PRECOND_AMG, 0},
    [CANDIDATE_IC] = {STRATA_PRECOND_IC, 0},         [CANDIDATE_ILU0] = {STRATA_PRECOND_ILU, 0},
    [CANDIDATE_ILU1] = {STRATA_PRECOND_ILU, 1},      [CANDIDATE_ILU2] = {STRATA_PRECOND_ILU, 2},
    [CANDIDATE_ILU4] = {STRATA_PRECOND_ILU, 4},      [CANDIDATE_ILU8] = {STRATA_PRECOND_ILU, 8},
};

/* A few rows, at a boundary or a constraint, do not change what kind of matrix it is. */
static const double dominant_share = 0.95;

Recipe candidate_recipe(Candidate candidate)
{
    return recipes[candidate];
}

bool solver_chooses_precond(const strata_solver *solver)
{
    return solver->matrix != NULL && solver->given_precond == NULL &&
           solver->options.precondition == NULL;
}

bool ladder_needs_survey(const strata_solver *solver)
{
    const bool chooses_method = solver->options.method == STRATA_METHOD_AUTO &&
                                solver->matrix != NULL && solver->options.precondition == NULL;
    return chooses_method || solver_chooses_precond(solver);
}

typedef struct {
    const strata_solver *solver;
    bool symmetric;
    bool positive; /* The whole diagonal is. */
    bool negative;
    bool dominant;
    Ladder ladder;
} Plan;

/* What the caller has named takes the place of what would be chosen. */
static void add(Plan *plan, strata_method method, Candidate candidate)
{
    const strata_method named = plan->solver->options.method;
    const Rung rung = {.method = named != STRATA_METHOD_AUTO ? named : method,
                       .candidate =
                           solver_chooses_precond(plan->solver) ? candidate : CANDIDATE_GIVEN,
                       .patience = INFINITY};
    Ladder *ladder = &plan->ladder;
    for (int k = 0; k < ladder->count; k++) {
        if (ladder->rungs[k].method == rung.method &&
            ladder->rungs[k].candidate == rung.candidate) {
            return;
        }
    }
    ladder->rungs[ladder->count++] = rung;
}

static void add_definite(Plan *plan)
{
    add(plan, STRATA_METHOD_CG, CANDIDATE_JACOBI);
    if (plan->positive) {
        add(plan, STRATA_METHOD_CG, plan->dominant ? CANDIDATE_AMG : CANDIDATE_IC);
        add(plan, STRATA_METHOD_CG, plan->dominant ? CANDIDATE_IC : CANDIDATE_AMG);
    }
}

static void add_general(Plan *plan)
{
    if (plan->dominant && !plan->symmetric) {
        add(plan, STRATA_METHOD_BICGSTAB, CANDIDATE_JACOBI);
    }
    add(plan, STRATA_METHOD_BICGSTAB, CANDIDATE_ILU0);
    for (Candidate candidate = CANDIDATE_ILU1; candidate < CANDIDATES; candidate++) {
        add(plan, STRATA_METHOD_GMRES, candidate);
    }
    const bool suits_minres = plan->symmetric && solver_chooses_precond(plan->solver);
    add(plan, suits_minres ? STRATA_METHOD_MINRES : STRATA_METHOD_GMRES, CANDIDATE_GIVEN);
}

static void add_rungs(Plan *plan)
{
    const strata_solver *solver = plan->solver;
    const strata_method named = solver->options.method;
    const bool one_sign = plan->positive || plan->negative;
    if (named == STRATA_METHOD_CG || named == STRATA_METHOD_MINRES) {
        if (named == STRATA_METHOD_CG && one_sign) {
            add_definite(plan);
        } else if (plan->positive) {
            add(plan, named, CANDIDATE_JACOBI);
        }
        add(plan, named, CANDIDATE_GIVEN);
        return;
    }
    /* ILU goes through negative pivots, where CG would then stop. */
    const bool given_ilu =
        solver->given_precond != NULL && solver->given_precond->kind == STRATA_PRECOND_ILU;
    if (named == STRATA_METHOD_AUTO && plan->symmetric && one_sign && !given_ilu) {
        add_definite(plan);
    }
    add_general(plan);
}

static const char *grounds_of(const Plan *plan)
{
    if (!plan->symmetric) {
        return plan->dominant ? "not symmetric, but diagonally dominant"
                              : "neither symmetric nor diagonally dominant";
    }
    if (!plan->positive && !plan->negative) {
        return "symmetric, but not definite";
    }
    return plan->dominant ? "symmetric and diagonally dominant"
                          : "symmetric, with a diagonal of one sign";
}

/* Such a method converges in the end, so only a better preconditioner is a reason to leave it. */
static bool is_sure(strata_method method)
{
    return method == STRATA_METHOD_CG || method == STRATA_METHOD_MINRES;
}

static void set_patience(Ladder *ladder, Traits traits)
{
    for (int k = 0; k < ladder->count; k++) {
        Rung *rung = &ladder->rungs[k];
        const Rung *next = k + 1 < ladder->count ? rung + 1 : NULL;
        rung->cost = iteration_price(traits, rung->method, recipes[rung->candidate]);
        if (next != NULL && next->candidate != CANDIDATE_GIVEN &&
            (!is_sure(rung->method) || next->method == rung->method)) {
            rung->patience = break_even(traits, rung->method, recipes[rung->candidate],
                                        next->method, recipes[next->candidate]);
        } else if (!is_sure(rung->method) && ladder->count > 1) {
            rung->patience = MOST_PATIENCE;
        }
    }
}

Ladder ladder_plan(const strata_solver *solver, const ValueSurvey *survey)
{
    const int32_t n = solver->space.length;
    Plan plan = {.solver = solver,
                 .symmetric = !survey->far_asymmetric,
                 .positive = survey->positive_diagonals == n,
                 .negative = survey->negative_diagonals == n,
                 .dominant = survey->dominant_rows >= dominant_share * n};
    if (!ladder_needs_survey(solver) || survey->non_finite) {
        const bool may_vary = solver->options.precondition != NULL;
        add(&plan, may_vary ? STRATA_METHOD_FGMRES : STRATA_METHOD_GMRES, CANDIDATE_GIVEN);
        plan.ladder.grounds = survey->non_finite ? "not finite" : NULL;
        return plan.ladder;
    }
    add_rungs(&plan);
    plan.ladder.grounds = grounds_of(&plan);
    /* Each row that depends on the one before it adds a level, so the mean run of them is a cheap
     * lower bound of the depth. */
    const Traits traits = {.rows = n,
                           .entries = solver->matrix->pattern->csr.nnz,
                           .depth = n / fmax(1, n - survey->chained_rows),
                           .dominant = plan.dominant};
    set_patience(&plan.ladder, traits);
    return plan.ladder;
}
