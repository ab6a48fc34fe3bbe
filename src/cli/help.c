/* A command's --help. */
#include "command.h"

#include <string.h>

enum { HELP_COLUMN = 27, HELP_WIDTH = 100 };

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
