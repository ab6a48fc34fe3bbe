/* A command's result: a line a field, or with --json one object with the same keys. */
#ifndef STRATA_CLI_REPORT_H
#define STRATA_CLI_REPORT_H

#include "command.h"
#include "json.h"

typedef struct {
    JsonObject object; /* Its stream is the plain text's too. */
    bool json;
} Report;

/* It goes to standard output, or to standard error if a file takes that. */
Report report_begin(const Invocation *invocation);
Outcome report_end(Report *report);

/* The key `type`, only if that is complex. */
void report_type(Report *report, const Invocation *invocation);

/* NULL, a negative count and, in JSON, a number that is not finite all show as absent. */
void report_text(Report *report, const char *key, const char *text);
void report_count(Report *report, const char *key, int64_t count);
void report_counts(Report *report, const char *key, const int64_t *counts, int64_t length);
void report_number(Report *report, const char *key, double number);
void report_flag(Report *report, const char *key, bool flag);
void report_milliseconds(Report *report, const char *key, double time);
void report_absent(Report *report, const char *key);

#endif
