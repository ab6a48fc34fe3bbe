/* Leaving no temporary file behind on Ctrl-C. */
#ifndef STRATA_CLI_INTERRUPT_H
#define STRATA_CLI_INTERRUPT_H

#include "command.h"

/* Where a file system has no unnamed files, the library writes --out under a temporary name. From
 * this call on, a signal that ends the process removes that file first. */
void clean_up_if_interrupted(const Invocation *invocation);

#endif
