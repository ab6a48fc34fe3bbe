#include "solver/verdict.h"

#include "core/transfer.h"
#include "krylov/operations.h"
#include "krylov/residual.h"
#include "matrix/null_space.h"
#include "solver/attempts.h"

/* A scaled residual of over this many times the tolerance is cause for a warning. */
static const double warning_factor = 1000;

/* Each round gains the tolerance's digits, so these span penalties of well over 1e30. */
enum { MOST_SCALED_ROUNDS = 10 };

static double tolerance_of(const Solve *solve)
{
    return fmax(solve->rtol, solve->atol / solve->b_norm);
}

/* The null space of a Hermitian A's transpose. */
static strata_status conjugate_basis(Verdict *verdict, Krylov *krylov, Basis *basis)
{
    const Space *space = &krylov->space;
    if (verdict->conjugated_count < basis->count) {
        arena_free(&krylov->arena, verdict->conjugated);
        verdict->conjugated_count = 0;
        verdict->conjugated =
            arena_values(&krylov->arena, space->type, basis->count * space->stride);
        TRY(arena_status(&krylov->arena));
        verdict->conjugated_count = basis->count;
    }
    const Dense given = {(void *)basis->vectors, 1, space->stride};
    basis->vectors = verdict->conjugated;
    return krylov->context->backend->values->conjugate(
        krylov->context, space->type, space->length, basis->count, given,
        (Dense){verdict->conjugated, 1, space->stride});
}

/* What is outside A's range is its null space only if A is Hermitian. */
static strata_status use_null_space(Verdict *verdict, Progress *progress)
{
    Search *search = progress->search;
    Solve *solve = &progress->solve;
    Krylov *krylov = &search->krylov;
    Basis basis = search->matrix->facts.null_space;
    if (verdict->null_space_epoch != search->cache.epoch) {
        const NullCheckScratch scratch = {work_vector(krylov, 0), work_vector(krylov, 1),
                                          krylov->space.partials};
        TRY(check_null_space(search->matrix, basis, scratch));
        verdict->null_space_epoch = search->cache.epoch;
    }
    if (search->statistics.non_hermitian_past_rounding) {
        solve->null_space = krylov->op == STRATA_PLAIN ? basis : (Basis){0};
        return STRATA_OK;
    }
    if (krylov->op == STRATA_TRANSPOSED && is_complex(krylov->a.type)) {
        TRY(conjugate_basis(verdict, krylov, &basis));
    }
    if (verdict->projected_b == NULL) {
        verdict->projected_b = arena_bytes(&krylov->arena, vector_bytes(krylov));
        TRY(arena_status(&krylov->arena));
    }
    Number parts[MAX_BASIS];
    double norm = 0;
    TRY(basis_products(krylov, basis, solve->b, parts));
    TRY(vector_norm(krylov, solve->b, &norm));
    for (int32_t j = 0; j < basis.count && norm > 0; j++) {
        progress->report->null_share =
            hypot(progress->report->null_share, magnitude(krylov->a.type, parts[j]) / norm);
    }
    TRY(device_copy(krylov->context, verdict->projected_b, solve->b, vector_bytes(krylov)));
    solve->b = verdict->projected_b;
    solve->null_space = basis;
    TRY(project_out(krylov, basis, verdict->projected_b));

    /* What rounding leaves of a b that lay all in the null space may lie there too. */
    double rest = 0;
    TRY(vector_norm(krylov, solve->b, &rest));
    return rest <= machine_epsilon(krylov->a.type) * norm && isfinite(norm)
               ? device_fill(krylov->context, verdict->projected_b, 0, vector_bytes(krylov))
               : STRATA_OK;
}

static strata_status measure_scaled(Progress *progress)
{
    return find_scaled_residual(&progress->solve, progress->end.reason,
                                &progress->report->scaled_residual);
}

/* Rows of small entries have been overlooked, so the target falls until the scaled residual meets
 * the tolerance too. Meanwhile rows that are solved to rounding count as 0, or they would hide the
 * others. The verdict is still by the first target. */
static strata_status refine_small_rows(Progress *progress)
{
    Solve *solve = &progress->solve;
    const double *scaled = &progress->report->scaled_residual;
    const double target = solve->target;
    account_note(&progress->search->account, "the scaled residual is still large");
    progress->ran.scaled_stop = true;
    solve->ignores_rounding = true;
    TRY(solve_resume(solve));
    for (int round = 0; round < MOST_SCALED_ROUNDS && *scaled > tolerance_of(solve) &&
                        progress->end.reason == STRATA_REASON_CONVERGED;
         round++) {
        solve->target = solve->residual * tolerance_of(solve) / *scaled / 2;
        TRY(attempts_make(progress));
        TRY(measure_scaled(progress));
    }
    solve->ignores_rounding = false;
    solve->target = target;
    TRY(solve_resume(solve));
    if (progress->end.reason != STRATA_REASON_CONVERGED && solve->residual <= target) {
        account_note(&progress->search->account, "the plain residual still meets the tolerance");
    }
    progress->end = (RunEnd){.reason = solve->residual <= target ? STRATA_REASON_CONVERGED
                                                                 : STRATA_REASON_STAGNATION};
    return measure_scaled(progress);
}

