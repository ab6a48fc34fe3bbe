/* Command lines: parsing them from a Command's table, their values, and their help. */
#include "command.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* getopt_long's results: an operand, and the option at index 0. */
enum { OPERAND = 1, FIRST_OPTION = 256 };

enum { HELP_COLUMN = 27, HELP_WIDTH = 100 };

static const Option common_options[] = {
    {.name = "type",
     .value = "TYPE",
     .help = "f64, f32, c128 or c64. Default: f64, or c128 if any input is complex."},
    {.name = "device",
     .value = "DEVICE",
     .help = "auto (the default: the GPU if there is one), gpu or cpu."},
    {.name = "json", .help = "Print the report as one JSON object."},
    {.name = "help", .help = "Show this text."},
    {0},
};

/* All that a command without a matrix takes. */
static const Option *const help_option = &common_options[3];

/* The command's own options and then the common ones; NULL past the last. */
static const Option *option_at(const Command *command, int index)
{
    const Option *const lists[] = {command->options,
                                   command->more_options != NULL ? command->more_options() : NULL,
                                   command->operand_count > 0 ? common_options : help_option};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        for (const Option *option = lists[k]; option != NULL && option->name != NULL; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return NULL;
}

static int option_index(const Command *command, const char *name)
{
    const Option *option = NULL;
    for (int k = 0; (option = option_at(command, k)) != NULL; k++) {
        if (strcmp(option->name, name) == 0) {
            return k;
        }
    }
    return -1;
}

const char *option_text(const Invocation *invocation, const char *name)
{
    const int index = option_index(invocation->command, name);
    return index >= 0 ? invocation->values[index] : NULL;
}

Outcome option_choice(const Invocation *invocation, const char *name, const char *(*name_of)(int),
                      int *choice)
{
    const char *text = option_text(invocation, name);
    if (text == NULL) {
        return SUCCEEDED;
    }
    char names[256] = "";
    for (int k = 0; name_of(k) != NULL; k++) {
        if (strcasecmp(text, name_of(k)) == 0) {
            *choice = k;
            return SUCCEEDED;
        }
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", name_of(k));
    }
    return COMPLAIN(BAD_INPUT, "--%s is \"%s\"; it must be one of:%s", name, text, names);
}

static bool parse_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

bool parse_count(const char *text, int64_t *count)
{
    double number = 0;
    if (!parse_number(text, &number) || number < 1 || number != floor(number)) {
        return false;
    }
    *count = number < 0x1p63 ? (int64_t)number : INT64_MAX;
    return true;
}

Outcome option_number(const Invocation *invocation, const char *name, double least, double *number)
{
    const char *text = option_text(invocation, name);
    if (text == NULL) {
        return SUCCEEDED;
    }
    if (!parse_number(text, number)) {
        return COMPLAIN(BAD_INPUT,
                        "--%s is \"%s\"; it must be a finite number, such as 0.01 or 1e-6", name,
                        text);
    }
    return *number >= least
               ? SUCCEEDED
               : COMPLAIN(BAD_INPUT, "--%s is %s; it must be at least %g", name, text, least);
}

/* Takes a term such as 2, -0.5i or +j from the front of the text. */
static bool take_term(const char **text, bool is_imaginary, double *part)
{
    char *end = NULL;
    double number = strtod(*text, &end);
    if (end == *text && is_imaginary) {
        number = *end == '-' ? -1 : 1;
        end += *end == '-' || *end == '+';
    }
    const bool has_unit = *end == 'i' || *end == 'j';
    if (has_unit != is_imaginary || end + has_unit == *text || !isfinite(number)) {
        return false;
    }
    *text = end + has_unit;
    *part = number;
    return true;
}

Outcome option_complex(const Invocation *invocation, const char *name, double parts[2])
{
    const char *text = option_text(invocation, name);
    if (text == NULL) {
        return SUCCEEDED;
    }
    const char *rest = text;
    parts[0] = parts[1] = 0;
    if (!take_term(&rest, false, &parts[0]) || *rest == '+' || *rest == '-') {
        take_term(&rest, true, &parts[1]);
    }
    return rest != text && *rest == '\0'
               ? SUCCEEDED
               : COMPLAIN(
                     BAD_INPUT,
                     "--%s is \"%s\"; it must be a finite number, such as 0.01, 1e-6 or 2-0.5i",
                     name, text);
}

Outcome option_op(const Invocation *invocation, const char *transpose,
                  const char *conjugate_transpose, strata_op *op)
{
    *op = option_text(invocation, transpose) != NULL ? STRATA_TRANSPOSED : STRATA_PLAIN;
    if (option_text(invocation, conjugate_transpose) == NULL) {
        return SUCCEEDED;
    }
    if (*op == STRATA_TRANSPOSED) {
        return COMPLAIN(BAD_INPUT, "--%s and --%s are both given; choose one", transpose,
                        conjugate_transpose);
    }
    *op = STRATA_CONJUGATE_TRANSPOSED;
    return SUCCEEDED;
}

static const char *type_name(int type)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): NULL ends the list. */
    return strata_type_name((strata_type)type);
}

