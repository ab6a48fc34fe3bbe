#include "io/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/* So that short inputs reach the limit and cross the ends of blocks. */
enum { MAX_LINE_BYTES = 3000, READ_BYTES = 61 };
#else
enum { MAX_LINE_BYTES = 1 << 20, READ_BYTES = 1 << 17 };
#endif

void lines_record_error(const Lines *lines, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const int64_t line = lines->number > 0 ? lines->number : 1;
    error_record(-1, line, "%s, line %" PRId64 ": %s", lines->path, line, cause);
}

/* A path that is too long must leave room for saying so. */
static strata_status cannot_read(const Lines *lines)
{
    const int code = errno;
    return FAIL(code == ENOMEM ? STRATA_ERROR_OUT_OF_MEMORY : STRATA_ERROR_FILE,
                "cannot read %.*s: %s", PATH_MAX, lines->path, strerror(code));
}

strata_status lines_open(Lines *lines, const char *path)
{
    *lines = (Lines){.path = path, .buffer = malloc(MAX_LINE_BYTES + READ_BYTES + 1)};
    if (lines->buffer == NULL) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for reading %s", path);
    }
    lines->next = lines->end = lines->buffer;
    *lines->end = '\0';
    lines->file = gzopen(path, "rbe");
    return lines->file != NULL ? STRATA_OK : cannot_read(lines);
}

void lines_close(Lines *lines)
{
    if (lines->file != NULL) {
        gzclose(lines->file);
    }
    free(lines->buffer);
}

/* zlib hands over what it could decode before it reports a fault, so ask only at the end. */
static strata_status check_end(const Lines *lines)
{
    int code = Z_OK;
    gzerror(lines->file, &code);
    switch (code) {
    case Z_OK:
        return STRATA_OK;
    case Z_ERRNO:
        return cannot_read(lines);
    case Z_MEM_ERROR:
        return FAIL_IN(lines, STRATA_ERROR_OUT_OF_MEMORY, "out of host memory");
    default:
        return FAIL_IN(lines, STRATA_ERROR_FORMAT, "the gzip data is %s",
                       code == Z_BUF_ERROR ? "cut short" : "damaged");
    }
}

static strata_status refill(Lines *lines)
{
    const size_t kept = (size_t)(lines->end - lines->next);
    lines->next = memmove(lines->buffer, lines->next, kept);
    const int count = gzread(lines->file, lines->buffer + kept, READ_BYTES);
    lines->drained = count <= 0;
    lines->end = lines->buffer + kept + (count > 0 ? count : 0);
    *lines->end = '\0';
    return lines->drained ? check_end(lines) : STRATA_OK;
}

/* Reads on until the buffer holds the whole line that starts at `next`. */
static strata_status find_line_end(Lines *lines, char **stop)
{
    for (;;) {
        if (lines->after_return && lines->next < lines->end) {
            lines->next += *lines->next == '\n';
            lines->after_return = false;
        }
        *stop = lines->next + strcspn(lines->next, "\r\n");
        if (*stop - lines->next > MAX_LINE_BYTES) {
            return FAIL_IN(lines, STRATA_ERROR_FORMAT, "the line is past the limit of %d bytes",
                           MAX_LINE_BYTES);
        }
        if (*stop < lines->end || lines->drained) {
            return STRATA_OK;
        }
        TRY(refill(lines));
    }
}

strata_status lines_next(Lines *lines, const char **line)
{
    *line = NULL;
    lines->number++;
    char *stop = NULL;
    TRY(find_line_end(lines, &stop));
    if (lines->next == lines->end) {
        lines->number--;
        return STRATA_OK;
    }
    if (*stop == '\0' && stop < lines->end) {
        return FAIL_IN(lines, STRATA_ERROR_FORMAT,
                       "this is not plain text; unpack an archive (.tar.gz, .zip, .xz) first, save "
                       "an array (.npy, .mat) as text, and "
                       "save UTF-16 text as UTF-8");
    }
    const bool has_mark = lines->number == 1 && strncmp(lines->next, "\xEF\xBB\xBF", 3) == 0;
    *line = lines->next + (has_mark ? 3 : 0);
    lines->after_return = *stop == '\r';
    lines->next = stop + (stop < lines->end);
    *stop = '\0';
    return STRATA_OK;
}
