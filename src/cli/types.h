/* The type of a run. Without --type it is f64 until an input proves complex, and then c128. A pipe
 * can be read only once, so what was read before that is converted. */
#ifndef STRATA_CLI_TYPES_H
#define STRATA_CLI_TYPES_H

#include "command.h"

bool has_complex_type(const Invocation *invocation);

/* For an input that is complex. It does nothing against --type. */
void turn_complex(Invocation *invocation);

/* As strata_system_read. A complex file makes the type complex, unless --type states it. */
Outcome read_matrix_file(Invocation *invocation, const char *path, strata_matrix **matrix, void **b,
                         void **guess);

/* The type in which to read vectors, which may turn out complex. */
strata_type reading_type(const Invocation *invocation);

/* For values that were read in that type: turns the run complex if they need it. */
void turn_complex_if_needed(Invocation *invocation, int64_t count, const void *values);

/* Converts in place, from the type that they were read in to the run's. */
void convert_values(const Invocation *invocation, strata_type type, int64_t count, void *values);

/* Replaces a matrix that is not of the run's type. Its messages then count rows from `base`. */
Outcome convert_matrix(const Invocation *invocation, int32_t base, strata_matrix **matrix);

#endif