static Outcome add_operand(Invocation *invocation, const char *text, int *count)
{
    const Command *command = invocation->command;
    if (*count >= command->operand_count || *count >= MAX_OPERANDS) {
        return COMPLAIN(BAD_INPUT, "\"%s\" is one argument too many; see strata %s --help", text,
                        command->name);
    }
    invocation->operands[(*count)++] = text;
    return SUCCEEDED;
}

/* `word` is the argument that getopt_long has made `code` of. */
static Outcome take_argument(Invocation *invocation, const char *word, int code, int *operands)
{
    if (code == OPERAND) {
        return add_operand(invocation, optarg, operands);
    }
    const Command *command = invocation->command;
    const int index = code == 'h' ? option_index(command, "help") : code - FIRST_OPTION;
    if (index < 0) {
        const char *fault =
            optopt >= FIRST_OPTION ? "takes no value" : "is not an option, or is short for several";
        return COMPLAIN(BAD_INPUT, "%s %s; see strata %s --help", word,
                        code == ':' ? "needs a value" : fault, command->name);
    }
    if (invocation->values[index] != NULL && option_at(command, index)->is_single) {
        return COMPLAIN(BAD_INPUT, "--%s is given twice; put it all in one",
                        option_at(command, index)->name);
    }
    invocation->values[index] = optarg != NULL ? optarg : "";
    return SUCCEEDED;
}

Outcome parse_arguments(const Command *command, int argc, char **argv, Invocation *invocation)
{
    *invocation = (Invocation){.command = command};
    struct option table[2 * MAX_OPTIONS + 1] = {0};
    struct option *next = table;
    const Option *option = NULL;
    for (int k = 0; k < MAX_OPTIONS && (option = option_at(command, k)) != NULL; k++) {
        *next++ = (struct option){option->name, option->value != NULL, NULL, FIRST_OPTION + k};
        if (option->alias != NULL) {
            *next++ = (struct option){option->alias, option->value != NULL, NULL, FIRST_OPTION + k};
        }
    }
    int operands = 0;
    for (int code = 0, at = 1; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
         at = optind) {
        STEP(take_argument(invocation, argv[at], code, &operands));
    }
    for (int k = optind; k < argc; k++) {
        STEP(add_operand(invocation, argv[k], &operands));
    }
    if (operands < command->operand_count && option_text(invocation, "help") == NULL) {
        return COMPLAIN(BAD_INPUT, "%s needs %s; see strata %s --help", command->name,
                        command->operands, command->name);
    }
    int type = STRATA_F64;
    STEP(option_choice(invocation, "type", type_name, &type));
    invocation->type = (strata_type)type;
    return SUCCEEDED;
}

/* Goes on from `column`, and breaks lines between words. */
static void print_wrapped(const char *text, int column)
{
    while (*text != '\0') {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH) {
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

void print_command_help(const Command *command)
{
    printf("Usage: strata %s %s [OPTION]...\n%s\n\n", command->name, command->operands,
           command->summary);
    const Option *option = NULL;
    for (int k = 0; (option = option_at(command, k)) != NULL; k++) {
        print_wrapped(option->help,
                      printf("  --%s %s", option->name, option->value ? option->value : ""));
    }
    if (command->operand_count == 0) {
        return;
    }
    printf("\nA matrix is a Matrix Market file (gzipped or not; - is standard input), or\n"
           "gallery:NAME[:SIZE]. SIZE is the grid's edge, or the rows of powerlaw and band.\n");
    int column = printf("NAME is one of:");
    for (int k = 0; strata_gallery_name(k) != NULL; k++) {
        if (column + (int)strlen(strata_gallery_name(k)) >= HELP_WIDTH) {
            column = printf("\n ");
        }
        column += printf(" %s", strata_gallery_name(k));
    }
    printf("\n\nExit status: 0 for success, 1 for not solved, 2 for bad input or usage.\n");
}
