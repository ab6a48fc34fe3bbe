#include "precond_options.h"

#include <float.h>

const Option precond_options[] = {
    {"precond", "KIND", "auto (the default), none, jacobi, ilu0 or ic0."},
    {"shift", "S", "Build the preconditioner from A + S diag(A)."},
    {NULL, NULL, NULL},
};

/* The library's own names follow these. */
enum { AUTO, ILU0, IC0, FIRST_KIND };

static const char *const spellings[] = {[AUTO] = "auto", [ILU0] = "ilu0", [IC0] = "ic0"};

static const char *choice_name(int choice)
{
    return choice < FIRST_KIND ? spellings[choice]
                               : strata_precond_name((strata_precond_kind)(choice - FIRST_KIND));
}

static strata_precond_kind kind_of(int choice)
{
    if (choice == ILU0 || choice == IC0) {
        return choice == ILU0 ? STRATA_PRECOND_ILU : STRATA_PRECOND_IC;
    }
    return choice == AUTO ? STRATA_PRECOND_NONE : (strata_precond_kind)(choice - FIRST_KIND);
}

const char *precond_label(strata_precond_kind kind, int64_t fill)
{
    if (fill == 0 && (kind == STRATA_PRECOND_ILU || kind == STRATA_PRECOND_IC)) {
        return spellings[kind == STRATA_PRECOND_ILU ? ILU0 : IC0];
    }
    return strata_precond_name(kind);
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
    return option_number(invocation, "shift", -DBL_MAX, &request->options.relative_shift);
}
