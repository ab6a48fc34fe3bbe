/* Dense columns on the host: right sides, guesses and most facts. */
#ifndef STRATA_CLI_COLUMNS_H
#define STRATA_CLI_COLUMNS_H

#include "command.h"

/* All zeros is none. */
typedef struct {
    strata_type type;
    int64_t rows;
    int64_t width;
    void *values; /* One column after another, with room for any type. Free it. */
} Columns;

/* Gives columns of a known shape their values: those in device memory, or zeros for NULL. */
Outcome columns_fill(const Invocation *invocation, const void *device, Columns *columns);

/* Reads the file that an option names, and refuses at once one that is larger than `most_columns`
 * of a matrix with so many rows. It may turn the run complex. */
Outcome columns_read(Invocation *invocation, const char *option, int64_t rows, int64_t most_columns,
                     Columns *columns);

/* Once all input is read: gives them the run's type. */
void columns_convert(const Invocation *invocation, Columns *columns);

int64_t columns_bytes(const Columns *columns);

#endif
