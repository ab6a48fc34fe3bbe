/* What the programs that time whole calls, by the host's clock, share. A failure ends them. */
#ifndef BENCH_WHOLE_PROGRAM_H
#define BENCH_WHOLE_PROGRAM_H

#include "json.h"

#include <stdbool.h>
#include <strata/strata.h>

enum { FIGURE_DIGITS = 4 };

void require(bool condition, const char *cause);
void check(strata_status status);
double now_ms(void);
strata_context *open_context(strata_backend backend);

#endif
