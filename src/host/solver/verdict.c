#include "solver/verdict.h"

#include "core/transfer.h"
#include "krylov/operations.h"
#include "krylov/residual.h"
#include "matrix/null_space.h"
#include "solver/attempts.h"

#include <string.h>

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

/* b is projected only if A is Hermitian: only then is the null space the complement of the
 * range. */
static strata_status use_null_space(Verdict *verdict, Progress *progress, void **projected_b)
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
    if (*projected_b == NULL) {
        *projected_b = arena_bytes(&krylov->arena, vector_bytes(krylov));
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
    TRY(device_copy(krylov->context, *projected_b, solve->b, vector_bytes(krylov)));
    solve->b = *projected_b;
    solve->null_space = basis;
    TRY(project_out(krylov, basis, *projected_b));

    /* What rounding leaves of a b that lay all in the null space may lie there too. */
    double rest = 0;
    TRY(vector_norm(krylov, solve->b, &rest));
    return rest <= machine_epsilon(krylov->a.type) * norm && isfinite(norm)
               ? device_fill(krylov->context, *projected_b, 0, vector_bytes(krylov))
               : STRATA_OK;
}

static strata_status measure_scaled(Progress *progress)
{
    return find_scaled_residual(&progress->solve, progress->end.reason,
                                &progress->report->scaled_residual);
}

/* The attempts have measured one that converged. */
static strata_status measure_if_failed(Progress *progress)
{
    return progress->end.reason != STRATA_REASON_CONVERGED ? measure_scaled(progress) : STRATA_OK;
}

/* Rows of small entries have been overlooked, so the target falls until the scaled residual meets
 * the tolerance too. Meanwhile rows that are solved to rounding count as 0, or they would hide the
 * others. The verdict is still by the first target. */
static strata_status refine_small_rows(Progress *progress)
{
    Solve *solve = &progress->solve;
    const double *scaled = &progress->report->scaled_residual;
    const double target = solve->target;
    account_note(&progress->account, "the scaled residual is still large");
    progress->ran.scaled_stop = true;
    solve->ignores_rounding = true;
    TRY(solve_resume(solve));
    for (int round = 0; round < MOST_SCALED_ROUNDS && *scaled > tolerance_of(solve) &&
                        progress->end.reason == STRATA_REASON_CONVERGED;
         round++) {
        solve->target = solve->residual * tolerance_of(solve) / *scaled / 2;
        TRY(attempts_make_again(progress));
        TRY(measure_if_failed(progress));
    }
    solve->ignores_rounding = false;
    solve->target = target;
    TRY(solve_resume(solve));
    if (progress->end.reason != STRATA_REASON_CONVERGED && solve->residual <= target) {
        account_note(&progress->account, "the plain residual still meets the tolerance");
    }
    progress->end = (RunEnd){.reason = solve->residual <= target ? STRATA_REASON_CONVERGED
                                                                 : STRATA_REASON_STAGNATION};
    return measure_scaled(progress);
}

static bool has_converged(const Progress *progress)
{
    return progress->end.reason == STRATA_REASON_CONVERGED;
}

/* Among the columns that converged, if any did, the one that went furthest along the plan. */
static const Progress *hardest_of(const Progress *columns, int32_t count)
{
    const Progress *hardest = columns;
    for (const Progress *progress = columns; progress < columns + count; progress++) {
        if (has_converged(progress) &&
            (!has_converged(hardest) || progress->index > hardest->index)) {
            hardest = progress;
        }
    }
    return hardest;
}

/* Keeps the winning attempt for the next solve, unless it won only because an earlier one had stale
 * levels, which will be rebuilt, or had no memory. */
static strata_status remember(const Progress *columns, int32_t count)
{
    Search *search = columns->search;
    const Progress *hardest = hardest_of(columns, count);
    if (!has_converged(hardest)) {
        search->winner.method = STRATA_METHOD_AUTO;
    } else if (!cache_has_stale(&search->cache) && !search->was_short_of_memory) {
        search->winner = hardest->latest;
    }
    bool ran_out = false;
    for (const Progress *progress = columns; progress < columns + count; progress++) {
        ran_out |= !is_settled(progress) || progress->report->inconsistent;
    }
    cache_end_solve(&search->cache, precond_of(hardest), ran_out);
    for (const Progress *progress = columns; progress < columns + count; progress++) {
        const Solve *solve = &progress->solve;
        if (has_converged(progress) && solve->history != NULL && solve->iterations > 0) {
            TRY(history_add(&search->history, &search->krylov, solve->x));
        }
    }
    return STRATA_OK;
}

