#include "core/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Room for a long path and its cause. */
enum { MESSAGE_BYTES = 4608 };

static _Thread_local struct {
    char message[MESSAGE_BYTES];
    int64_t row;
    int64_t line;
} latest = {.row = -1, .line = -1};

void error_record(int64_t row, int64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest.message, sizeof latest.message, format, arguments);
    va_end(arguments);
    /* A path or a name may hold bytes that would steer a terminal, or forge a line of a log. */
    for (char *next = latest.message; *next != '\0'; next++) {
        if ((unsigned char)*next < ' ' || *next == '\x7F') {
            *next = '?';
        }
    }
    latest.row = row;
    latest.line = line;
}

RowName row_name(int64_t row, int32_t base)
{
    RowName name;
    snprintf(name.text, sizeof name.text, "row %" PRId64 " (counting from %d)", row + base, base);
    return name;
}

const char *strata_error_message(void)
{
    return latest.message;
}

int64_t strata_error_row(void)
{
    return latest.row;
}

int64_t strata_error_line(void)
{
    return latest.line;
}

const char *strata_status_name(strata_status status)
{
    static const char *const names[] = {
        [STRATA_OK] = "ok",
        [STRATA_ERROR_ARGUMENT] = "bad argument",
        [STRATA_ERROR_STRUCTURE] = "bad structure",
        [STRATA_ERROR_OVERFLOW] = "too large",
        [STRATA_ERROR_OUT_OF_MEMORY] = "out of memory",
        [STRATA_ERROR_MISSING_DIAGONAL] = "missing diagonal",
        [STRATA_ERROR_PIVOT] = "bad pivot",
        [STRATA_ERROR_FILE] = "file error",
        [STRATA_ERROR_FORMAT] = "malformed file",
        [STRATA_ERROR_UNSUPPORTED] = "unsupported",
        [STRATA_ERROR_NO_DEVICE] = "no GPU",
        [STRATA_ERROR_DEVICE] = "CUDA error",
        [STRATA_ERROR_CAPTURE] = "not capturable",
        [STRATA_ERROR_CALLBACK] = "callback failed",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
