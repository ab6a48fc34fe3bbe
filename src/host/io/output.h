/* Writing a file so that a failure leaves the old one: the text goes to a temporary file beside it,
 * which takes its name at the end. Until then it has no name at all, where the file system allows,
 * so that a process that is killed leaves nothing behind. Pipes, devices and open descriptors are
 * written directly. */
#ifndef STRATA_IO_OUTPUT_H
#define STRATA_IO_OUTPUT_H

#include "core/error.h"

#include <limits.h>
#include <stdbool.h>
#include <zlib.h>

enum { OUTPUT_LINE_BYTES = 256, OUTPUT_BUFFER_BYTES = 1 << 17 };

typedef struct {
    const char *path;
    char target[PATH_MAX];    /* `path` with its symbolic links followed. */
    char temporary[PATH_MAX]; /* Empty when writing directly, and while the file is unnamed. */
    bool is_unnamed;
    int descriptor;
    gzFile file;
    char *next; /* Room for one line. */
    char buffer[OUTPUT_BUFFER_BYTES + OUTPUT_LINE_BYTES];
} Output;

/* A path that ends in ".gz" is compressed. Call output_close whether or not this succeeds. */
strata_status output_open(Output *output, const char *path);

/* Ends the line that was written from `output->next` to `end`. */
strata_status output_end_line(Output *output, char *end);

/* Puts the file in place if `status` is OK, and otherwise discards it. */
strata_status output_close(Output *output, strata_status status);

#endif
