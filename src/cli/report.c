#include "report.h"

#include "progress.h"
#include "types.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_WIDTH = 20, TEXT_DIGITS = 6, EXACT_DIGITS = 17 };

/* A device such as /dev/null can take both the file and the report. */
static bool takes_stdout(const Invocation *invocation, const char *option)
{
    const char *argument = option_text(invocation, option);
    struct stat named;
    struct stat standard;
    return argument != NULL && stat(output_path(argument), &named) == 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino && !S_ISCHR(named.st_mode);
}

Report report_begin(const Invocation *invocation)
{
    progress_end();
    const bool is_taken = takes_stdout(invocation, "out") || takes_stdout(invocation, "history");
    return (Report){.object.stream = is_taken ? stderr : stdout,
                    .json = option_text(invocation, "json") != NULL};
}

Outcome report_end(Report *report)
{
    if (report->json) {
        json_end(&report->object);
    } else {
        fputc('\n', report->object.stream);
    }
    return flush_output(report->object.stream);
}

static FILE *begin_field(Report *report, const char *key)
{
    JsonObject *object = &report->object;
    if (report->json) {
        return json_key(object, key);
    }
    fprintf(object->stream, "%s%-*s ", object->fields++ == 0 ? "" : "\n", KEY_WIDTH, key);
    return object->stream;
}

void report_text(Report *report, const char *key, const char *text)
{
    if (report->json) {
        json_text(&report->object, key, text);
    } else {
        fputs(text != NULL ? text : "-", begin_field(report, key));
    }
}

void report_type(Report *report, const Invocation *invocation)
{
    if (has_complex_type(invocation)) {
        report_text(report, "type", strata_type_name(invocation->type));
    }
}

void report_absent(Report *report, const char *key)
{
    report_text(report, key, NULL);
}

void report_count(Report *report, const char *key, int64_t count)
{
    if (count < 0) {
        report_absent(report, key);
    } else {
        fprintf(begin_field(report, key), "%" PRId64, count);
    }
}

void report_counts(Report *report, const char *key, const int64_t *counts, int64_t length)
{
    FILE *stream = begin_field(report, key);
    fputc('[', stream);
    for (int64_t k = 0; k < length; k++) {
        fprintf(stream, "%s%" PRId64, k > 0 ? ", " : "", counts[k]);
    }
    fputc(']', stream);
}

void report_number(Report *report, const char *key, double number)
{
    if (report->json) {
        json_number(&report->object, key, number, EXACT_DIGITS);
    } else {
        fprintf(begin_field(report, key), "%.*g", TEXT_DIGITS, number);
    }
}

void report_flag(Report *report, const char *key, bool flag)
{
    if (report->json) {
        json_flag(&report->object, key, flag);
    } else {
        report_text(report, key, flag ? "yes" : "no");
    }
}

void report_milliseconds(Report *report, const char *key, double time)
{
    fprintf(begin_field(report, key), "%.3f", time);
}
