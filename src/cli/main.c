/* The `strata` command: choosing a subcommand, and ending with its outcome. */
#include "command.h"
#include "progress.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {&solve_command, &info_command,     &multiply_command,
                                          &add_command,   &settings_command, NULL};

void print_cause(const char *format, ...)
{
    progress_end();
    char cause[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *next = cause; *next != '\0'; next++) {
        *next = iscntrl((unsigned char)*next) ? '?' : *next;
    }
    fprintf(stderr, "strata: %s\n", cause);
}

Outcome outcome_of(strata_status status)
{
    switch (status) {
    case STRATA_OK:
        return SUCCEEDED;
    case STRATA_ERROR_PIVOT:
    case STRATA_ERROR_MISSING_DIAGONAL:
    case STRATA_ERROR_OUT_OF_MEMORY:
    case STRATA_ERROR_DEVICE:
        return COMPLAIN(NOT_SOLVED, "%s", strata_error_message());
    default:
        return COMPLAIN(BAD_INPUT, "%s", strata_error_message());
    }
}

Outcome flush_output(FILE *stream)
{
    if (fflush(stream) != 0 || ferror(stream)) {
        return COMPLAIN(BAD_INPUT, "cannot write to standard %s: %s",
                        stream == stdout ? "output" : "error", strerror(errno));
    }
    return SUCCEEDED;
}

static void print_help(FILE *stream)
{
    fputs("Usage: strata COMMAND MATRIX [OPTION]...\n"
          "Solves sparse linear systems on an NVIDIA GPU, or on the CPU.\n\n",
          stream);
    for (const Command *const *command = commands; *command != NULL; command++) {
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n  --help     Show this text; after a command, show its options.\n"
          "  --version  Show the version.\n\n"
          "Try: strata solve gallery:poisson3d:32\n",
          stream);
}

static Outcome run_command(const Command *command, int argc, char **argv)
{
    Invocation invocation;
    STEP(parse_arguments(command, argc, argv, &invocation));
    if (option_text(&invocation, "help") != NULL) {
        print_command_help(command);
        return SUCCEEDED;
    }
    const Outcome outcome = command->run(&invocation);
    progress_end();
    for (int k = 0; k < MAX_OPERANDS; k++) {
        strata_matrix_destroy(invocation.matrices[k]);
    }
    strata_context_destroy(invocation.context);
    return outcome;
}

static Outcome dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return BAD_INPUT;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return SUCCEEDED;
    }
    if (strcmp(word, "--version") == 0) {
        printf("strata %s\n", strata_version());
        return SUCCEEDED;
    }
    for (const Command *const *command = commands; *command != NULL; command++) {
        if (strcmp(word, (*command)->name) == 0) {
            return run_command(*command, argc - 1, argv + 1);
        }
    }
    return COMPLAIN(BAD_INPUT, "\"%s\" is not a command; see strata --help", word);
}

int main(int argc, char **argv)
{
    const Outcome outcome = dispatch(argc, argv);
    return (int)(outcome == SUCCEEDED ? flush_output(stdout) : outcome);
}