static bool has_unstable_factors(const Progress *progress)
{
    const Search *search = progress->search;
    const strata_reason reason = progress->end.reason;
    const strata_precond *precond = precond_of(progress);
    return precond != NULL && precond->kind->is_complete && !search->chooses_precond &&
           !progress->end.at_attainable_accuracy &&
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
    verdict->account = progress->account;
    report->account = verdict->account.text;
    report->advice = advice_after(progress->end, search->krylov.a.type, search->chooses_precond);
    if (report->inconsistent) {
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

static const char *copy_text(Arena *texts, const char *text)
{
    const size_t bytes = strlen(text) + 1;
    char *copy = arena_host(texts, bytes);
    return copy != NULL ? memcpy(copy, text, bytes) : NULL;
}

static strata_status keep_texts(Arena *texts, strata_solve_report *report)
{
    report->account = copy_text(texts, report->account);
    report->warning = copy_text(texts, report->warning);
    report->settings = copy_text(texts, report->settings);
    return arena_status(texts);
}

/* All start with the same attempt. */
static strata_status begin(Verdict *verdict, Search *search, Columns given, Progress *columns,
                           strata_solve_report *reports)
{
    const Settings *settings = &search->settings;
    const bool has_history = search->history.capacity > 0 && search->krylov.op == STRATA_PLAIN;
    *columns = (Progress){.search = search,
                          .solve = {.krylov = &search->krylov,
                                    .use_guess = settings->use_guess,
                                    .rtol = search->rtol,
                                    .atol = settings->atol,
                                    .limit = settings->max_iterations,
                                    .keeps_best = search->chooses_precond,
                                    .history = has_history ? &search->history : NULL},
                          .report = reports};
    TRY(attempts_begin(columns));
    for (int32_t j = 1; j < given.count; j++) {
        reports[j] = reports[0];
        columns[j] = columns[0];
        columns[j].report = &reports[j];
    }
    for (int32_t j = 0; j < given.count; j++) {
        columns[j].solve.column = j;
        columns[j].solve.b = from_column(search->krylov.a.type, given.in, j).values;
        columns[j].solve.x = from_column(search->krylov.a.type, given.out, j).values;
        if (search->matrix != NULL && search->matrix->facts.null_space.count > 0) {
            TRY(use_null_space(verdict, &columns[j], &verdict->projected_b[j]));
        }
    }
    return STRATA_OK;
}

static bool has_overlooked_rows(const Progress *progress)
{
    const Search *search = progress->search;
    return has_converged(progress) && (search->chooses_precond || search->settings.scaled_stop) &&
           progress->report->scaled_residual > warning_factor * tolerance_of(&progress->solve);
}

static strata_status solve_columns(Verdict *verdict, Search *search, Columns given,
                                   Progress *columns, Arena *texts, strata_solve_report *reports)
{
    TRY(begin(verdict, search, given, columns, reports));
    TRY(attempts_make(columns, given.count));
    for (int32_t j = 0; j < given.count; j++) {
        TRY(measure_if_failed(&columns[j]));
        TRY(has_overlooked_rows(&columns[j]) ? refine_small_rows(&columns[j]) : STRATA_OK);
    }
    TRY(remember(columns, given.count));
    for (int32_t j = 0; j < given.count; j++) {
        write_report(verdict, &columns[j]);
        TRY(texts != NULL ? keep_texts(texts, &reports[j]) : STRATA_OK);
    }
    return STRATA_OK;
}

strata_status verdict_solve(Verdict *verdict, Search *search, Columns columns, Arena *texts,
                            strata_solve_report *reports)
{
    if (columns.count == 1) {
        Progress progress;
        return solve_columns(verdict, search, (Columns){1, columns.in, columns.out}, &progress,
                             texts, reports);
    }
    Arena scratch = {.context = search->krylov.context};
    Progress *all = HOST_ARRAY_IN(&scratch, Progress, columns.count);
    TRY(arena_status(&scratch));
    return arena_release(&scratch, solve_columns(verdict, search, columns, all, texts, reports));
}
