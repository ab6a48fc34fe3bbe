#include "report.h"

#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_WIDTH = 20 };

/* A device such as /dev/null can take both the file and the report. */
static bool out_takes_stdout(const Invocation *invocation)
{
    const char *argument = option_text(invocation, "out");
    struct stat named;
    struct stat standard;
    return argument != NULL && stat(output_path(argument), &named) == 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino && !S_ISCHR(named.st_mode);
}

Report report_begin(const Invocation *invocation)
{
    progress_end();
    return (Report){.stream = out_takes_stdout(invocation) ? stderr : stdout,
                    .json = option_text(invocation, "json") != NULL};
}

Outcome report_end(const Report *report)
{
    fputs(report->json ? "}\n" : "\n", report->stream);
    return flush_output(report->stream);
}

static FILE *begin_field(Report *report, const char *key)
{
    const bool first = report->fields++ == 0;
    if (report->json) {
        fprintf(report->stream, "%s\"%s\": ", first ? "{" : ", ", key);
    } else {
        fprintf(report->stream, "%s%-*s ", first ? "" : "\n", KEY_WIDTH, key);
    }
    return report->stream;
}

void report_absent(Report *report, const char *key)
{
    fputs(report->json ? "null" : "-", begin_field(report, key));
}

static void print_json_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text != '\0'; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            fprintf(stream, "\\u%04x", (unsigned)*text);
        } else {
            fputc(*text, stream);
        }
    }
    fputc('"', stream);
}

void report_text(Report *report, const char *key, const char *text)
{
    if (text == NULL) {
        report_absent(report, key);
    } else if (report->json) {
        print_json_string(begin_field(report, key), text);
    } else {
        fputs(text, begin_field(report, key));
    }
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
    if (report->json && !isfinite(number)) {
        report_absent(report, key);
    } else {
        fprintf(begin_field(report, key), "%.*g", report->json ? 17 : 6, number);
    }
}

void report_flag(Report *report, const char *key, bool flag)
{
    static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};
    fputs(words[report->json][flag], begin_field(report, key));
}

void report_milliseconds(Report *report, const char *key, double time)
{
    fprintf(begin_field(report, key), "%.3f", time);
}
