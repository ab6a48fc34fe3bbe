#include "solver/choice.h"

#include "krylov/methods.h"
#include "krylov/solve.h"
#include "precond/precond.h"
#include "settings/parse.h"
#include "settings/parts.h"
#include "solver/costs.h"

/* What is found about the matrix, and about what the caller has named. */
enum {
    /* Hermitian, if A is complex. To within rounding, or because the caller has named CG or MINRES.
     */
    SYMMETRIC = 1 << 0,
    POSITIVE = 1 << 1,         /* The whole diagonal is positive. */
    ONE_SIGN = 1 << 2,         /* The whole diagonal has one sign. */
    DOMINANT = 1 << 3,         /* Nearly all rows are diagonally dominant. */
    SMALL = 1 << 4,            /* Launches and dot products take longer than a product with A. */
    SYMMETRIC_METHOD = 1 << 5, /* The caller has named CG or MINRES. */
    FIXED_PRECOND = 1 << 6,    /* The caller has named or given M. */
    /* A may be definite, being symmetric with a diagonal of one sign, and the caller allows CG. */
    TRY_CG = 1 << 7,
    /* Multigrid can know the near-null vectors: A is dominant, or most rows sum to zero, as in
     * diffusion and in elasticity, or the caller has stated them. */
    DIFFUSIVE = 1 << 8,
    /* The rows' sums are so small that Jacobi is predicted to lose to what follows it. */
    JACOBI_TOO_SLOW = 1 << 9,
    HOLLOW = 1 << 10,             /* So much of the diagonal is zero that rows need exchanging. */
    COMPLETE_PRECOND = 1 << 11,   /* The caller's M is a complete factorization. */
    DIRECT_IS_QUICKEST = 1 << 12, /* A trial of ILU is predicted to cost more than it may save. */
    PRECOND_HAS_PARTS = 1 << 13,  /* The caller's M is made of two parts. */
    /* Fields are stated, or the diagonal has one sign and zeros. And A is too large to just factor.
     */
    SADDLE_POINT = 1 << 14,
    BLOCKED = 1 << 15,           /* Nodes have several unknowns, and A is likewise large. */
    COMPLEX_SYMMETRIC = 1 << 16, /* A equals its plain transpose, but is not Hermitian. */
    SMALL_BLOCKS = 1 << 17,      /* A is many small systems, which IC(0) solves exactly. */
    TINY = 1 << 18,              /* CG with Jacobi runs in one block of threads. */
};

#define AMG "precond=amg precond.store_f32=true"
#define ILU "precond=ilu precond.insert_diagonal=true"
#define AUGMENTED "precond=direct precond.augmented=true"
#define SCHUR "precond=schur precond.store_f32=true"
#define CPR "precond=cpr precond.store_f32=true"
#define LONG_GMRES "method=gmres restart=100 "
#define REPLACE_SMALL_PIVOTS "precond.relative_threshold=1e-4"

/* A solve tries, in this order, each row whose conditions hold. A method or a preconditioner that
 * the caller has named takes the place of the row's, and a row that then repeats another is
 * dropped.
 */
