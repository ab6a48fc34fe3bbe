#include "krylov/ladder.h"

#include "krylov/forecast.h"

static const Recipe recipes[CANDIDATES] = {
    [CANDIDATE_CHEBYSHEV] = {STRATA_PRECOND_CHEBYSHEV, 0},
    [CANDIDATE_JACOBI] = {STRATA_PRECOND_JACOBI, 0},
    [CANDIDATE_AMG] = {STRATA_PRECOND_AMG, 0},
    [CANDIDATE_IC] = {STRATA_PRECOND_IC, 0},
    [CANDIDATE_ILU0] = {STRATA_PRECOND_ILU, 0},
    [CANDIDATE_ILU1] = {STRATA_PRECOND_ILU, 1},
    [CANDIDATE_ILU2] = {STRATA_PRECOND_ILU, 2},
    [CANDIDATE_ILU4] = {STRATA_PRECOND_ILU, 4},
    [CANDIDATE_ILU8] = {STRATA_PRECOND_ILU, 8},
};

/* A few rows, at a boundary or a constraint, do not change what kind of matrix it is. */
static const double dominant_share = 0.95;

/* A rough right side can lose five or six digits before the slow convergence begins. */
static const double tight_tolerance = 1e-7;

/* With fewer, a product takes less time than a sum, and a polynomial saves two sums in three. */
enum { LAUNCH_BOUND_ENTRIES = 1000000 };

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
    /* Multigrid does little for such a matrix, so a long run is likely. */
    const bool polynomial =
        !plan->dominant && plan->solver->matrix->pattern->csr.nnz < LAUNCH_BOUND_ENTRIES;
    add(plan, STRATA_METHOD_CG, polynomial ? CANDIDATE_CHEBYSHEV : CANDIDATE_JACOBI);
    if (plan->dominant) {
        add(plan, STRATA_METHOD_CG, CANDIDATE_AMG);
    }
    if (plan->positive) {
        add(plan, STRATA_METHOD_CG, CANDIDATE_IC);
    }
    add(plan, STRATA_METHOD_CG, CANDIDATE_AMG);
}

static void add_general(Plan *plan)
{
    const bool tried_cg = plan->ladder.count > 0;
    if (plan->dominant && !tried_cg) {
        add(plan, STRATA_METHOD_BICGSTAB, CANDIDATE_JACOBI);
        add(plan, STRATA_METHOD_BICGSTAB, CANDIDATE_AMG);
    }
    add(plan, STRATA_METHOD_BICGSTAB, CANDIDATE_ILU0);
    for (Candidate candidate = CANDIDATE_ILU1; candidate < CANDIDATES; candidate++) {
        add(plan, STRATA_METHOD_GMRES, candidate);
    }
    if (plan->symmetric && plan->positive) {
        add(plan, STRATA_METHOD_MINRES, CANDIDATE_JACOBI);
    }
    add(plan, plan->symmetric ? STRATA_METHOD_MINRES : STRATA_METHOD_GMRES, CANDIDATE_GIVEN);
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
    if (named == STRATA_METHOD_AUTO && plan->symmetric && one_sign) {
        add_definite(plan);
    }
    /* With M fixed, this is the next best thing to CG. It finds out if M does not suit it. */
    if (plan->symmetric && !solver_chooses_precond(solver)) {
        add(plan, STRATA_METHOD_MINRES, CANDIDATE_GIVEN);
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

static double patience_of(const Plan *plan, Traits traits, int index)
{
    const Rung *rung = &plan->ladder.rungs[index];
    const Rung *next = rung + 1;
    const bool has_stronger = index + 1 < plan->ladder.count && next->candidate > CANDIDATE_JACOBI;
    if (has_stronger && (!is_sure(rung->method) || next->method == rung->method)) {
        return break_even(traits, rung->method, recipes[rung->candidate], next->method,
                          recipes[next->candidate]);
    }
    if (!is_sure(rung->method)) {
        return plan->ladder.count > 1 ? MOST_PATIENCE : INFINITY;
    }
    if (!solver_chooses_precond(plan->solver)) {
        return INFINITY;
    }
    /* Without rounding it would end within n iterations. A stall after twice that, or after a
     * quarter of the limit, is taken to mean that there is no solution to find. */
    const double limit =
        fmax((double)default_limit(traits.rows), (double)plan->solver->options.max_iterations);
    return FORECAST_HORIZON * fmin(2 * traits.rows, limit / 4) + MOST_CG_PATIENCE;
}

static void price_rungs(Plan *plan, Traits traits)
{
    for (int k = 0; k < plan->ladder.count; k++) {
        Rung *rung = &plan->ladder.rungs[k];
        rung->cost = iteration_price(traits, rung->method, recipes[rung->candidate]);
        rung->patience = patience_of(plan, traits, k);
    }
}

/* If dominance is slight enough to show that Jacobi would be left, it comes after the others. With
 * a guess or a loose tolerance, its first iterations, which gain the most, may be all that is
 * needed. */
static void postpone_jacobi(Plan *plan, Traits traits)
{
    const strata_solver_options *options = &plan->solver->options;
    Rung *rungs = plan->ladder.rungs;
    const Rung first = rungs[0];
    const bool has_far_to_go =
        !options->use_guess && options->atol == 0 && options->rtol <= tight_tolerance;
    if (!plan->dominant || first.method != STRATA_METHOD_CG ||
        rungs[1].candidate != CANDIDATE_AMG || !has_far_to_go ||
        least_jacobi_iterations(traits, options->rtol) <= first.patience) {
        return;
    }
    plan->ladder.grounds = "symmetric, and too weakly dominant for jacobi";
    rungs[0] = rungs[1];
    rungs[1] = plan->positive ? rungs[2] : first;
    rungs[2] = plan->positive ? first : rungs[2];
    price_rungs(plan, traits);
}

Ladder ladder_plan(const strata_solver *solver, const ValueSurvey *survey)
{
    const double n = solver->space.length;
    Plan plan = {.solver = solver,
                 .symmetric = !survey->far_asymmetric,
                 .positive = (double)survey->rows.positive == n,
                 .negative = (double)survey->rows.negative == n,
                 .dominant = (double)survey->rows.dominant >= dominant_share * n};
    if (!ladder_needs_survey(solver) || survey->non_finite) {
        const bool may_vary = solver->options.precondition != NULL;
        add(&plan, may_vary ? STRATA_METHOD_FGMRES : STRATA_METHOD_GMRES, CANDIDATE_GIVEN);
        plan.ladder.grounds = survey->non_finite ? "not finite" : NULL;
        return plan.ladder;
    }
    plan.ladder.grounds = grounds_of(&plan);
    /* ILU goes through negative pivots, where the symmetric methods would then stop. */
    plan.symmetric &=
        solver->given_precond == NULL || solver->given_precond->kind != STRATA_PRECOND_ILU;
    add_rungs(&plan);
    const Traits traits = traits_of(solver->matrix->pattern->csr, survey->rows, plan.dominant);
    price_rungs(&plan, traits);
    postpone_jacobi(&plan, traits);
    return plan.ladder;
}
