/* Parsing a command line by a Command's table. */
#include "command.h"

#include <getopt.h>
#include <string.h>

/* getopt_long's results: an operand, and the option at index 0. */
enum { OPERAND = 1, FIRST_OPTION = 256 };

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

const Option *option_at(const Command *command, int index)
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
