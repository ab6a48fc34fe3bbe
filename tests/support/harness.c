#include "support/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int bad_tag = 99;

static char subject[800];

bool switch_is_on(const char *variable)
{
    const char *value = getenv(variable);
    return value != NULL && strcmp(value, "0") != 0;
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    if (switch_is_on("STRATA_TEST_TRACE")) {
        printf("%8.3f s  %s: %s\n", (double)clock() / CLOCKS_PER_SEC, tcase_name(), subject);
    }
}

const char *description(void)
{
    return subject;
}

void expect_status(strata_status got, strata_status wanted, const char *words, const char *call,
                   const char *file, int line)
{
    const char *message = got == STRATA_OK ? "" : strata_error_message();
    if (got != wanted || (words != NULL && strstr(message, words) == NULL)) {
        ck_abort_msg("%s:%d: %s gave \"%s\" (%.600s), not \"%s\" (%s) [%s]", file, line, call,
                     strata_status_name(got), message, strata_status_name(wanted),
                     words != NULL ? words : "", subject);
    }
}