/* Levels that have gone stale will be chosen again, so what beat them is no winner. Nor is what
 * stood in for an attempt that had no memory. */
static strata_status remember(const Progress *progress)
{
    Search *search = progress->search;
    const Solve *solve = &progress->solve;
    const bool converged = progress->end.reason == STRATA_REASON_CONVERGED;
    if (!converged) {
        search->winner.method = STRATA_METHOD_AUTO;
    } else if (!cache_has_stale(&search->cache) && !search->was_short_of_memory) {
        search->winner = progress->latest;
    }
    cache_end_solve(&search->cache, search->precond,
                    !is_settled(progress) || progress->report->is_inconsistent);
    return converged && solve->history != NULL && solve->iterations > 0
               ? history_add(&search->history, &search->krylov, solve->x)
               : STRATA_OK;
}

static bool has_unstable_factors(const Progress *progress)
{
    const Search *search = progress->search;
    const strata_reason reason = progress->end.reason;
    return search->precond != NULL && search->precond->kind->is_complete &&
           !search->chooses_precond && !progress->end.at_attainable_accuracy &&
           (reason == STRATA_REASON_STAGNATION || reason == STRATA_REASON_BREAKDOWN ||
            reason == STRATA_REASON_ITERATION_LIMIT);
}

static void write_report(Verdict *verdict, Progress *progress)
{
    const Search *search = progress->search;
    const Solve *solve = &progress->solve;
    strata_solve_report *report = progress->report;
    report->reason = progress->end.reason;
    report->converged = report->reason == STRATA_REASON_CONVERGED;
    report->iterations = solve->iterations;
    report->residual = solve->residual;
    report->relative_residual = relative_residual(solve, solve->residual);
    report->account = search->account.text;
    report->advice = advice_after(progress->end, search->krylov.a.type, search->chooses_precond);
    if (report->is_inconsistent) {
        report->advice = advice_if_inconsistent;
    } else if (progress->has_spoiled_precond && !report->converged) {
        report->advice = advice_if_spoiled;
    } else if (has_unstable_factors(progress)) {
        report->advice = advice_if_unstable;
    }

    account_begin(&verdict->warning, NULL);
    if (report->scaled_residual > warning_factor * tolerance_of(solve)) {
        account_note(&verdict->warning, warning_of_scaled_residual(report->converged));
    }
    if (report->null_share > tolerance_of(solve)) {
        account_note(&verdict->warning, warning_of_null_share);
    }
    report->warning = verdict->warning.text;

    /* Text cannot name a callback, nor make a preconditioner without a matrix. */
    if (search->matrix == NULL || search->given_inverse.varies) {
        progress->ran.precond.kind = AUTO;
    }
    settings_write(&progress->ran, &verdict->settings);
    report->settings = verdict->settings.text;
}

strata_status verdict_solve(Verdict *verdict, Search *search, const void *b, void *x,
                            strata_solve_report *report)
{
    const Settings *settings = &search->settings;
    const bool has_history = search->history.capacity > 0 && search->krylov.op == STRATA_PLAIN;
    Progress progress = {.search = search,
                         .solve = {.krylov = &search->krylov,
                                   .b = b,
                                   .x = x,
                                   .use_guess = settings->use_guess,
                                   .rtol = search->rtol,
                                   .atol = settings->atol,
                                   .limit = settings->max_iterations,
                                   .keeps_best = search->chooses_precond,
                                   .history = has_history ? &search->history : NULL},
                         .report = report};
    TRY(attempts_begin(&progress));
    if (search->matrix != NULL && search->matrix->facts.null_space.count > 0) {
        TRY(use_null_space(verdict, &progress));
    }
    TRY(solve_begin(&progress.solve));
    TRY(attempts_make(&progress));
    TRY(measure_scaled(&progress));
    if (progress.end.reason == STRATA_REASON_CONVERGED &&
        (search->chooses_precond || settings->scaled_stop) &&
        report->scaled_residual > warning_factor * tolerance_of(&progress.solve)) {
        TRY(refine_small_rows(&progress));
    }
    TRY(remember(&progress));
    write_report(verdict, &progress);
    return STRATA_OK;
}
