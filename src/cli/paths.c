/* The files that a command line names. */
#include "command.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *input_path(const char *argument)
{
    return strcmp(argument, "-") == 0 ? "/dev/stdin" : argument;
}

const char *output_path(const char *argument)
{
    return strcmp(argument, "-") == 0 ? "/dev/stdout" : argument;
}

/* The file if it exists, and otherwise its folder and its name there. */
static const char *locate(const char *path, struct stat *place)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (stat(path, place) == 0) {
        return "";
    }
    const char *slash = strrchr(path, '/');
    return stat(dirname(copy), place) == 0 && slash != NULL ? slash + 1 : path;
}

bool is_same_output(const char *first, const char *second)
{
    struct stat a = {0};
    struct stat b = {0};
    return strcmp(locate(output_path(first), &a), locate(output_path(second), &b)) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

Outcome check_output_option(const Invocation *invocation, const char *name)
{
    const char *argument = option_text(invocation, name);
    if (argument == NULL) {
        return SUCCEEDED;
    }
    const char *path = output_path(argument);
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    struct stat found;
    int fault = 0;
    if (stat(path, &found) != 0) {
        const bool can_create =
            errno == ENOENT && path[0] != '\0' && access(dirname(copy), W_OK) == 0;
        fault = can_create ? 0 : errno;
    } else if (S_ISDIR(found.st_mode)) {
        fault = EISDIR;
    }
    return fault == 0 ? SUCCEEDED
                      : COMPLAIN(BAD_INPUT, "cannot write %s: %s", path, strerror(fault));
}
