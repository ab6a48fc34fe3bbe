/* The options that state facts on the matrix of strata solve. */
#ifndef STRATA_CLI_FACTS_H
#define STRATA_CLI_FACTS_H

#include "command.h"

Outcome state_facts(const Invocation *invocation);

#endif
