#include "solver/account.h"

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

void account_begin(Account *account, const char *findings)
{
    account->text[0] = '\0';
    if (findings != NULL) {
        say(account, "A is %s", findings);
    }
}

void account_note(Account *account, const char *text)
{
    say(account, "%s%s", account->text[0] != '\0' ? "; " : "", text);
}

static void name_attempt(Account *account, strata_method method, const PrecondSettings *precond)
{
    const strata_precond_kind kind =
        precond->kind != AUTO ? (strata_precond_kind)precond->kind : STRATA_PRECOND_NONE;
    account_note(account, strata_method_name(method));
    if (kind != STRATA_PRECOND_NONE) {
        say(account, " with %s%s", precond->augmented ? "augmented " : "",
            strata_precond_kind_name(kind));
    }
    if (precond->weights != WEIGHTS_SUM) {
        say(account, ", weighted by the diagonal");
    }
    if (precond_has_setting(kind, "precond.fill")) {
        say(account, "(%" PRId64 ")", precond->fill);
    }
}

void account_refusal(Account *account, const Attempt *attempt, strata_status cause)
{
    name_attempt(account, attempt->method, &attempt->precond);
    /* The direct solver is the last resort, so the user needs the whole cause of its refusal. */
    const bool gives_message =
        attempt->precond.kind == STRATA_PRECOND_DIRECT && !attempt->precond.augmented;
    say(account, ": not set up (%s)",
        gives_message ? strata_error_message() : strata_status_name(cause));
}

/* It prints only integers, since a fraction would depend on the process's locale. */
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

void account_run(Account *account, const Solve *solve, const strata_solve_report *report,
                 const PrecondSettings *precond, RunEnd end)
{
    name_attempt(account, report->method, precond);
    name_repairs(account, report);
    say(account, ": %" PRId64 " iteration%s, ", end.iterations, plural(end.iterations));
    if (!end.too_slow) {
        say(account, "%s", strata_reason_name(end.reason));
    } else if (end.forecast <= (double)solve->limit) {
        say(account, "left with about %.0f to go", end.forecast);
    } else {
        say(account, "left with no end in sight");
    }
}

const char *advice_after(RunEnd end, strata_type type, bool chose)
{
    if (end.at_attainable_accuracy) {
        if (!is_single_precision(type)) {
            return "rounding keeps the residual above the tolerance; loosen it";
        }
        return is_complex(type)
                   ? "rounding keeps the residual above the tolerance; loosen it, or solve in c128"
                   : "rounding keeps the residual above the tolerance; loosen it, or solve in f64";
    }
    switch (end.reason) {
    case STRATA_REASON_CONVERGED:
        return "";
    case STRATA_REASON_ITERATION_LIMIT:
        return "raise the iteration limit, or try a stronger preconditioner";
    case STRATA_REASON_INDEFINITE:
        return "A or the preconditioner is not definite; try minres if only A is indefinite, or "
               "else gmres";
    case STRATA_REASON_NON_FINITE:
        return "look for a NaN or an infinity in A, b or the guess; if there is none, scale A";
    case STRATA_REASON_STOPPED:
        return "to go on, solve again with this x as the guess";
    default:
        return chose ? "every attempt failed; loosen the tolerance, or scale A's rows alike"
                     : "try a stronger preconditioner, another method, or the automatic choice";
    }
}

const char advice_if_inconsistent[] =
    "b is inconsistent: A is singular to within the rounding of its type, and no x meets the "
    "tolerance; correct b or, if A is symmetric, state its null space; if A is only "
    "ill-conditioned, it needs more digits, such as f64 has over f32";

const char advice_if_unstable[] =
    "refinement does not converge with these factors; try precond=direct with "
    "precond.augmented=true, another precond.ordering, or a looser tolerance";

const char advice_if_spoiled[] =
    "new values seem to have spoiled the matching that the factorization took from its first ones; "
    "make the preconditioner again";

const char *warning_of_scaled_residual(bool converged)
{
    return converged ? "the scaled residual is over 1000 times the tolerance, so rows of small "
                       "entries may be unsolved; set scaled_stop, or scale the rows alike"
                     : "the scaled residual is over 1000 times the tolerance";
}

const char warning_of_null_share[] =
    "more of b than the tolerance lay in the null space, and was left out";
