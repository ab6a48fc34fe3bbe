#include "krylov/account.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void say(Account *account, const char *format, ...)
{
    const size_t used = strlen(account->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(account->text + used, sizeof account->text - used, format, arguments);
    va_end(arguments);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

void account_begin(Account *account, const char *grounds)
{
    account->text[0] = '\0';
    if (grounds != NULL) {
        say(account, "A is %s", grounds);
    }
}

static void name_stage(Account *account, const KrylovMethod *method, Recipe recipe)
{
    say(account, "%s%s", account->text[0] != '\0' ? "; " : "", method->name);
    if (recipe.kind != STRATA_PRECOND_NONE) {
        say(account, " with %s", strata_precond_kind_name(recipe.kind));
    }
    if (recipe.kind == STRATA_PRECOND_ILU || recipe.kind == STRATA_PRECOND_IC) {
        say(account, "(%" PRId64 ")", recipe.fill);
    }
}

void account_refusal(Account *account, const KrylovMethod *method, Recipe recipe,
                     strata_status cause)
{
    name_stage(account, method, recipe);
    say(account, ": not set up (%s)", strata_status_name(cause));
}

/* Integers alone, since the process's locale would show in a fraction. */
static void name_repairs(Account *account, const strata_solve_report *report)
{
    if (report->relative_shift != 0) {
        say(account, ", shifted");
    }
    if (report->inserted_diagonals > 0) {
        say(account, ", %" PRId64 " diagonal%s inserted", report->inserted_diagonals,
            plural(report->inserted_diagonals));
    }
    if (report->replaced_pivots > 0) {
        say(account, ", %" PRId64 " pivot%s replaced", report->replaced_pivots,
            plural(report->replaced_pivots));
    }
}

void account_stage(Account *account, const Solve *solve, const strata_solve_report *report,
                   StageEnd end)
{
    name_stage(account, solve->solver->method, (Recipe){report->precond_kind, report->fill});
    name_repairs(account, report);
    say(account, ": %" PRId64 " iteration%s, ", end.iterations, plural(end.iterations));
    if (!end.abandoned) {
        say(account, "%s", strata_reason_name(end.reason));
    } else if (end.forecast <= (double)solve->limit) {
        say(account, "left with about %.0f to go", end.forecast);
    } else {
        say(account, "left with no end in sight");
    }
}

const char *advice_after(StageEnd end, strata_type type, bool chose)
{
    if (end.at_rounding_floor) {
        return type == STRATA_F64
                   ? "rounding keeps the residual above the tolerance; loosen it"
                   : "rounding keeps the residual above the tolerance; loosen it, or solve in f64";
    }
    switch (end.reason) {
    case STRATA_REASON_CONVERGED:
        return "";
    case STRATA_REASON_ITERATION_LIMIT:
        return "raise the iteration limit, or try a stronger preconditioner";
    case STRATA_REASON_INDEFINITE:
        return "A or the preconditioner is indefinite or singular; try minres if only A is, or "
               "else gmres";
    case STRATA_REASON_NON_FINITE:
        return "look for a NaN or an infinity in A, b or the guess; if there is none, scale A";
    case STRATA_REASON_STOPPED:
        return "to go on, solve again with this x as the guess";
    default:
        return chose ? "A may be singular, with b outside its range; if not, order its rows to put "
                       "large entries on the diagonal, or use a direct solver"
                     : "try a stronger preconditioner, another method, or the automatic choice";
    }
}
