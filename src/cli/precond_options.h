/* The options of strata solve that describe the preconditioner. */
#ifndef STRATA_CLI_PRECOND_OPTIONS_H
#define STRATA_CLI_PRECOND_OPTIONS_H

#include "command.h"

typedef struct {
    bool automatic; /* The library chooses, and the rest is unused. */
    strata_precond_kind kind;
    strata_precond_options options;
} PrecondRequest;

extern const Option precond_options[];

Outcome read_precond_request(const Invocation *invocation, PrecondRequest *request);

/* What reports call a preconditioner of this kind and fill. The names ilu0 and ic0 are kept for
 * exact solves. */
const char *precond_label(const PrecondRequest *request, strata_precond_kind kind, int64_t fill);

#endif