static const struct {
    unsigned all_of;
    unsigned none_of;
    const char *settings;
    const char *repair;
} rules[] = {
    // clang-format off
    /* Flexible GMRES refines a direct solution with the fewest solves. */
    {COMPLETE_PRECOND, 0,                   "method=fgmres", NULL},
    {PRECOND_HAS_PARTS, 0,                  LONG_GMRES, NULL},

    /* Zeros on the diagonal stop ILU. They may be a constraint's, or lie within a node's block. */
    {SADDLE_POINT,     TRY_CG | FIXED_PRECOND,           LONG_GMRES SCHUR, NULL},
    {BLOCKED | HOLLOW, SYMMETRIC_METHOD | FIXED_PRECOND, LONG_GMRES CPR, NULL},
    {BLOCKED | HOLLOW, SYMMETRIC_METHOD | FIXED_PRECOND, LONG_GMRES CPR " precond.weights=diagonal", NULL},
    {DIRECT_IS_QUICKEST, SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres precond=direct", NULL},
    {DIRECT_IS_QUICKEST, SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres " AUGMENTED, NULL},

    /* Start with what needs no set-up. Where multigrid will do little a long run is likely, and a
     * polynomial of degree 3 needs only a third of the iterations that the limit allows. */
    {TRY_CG | DIFFUSIVE, JACOBI_TOO_SLOW,   "method=cg precond=jacobi", NULL},
    {TRY_CG | SMALL,     DIFFUSIVE | TINY,  "method=cg precond=chebyshev", NULL},
    {TRY_CG | TINY,      DIFFUSIVE,         "method=cg precond=jacobi", NULL},
    {TRY_CG,             DIFFUSIVE | SMALL, "method=cg precond=jacobi", NULL},

    {TRY_CG | POSITIVE | SMALL_BLOCKS, 0, "method=cg precond=ic precond.grow_shift=true", NULL},
    {TRY_CG | DIFFUSIVE, 0,                 "method=cg " AMG, NULL},
    {TRY_CG | POSITIVE,  0,                 "method=cg precond=ic precond.grow_shift=true", NULL},
    {TRY_CG,             DIFFUSIVE,         "method=cg " AMG, NULL},
    {TRY_CG,             0,                 "method=cg precond=direct", NULL},
    {TRY_CG | JACOBI_TOO_SLOW, 0,           "method=cg precond=jacobi", NULL},

    /* With M fixed, this is the next best thing to CG. It stops if M does not suit it. */
    {SYMMETRIC | FIXED_PRECOND, 0, "method=minres", NULL},

    /* COCG takes half of BiCGSTAB's products. */
    {COMPLEX_SYMMETRIC,             SYMMETRIC_METHOD | FIXED_PRECOND | HOLLOW | JACOBI_TOO_SLOW, "method=cocg precond=jacobi", NULL},
    {COMPLEX_SYMMETRIC | DIFFUSIVE, SYMMETRIC_METHOD | FIXED_PRECOND,                            "method=cocg " AMG, NULL},
    {COMPLEX_SYMMETRIC,             SYMMETRIC_METHOD | FIXED_PRECOND | HOLLOW,                   "method=cocg " ILU, REPLACE_SMALL_PIVOTS},

    {DIFFUSIVE, COMPLEX_SYMMETRIC | TRY_CG | SYMMETRIC_METHOD | JACOBI_TOO_SLOW, "method=bicgstab precond=jacobi", NULL},
    {DIFFUSIVE, TRY_CG | SYMMETRIC_METHOD,                   "method=bicgstab " AMG, NULL},

    /* For any matrix: more and more fill, with the method whose residual never grows. A small one
     * is quicker to factor completely. */
    {0, SYMMETRIC_METHOD, "method=bicgstab " ILU,                REPLACE_SMALL_PIVOTS},
    {SMALL, SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres precond=direct", NULL},
    {SMALL, SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres " AUGMENTED, NULL},
    {BLOCKED, SYMMETRIC_METHOD | FIXED_PRECOND, LONG_GMRES CPR, NULL},
    {BLOCKED, SYMMETRIC_METHOD | FIXED_PRECOND, LONG_GMRES CPR " precond.weights=diagonal", NULL},
    {0, SYMMETRIC_METHOD, "method=gmres " ILU " precond.fill=1", REPLACE_SMALL_PIVOTS},
    {0, SYMMETRIC_METHOD, "method=gmres " ILU " precond.fill=2", REPLACE_SMALL_PIVOTS},
    {0, SYMMETRIC_METHOD, "method=gmres " ILU " precond.fill=4", REPLACE_SMALL_PIVOTS},
    {0, SYMMETRIC_METHOD, "method=gmres " ILU " precond.fill=8", REPLACE_SMALL_PIVOTS},
    {0,         SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres precond=direct", NULL},
    {0,         SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres " AUGMENTED, NULL},
    {SYMMETRIC, SYMMETRIC_METHOD | FIXED_PRECOND, "method=fgmres precond=lu", NULL},

    /* The last resorts have no factors that could be unstable. */
    {SYMMETRIC | POSITIVE, 0,                "method=minres precond=jacobi", NULL},
    {SYMMETRIC,            0,                "method=minres precond=none", NULL},
    {0,                    SYMMETRIC,        "method=gmres precond=none", NULL},
    // clang-format on
};

/* On a small mesh, many rows lie beside a boundary. */
static const double zero_sum_share = 0.5;

/* ILU can make up for a few zeros on the diagonal, by replacing its pivots there. */
static const double hollow_share = 0.05;
enum { LEAST_HOLLOW_ROWS = 16 };
/* With more zeros, this is the chance that ILU converges on a symmetric matrix. Without symmetry it
 * hardly ever does. */
static const double saddle_point_chance = 0.15;

/* A few constraints do not make a field. */
static const double least_field_share = 0.01;
/* Schur and CPR are tried only if their least cost is under this share of a direct solve's. Many
 * matrices only resemble a flow's, and a trial that fails takes several times its least cost. */
static const double trial_share = 0.2;

enum { SMALL_ENTRIES = 1000000 };

/* A rough right side can lose five or six digits before the slow convergence begins. */
static const double tight_tolerance = 1e-7;

/* BiCGSTAB or restarted GMRES that seems to need more iterations than this may never converge. */
static const double highest_threshold = 1000;
/* CG will converge, so it is given longer: half of the least default iteration limit. */
static const double highest_cg_threshold = 5000;

bool attempts_are_alike(const Attempt *first, const Attempt *second)
{
    return first->method == second->method &&
           precond_settings_equal(&first->precond, &second->precond);
}

bool precond_is_automatic(Constraints constraints)
{
    return constraints.pattern != NULL && constraints.given_precond == NULL &&
           !constraints.precond_varies && constraints.settings->precond.kind == AUTO;
}

bool choice_needs_statistics(Constraints constraints)
{
    const bool chooses_method = constraints.settings->method == STRATA_METHOD_AUTO &&
                                constraints.pattern != NULL && !constraints.precond_varies;
    return chooses_method || precond_is_automatic(constraints);
}

/* A preconditioner that is the same in every attempt is left out of the comparison. */
static SolverCost cost_of(Constraints constraints, MatrixProfile profile, const Attempt *attempt)
{
    SolverCost cost = {.method = krylov_method(attempt->method), .precond = {.gain = 1}};
    if (!precond_is_automatic(constraints)) {
        return cost;
    }
    /* Of the kinds in the rules, only Jacobi and the identity state no cost. */
    cost.is_diagonal = precond_kind(&attempt->precond)->cost == NULL;
    if (!cost.is_diagonal) {
        cost.precond = precond_kind(&attempt->precond)->cost(profile, &attempt->precond);
    }
    return cost;
}

static const PrecondSettings *fixed_precond(Constraints constraints)
{
    return constraints.given_precond != NULL ? constraints.given_precond
                                             : &constraints.settings->precond;
}

static strata_method method_for(Constraints constraints, const Settings *chosen)
{
    if (constraints.settings->method != STRATA_METHOD_AUTO) {
        return (strata_method)constraints.settings->method;
    }
    return precond_settings_vary(fixed_precond(constraints)) ? STRATA_METHOD_FGMRES
                                                             : (strata_method)chosen->method;
}

static strata_status add_attempt(Constraints constraints, const char *text, const char *repair,
                                 Plan *plan)
{
    const Settings *named = constraints.settings;
    Settings chosen = settings_default();
    TRY(settings_parse(text, &chosen));
    const bool is_automatic = precond_is_automatic(constraints);
    if (chosen.precond.kind == STRATA_PRECOND_ILU && constraints.blocks_pay) {
        chosen.precond.unknowns_per_node = constraints.block_size;
    }
    const bool restart_is_open = constraints.longest_restart > named->restart;
    Attempt attempt = {.method = method_for(constraints, &chosen),
                       .restart = (int32_t)(restart_is_open ? chosen.restart : named->restart),
                       .precond = is_automatic ? chosen.precond : named->precond,
                       .repair = is_automatic ? repair : NULL,
                       .switch_threshold = INFINITY};
    if (krylov_method(attempt.method)->needs_symmetry ||
        krylov_method(attempt.method)->is_bilinear) {
        prefer_symmetric_form(&attempt.precond);
    }
    for (const Attempt *earlier = plan->attempts; earlier < plan->attempts + plan->count;
         earlier++) {
        if (attempts_are_alike(earlier, &attempt)) {
            return STRATA_OK;
        }
    }
    plan->attempts[plan->count++] = attempt;
    return STRATA_OK;
}

/* However cheap resident iterations are, each counts towards the caller's limit. */
static double break_even_within_limit(Constraints constraints, MatrixProfile profile,
                                      const Attempt *attempt)
{
    SolverCost present = cost_of(constraints, profile, attempt);
    const SolverCost next = cost_of(constraints, profile, attempt + 1);
    const double by_time = break_even_iterations(profile, present, next);
    const int64_t limit = constraints.settings->max_iterations;
    present.is_diagonal = false;
    return limit == AUTO
               ? by_time
               : fmin(by_time, fmax((double)limit, break_even_iterations(profile, present, next)));
}

static double switch_threshold_of(Constraints constraints, MatrixProfile profile, const Plan *plan,
                                  int index)
{
    const Attempt *attempt = &plan->attempts[index];
    const Attempt *next = attempt + 1;
    /* CG and MINRES converge in the end, so only a better preconditioner is a reason to leave. */
    const bool will_converge = krylov_method(attempt->method)->needs_symmetry;
    if (index + 1 < plan->count && next->has_set_up &&
        (!will_converge || next->method == attempt->method)) {
        return fmin(break_even_within_limit(constraints, profile, attempt),
                    attempt->method == STRATA_METHOD_CG ? highest_cg_threshold : highest_threshold);
    }
    if (!will_converge) {
        return plan->count > 1 ? highest_threshold : INFINITY;
    }
    if (!precond_is_automatic(constraints)) {
        return INFINITY;
    }
    /* Without rounding they end within n iterations. A forecast counts for at most FORECAST_HORIZON
     * times the iterations so far, so this threshold lets them stall for 2 n, or for a quarter of
     * the limit. After that there is probably no solution to find. */
    const double limit =
        fmax((double)default_limit(profile.rows), (double)constraints.settings->max_iterations);
    return FORECAST_HORIZON * fmin(2 * profile.rows, limit / 4) + highest_cg_threshold;
}

static strata_status apply_rules(Constraints constraints, MatrixProfile profile, unsigned facts,
                                 Plan *plan)
{
    plan->count = 0;
    for (size_t k = 0; k < sizeof rules / sizeof *rules; k++) {
        if ((facts & rules[k].all_of) == rules[k].all_of && (facts & rules[k].none_of) == 0) {
            TRY(add_attempt(constraints, rules[k].settings, rules[k].repair, plan));
        }
    }
    for (Attempt *attempt = plan->attempts; attempt < plan->attempts + plan->count; attempt++) {
        const SolverCost cost = cost_of(constraints, profile, attempt);
        attempt->has_set_up = cost.precond.set_up > 0;
        attempt->iteration_cost = iteration_cost(profile, cost);
    }
    for (int k = 0; k < plan->count; k++) {
        plan->attempts[k].switch_threshold = switch_threshold_of(constraints, profile, plan, k);
    }
    return STRATA_OK;
}

static unsigned facts_of_matrix(Csr csr, bool has_near_null, const ValueStatistics *statistics)
{
    const double rows = csr.rows;
    const bool symmetric = !statistics->non_hermitian_past_rounding;
    const bool complex_symmetric = !symmetric && !statistics->asymmetric_past_rounding;
    const bool positive = (double)statistics->rows.positive == rows;
    const bool one_sign = positive || (double)statistics->rows.negative == rows;
    const double zeros = rows - (double)(statistics->rows.positive + statistics->rows.negative);
    const bool dominant = is_dominant(statistics, csr.rows);
    const bool diffusive = dominant || has_near_null ||
                           (one_sign && (double)statistics->rows.zero_sum >= zero_sum_share * rows);
    return (symmetric ? SYMMETRIC : 0U) | (positive ? POSITIVE : 0U) | (one_sign ? ONE_SIGN : 0U) |
           (dominant ? DOMINANT : 0U) | (diffusive ? DIFFUSIVE : 0U) |
           (zeros > fmax(hollow_share * rows, LEAST_HOLLOW_ROWS) ? HOLLOW : 0U) |
           (csr.nnz < SMALL_ENTRIES ? SMALL : 0U) | (complex_symmetric ? COMPLEX_SYMMETRIC : 0U);
}

/* Adds what the caller has decided to what was measured. */
static unsigned constrain(unsigned facts, Constraints constraints)
{
    const strata_method named = (strata_method)constraints.settings->method;
    if (!precond_is_automatic(constraints)) {
        const PrecondSettings *fixed = fixed_precond(constraints);
        facts |= FIXED_PRECOND | (precond_kind(fixed)->is_complete ? COMPLETE_PRECOND : 0U) |
                 (precond_has_parts(fixed->kind) ? PRECOND_HAS_PARTS : 0U);
        /* An M that need not be definite, such as ILU, rules out CG and MINRES. */
        facts &= precond_kind(fixed)->accepts_indefinite ? ~(unsigned)SYMMETRIC : ~0U;
    }
    if (named != STRATA_METHOD_AUTO && krylov_method(named)->needs_symmetry) {
        facts |= SYMMETRIC | SYMMETRIC_METHOD;
    }
    const bool allows_cg = named == STRATA_METHOD_AUTO || named == STRATA_METHOD_CG;
    return allows_cg && (facts & SYMMETRIC) && (facts & ONE_SIGN) ? facts | TRY_CG : facts;
}

/* Jacobi is the plan's first attempt so far. With a guess or a loose tolerance, its first
 * iterations, which gain the most, may be all that is needed. */
static bool try_multigrid_first(Constraints constraints, MatrixProfile profile, unsigned facts,
                                const Plan *plan)
{
    const Settings *settings = constraints.settings;
    const bool has_far_to_go =
        !settings->use_guess && settings->atol == 0 && settings->rtol <= tight_tolerance;
    return (facts & (DIFFUSIVE | FIXED_PRECOND)) == DIFFUSIVE && has_far_to_go &&
           least_jacobi_iterations(profile, settings->rtol) > plan->attempts[0].switch_threshold;
}

/* Only a small matrix's factors are sure to be cheap, before an analysis. */
static bool try_direct_first(MatrixProfile profile, unsigned facts)
{
    const double chance = facts & SYMMETRIC ? saddle_point_chance : 0;
    return (facts & (HOLLOW | SMALL)) == (HOLLOW | SMALL) &&
           chance * direct_solve_cost(profile) < ilu_trial_cost(profile);
}

static bool is_worth_a_trial(MatrixProfile profile, strata_precond_kind kind)
{
    return trial_cost(profile, kind) < trial_share * direct_solve_cost(profile);
}

/* The Schur preconditioner's own set-up looks closer, and refuses what is no saddle point. */
static bool try_schur(Constraints constraints, MatrixProfile profile, RowCounts rows)
{
    const double zeros = profile.rows - (double)(rows.positive + rows.negative);
    const bool shows_fields = (rows.positive == 0 || rows.negative == 0) &&
                              zeros >= least_field_share * profile.rows &&
                              2 * zeros <= profile.rows;
    return constraints.has_fields ||
           (shows_fields && is_worth_a_trial(profile, STRATA_PRECOND_SCHUR));
}

static MatrixProfile profile_of(Constraints constraints, const ValueStatistics *statistics,
                                unsigned measured)
{
    return matrix_profile(*constraints.pattern, statistics->rows, measured & DOMINANT,
                          measured & DIFFUSIVE);
}

bool choice_needs_block_size(Constraints constraints, const ValueStatistics *statistics)
{
    const unsigned measured =
        facts_of_matrix(*constraints.pattern, constraints.has_near_null, statistics);
    return precond_is_automatic(constraints) && !(measured & (SYMMETRIC | DOMINANT)) &&
           is_worth_a_trial(profile_of(constraints, statistics, measured), STRATA_PRECOND_CPR);
}

/* Only what was measured, whatever the caller's method assumes. */
static const char *findings_of(unsigned measured, bool hermitian, bool has_near_null,
                               bool jacobi_too_slow)
{
    if (measured & COMPLEX_SYMMETRIC) {
        return measured & DOMINANT ? "complex symmetric and diagonally dominant"
                                   : "complex symmetric";
    }
    if (!(measured & SYMMETRIC)) {
        if (jacobi_too_slow) {
            return "not symmetric, and too weakly dominant for jacobi";
        }
        return measured & DOMINANT ? "not symmetric, but diagonally dominant"
                                   : "neither symmetric nor diagonally dominant";
    }
#define SYMMETRIC_AND(rest) (hermitian ? "Hermitian" rest : "symmetric" rest)
    if (!(measured & ONE_SIGN)) {
        return SYMMETRIC_AND(", but not definite");
    }
    if ((measured & (DIFFUSIVE | DOMINANT)) == DIFFUSIVE) {
        if (has_near_null) {
            return SYMMETRIC_AND(", with known near-null vectors");
        }
        return SYMMETRIC_AND(", with rows that sum to zero");
    }
    if (jacobi_too_slow) {
        return SYMMETRIC_AND(", and too weakly dominant for jacobi");
    }
    if (measured & DOMINANT) {
        return SYMMETRIC_AND(" and diagonally dominant");
    }
    return SYMMETRIC_AND(", with a diagonal of one sign");
#undef SYMMETRIC_AND
}

strata_status choose_plan(Constraints constraints, const ValueStatistics *statistics, Plan *plan)
{
    plan->count = 0;
    plan->nature = 0;
    if (!choice_needs_statistics(constraints) || statistics->non_finite) {
        plan->findings = statistics->non_finite ? "not finite" : NULL;
        return add_attempt(
            constraints, constraints.precond_varies ? "method=fgmres" : "method=gmres precond=none",
            NULL, plan);
    }
    const unsigned measured =
        facts_of_matrix(*constraints.pattern, constraints.has_near_null, statistics);
    const MatrixProfile profile = profile_of(constraints, statistics, measured);
    const unsigned facts = constrain(measured, constraints) |
                           (try_schur(constraints, profile, statistics->rows) ? SADDLE_POINT : 0U) |
                           (constraints.block_size > 1 ? BLOCKED : 0U) |
                           (profile.is_small_blocks ? SMALL_BLOCKS : 0U) |
                           (fits_one_block(profile) ? TINY : 0U) |
                           (try_direct_first(profile, measured) ? DIRECT_IS_QUICKEST : 0U);
    TRY(apply_rules(constraints, profile, facts, plan));
    const bool jacobi_too_slow = try_multigrid_first(constraints, profile, facts, plan);
    plan->nature = measured;
    const bool hermitian =
        statistics->asymmetric_past_rounding && !statistics->non_hermitian_past_rounding;
    plan->findings = findings_of(measured, hermitian, constraints.has_near_null, jacobi_too_slow);
    return jacobi_too_slow ? apply_rules(constraints, profile, facts | JACOBI_TOO_SLOW, plan)
                           : STRATA_OK;
}
