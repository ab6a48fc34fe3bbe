/* What the subcommands of `strata` share. Each is one file that defines a Command. */
#ifndef STRATA_CLI_COMMAND_H
#define STRATA_CLI_COMMAND_H

#include <stdbool.h>
#include <stdio.h>
#include <strata/strata.h>

/* The process's exit status. Whoever makes a failing one has printed its cause. */
typedef enum { SUCCEEDED = 0, NOT_SOLVED = 1, BAD_INPUT = 2 } Outcome;

/* Returns a failing outcome to the caller. */
#define STEP(call) \
    do { \
        const Outcome stepped = (call); \
        if (stepped != SUCCEEDED) { \
            return stepped; \
        } \
    } while (0)

/* The same for a call to the library. */
#define CALL(call) STEP(outcome_of(call))

/* Prints a printf-style cause on standard error, with ? for each control character, and evaluates
 * to `outcome`. */
#define COMPLAIN(outcome, ...) (print_cause(__VA_ARGS__), (outcome))
__attribute__((format(printf, 1, 2))) void print_cause(const char *format, ...);

/* Prints the library's message if `status` is a failure. */
Outcome outcome_of(strata_status status);

/* Fails if anything that was printed on the stream could not be written. */
Outcome flush_output(FILE *stream);

enum { MAX_OPERANDS = 2, MAX_OPTIONS = 96 };

typedef struct {
    const char *name;
    const char *value; /* What the help calls its value; NULL for a switch. */
    const char *help;
    const char *alias; /* Another name that it answers to, or NULL. */
    bool is_single;    /* It is an error to give it twice. Otherwise the last value counts. */
} Option;

typedef struct Command Command;

/* A parsed command line, and what has been made for it. */
typedef struct {
    const Command *command;
    const char *operands[MAX_OPERANDS];
    const char *values[MAX_OPTIONS];       /* Read them with the option_ functions. */
    strata_type type;                      /* See types.h. */
    strata_context *context;               /* From the first load_matrix on. */
    const char *device_name;               /* Likewise. */
    strata_matrix *matrices[MAX_OPERANDS]; /* By load_matrix; destroyed after the command. */
} Invocation;

struct Command {
    const char *name;
    const char *operands; /* As the help shows them. */
    int operand_count;
    const char *summary;
    const Option *options; /* Up to one with no name. All take --type, --device and --json too. */
    const Option *(*more_options)(void); /* Makes a second such list. May be NULL. */
    Outcome (*run)(Invocation *invocation);
};

extern const Command solve_command;
extern const Command info_command;
extern const Command multiply_command;
extern const Command add_command;
extern const Command settings_command;

/* options.c */

/* `argv` starts at the subcommand's name. With --help, the operands are not checked. */
Outcome parse_arguments(const Command *command, int argc, char **argv, Invocation *invocation);

/* The command's own options and then the common ones; NULL past the last. */
const Option *option_at(const Command *command, int index);

/* An option's value, "" for a switch, or NULL if it was not given. */
const char *option_text(const Invocation *invocation, const char *name);

/* help.c */

void print_command_help(const Command *command);

/* values.c */

/* These two leave the result alone if the option was not given. A choice is the position of the
 * value among the names that `name_of` gives, up to its first NULL. */
Outcome option_choice(const Invocation *invocation, const char *name, const char *(*name_of)(int),
                      int *choice);
Outcome option_number(const Invocation *invocation, const char *name, double least, double *number);

/* The same for a number that may be complex, such as 2-0.5i. */
Outcome option_complex(const Invocation *invocation, const char *name, double parts[2]);

/* Which of two switches was given, if any. Both together are an error. */
Outcome option_op(const Invocation *invocation, const char *transpose,
                  const char *conjugate_transpose, strata_op *op);

/* A whole number from 1 up, such as 5000 or 5e3. */
bool parse_count(const char *text, int64_t *count);

/* operands.c */

/* Reads or generates the matrix that an operand names, into `invocation->matrices`. */
Outcome load_matrix(Invocation *invocation, int operand, strata_csr *view);

/* The same for the first operand, with the vectors of strata_system_read. */
Outcome load_matrix_and_vectors(Invocation *invocation, strata_csr *view, void **b, void **guess);

/* Once all input is read: gives `invocation->matrices` the run's type. */
Outcome convert_operands(Invocation *invocation);

/* The NAME of gallery:NAME[:SIZE], which is empty if the operand is a file. */
typedef struct {
    char text[64];
} GalleryName;

GalleryName gallery_name(const char *operand);

/* paths.c */

/* "-" stands for standard input or output. */
const char *input_path(const char *argument);
const char *output_path(const char *argument);
bool is_same_output(const char *first, const char *second);

/* Fails now if the file that this option names is sure to fail after the work is done. */
Outcome check_output_option(const Invocation *invocation, const char *name);

#endif
