/* The lines of a text file or a pipe, gzipped or not, with LF, CRLF or CR at their ends. */
#ifndef STRATA_IO_LINES_H
#define STRATA_IO_LINES_H

#include "core/error.h"

#include <stdbool.h>
#include <zlib.h>

typedef struct {
    const char *path;
    int64_t number; /* Of the latest line, from 1. */
    gzFile file;
    char *buffer;
    char *next; /* The unread text, which a NUL follows at `end`. */
    char *end;
    bool drained;
    bool after_return;
} Lines;

/* Call lines_close whether or not this succeeds. */
strata_status lines_open(Lines *lines, const char *path);
void lines_close(Lines *lines);

/* The next line, without its end and valid until the next call, or NULL after the last. */
strata_status lines_next(Lines *lines, const char **line);

/* FAIL_AT_LINE for the latest line, with the path and the line's number before the cause. */
#define FAIL_IN(lines, status, ...) (lines_record_error((lines), __VA_ARGS__), (status))
__attribute__((format(printf, 2, 3))) void lines_record_error(const Lines *lines,
                                                              const char *format, ...);

#endif
