#include "precond_options.h"

#include <float.h>
#include <string.h>

const Option precond_options[] = {
    {"precond", "KIND",
     "auto (the default), none, jacobi, ilu0, ic0, ilu, ic, dilu, chebyshev, amg."},
    {"fill", "K", "With ilu or ic: keep fill up to level K. Default: 0."},
    {"fill-limit", "N", "Refuse factors that --fill takes past N entries."},
    {"relaxation", "W", "With dilu: move this share of the dropped fill to the pivots."},
    {"sweeps", "N", "Apply each factor by N Jacobi sweeps, and not exactly."},
    {"degree", "D", "With chebyshev: the polynomial's degree. Default: 3."},
    {"unknowns-per-node", "K", "With amg: each K consecutive rows are one node's unknowns."},
    {"store-f32", NULL, "Keep the preconditioner's entries in f32."},
    {"shift", "S", "Build jacobi or a factorization from A + S diag(A)."},
    {"grow-shift", NULL, "Raise the shift until the factorization succeeds."},
    {"insert-diagonal", NULL, "Count a missing diagonal entry as a stored zero."},
    {"pivot-threshold", "T", "Replace each pivot of magnitude below T by +T or -T."},
    {NULL, NULL, NULL},
};

/* The library's own names follow these. */
enum { AUTO, ILU0, IC0, FIRST_KIND };

static const char *const spellings[] = {[AUTO] = "auto", [ILU0] = "ilu0", [IC0] = "ic0"};

static const char *choice_name(int choice)
{
    return choice < FIRST_KIND
               ? spellings[choice]
               : strata_precond_kind_name((strata_precond_kind)(choice - FIRST_KIND));
}

static strata_precond_kind kind_of(int choice)
{
    if (choice == ILU0 || choice == IC0) {
        return choice == ILU0 ? STRATA_PRECOND_ILU : STRATA_PRECOND_IC;
    }
    return choice == AUTO ? STRATA_PRECOND_NONE : (strata_precond_kind)(choice - FIRST_KIND);
}

const char *precond_label(const PrecondRequest *request, strata_precond_kind kind, int64_t fill)
{
    const bool plain = fill == 0 && request->options.sweeps == 0;
    if (plain && (kind == STRATA_PRECOND_ILU || kind == STRATA_PRECOND_IC)) {
        return spellings[kind == STRATA_PRECOND_ILU ? ILU0 : IC0];
    }
    return strata_precond_kind_name(kind);
}

/* Unlike other counts, it may be 0. */
static Outcome read_fill(const Invocation *invocation, int64_t *fill)
{
    const char *text = option_text(invocation, "fill");
    if (text != NULL && strcmp(text, "0") != 0 && !parse_count(text, fill)) {
        return COMPLAIN(BAD_INPUT, "--fill is \"%s\"; it must be a whole number, at least 0", text);
    }
    return SUCCEEDED;
}

/* The option that makes a factorization other than ILU(0) or IC(0), or NULL. */
static const char *departure(const strata_precond_options *options)
{
    if (options->fill != 0) {
        return "fill";
    }
    return options->sweeps != 0 ? "sweeps" : NULL;
}

static Outcome read_options(const Invocation *invocation, strata_precond_options *options)
{
    STEP(option_count(invocation, "sweeps", &options->sweeps));
    options->store_f32 = option_text(invocation, "store-f32") != NULL;
    STEP(option_number(invocation, "relaxation", 0, &options->relaxation));
    options->grow_shift = option_text(invocation, "grow-shift") != NULL;
    options->insert_diagonal = option_text(invocation, "insert-diagonal") != NULL;
    STEP(option_count(invocation, "degree", &options->degree));
    STEP(option_count(invocation, "unknowns-per-node", &options->unknowns_per_node));
    STEP(read_fill(invocation, &options->fill));
    STEP(option_count(invocation, "fill-limit", &options->fill_limit));
    STEP(option_number(invocation, "pivot-threshold", 0, &options->pivot_threshold));
    return option_number(invocation, "shift", -DBL_MAX, &options->relative_shift);
}

Outcome read_precond_request(const Invocation *invocation, PrecondRequest *request)
{
    int choice = AUTO;
    STEP(option_choice(invocation, "precond", choice_name, &choice));
    *request = (PrecondRequest){choice == AUTO, kind_of(choice), {.size = sizeof request->options}};
    for (const Option *option = precond_options + 1; option->name != NULL; option++) {
        if (request->kind == STRATA_PRECOND_NONE && option_text(invocation, option->name) != NULL) {
            return COMPLAIN(BAD_INPUT, "--%s needs a preconditioner; name one with --precond",
                            option->name);
        }
    }
    STEP(read_options(invocation, &request->options));
    const char *unfit = choice == ILU0 || choice == IC0 ? departure(&request->options) : NULL;
    if (unfit != NULL) {
        return COMPLAIN(BAD_INPUT,
                        "--precond %s is exact, in the matrix's order and without fill; for --%s, "
                        "use --precond %s",
                        spellings[choice], unfit, strata_precond_kind_name(request->kind));
    }
    return SUCCEEDED;
}
