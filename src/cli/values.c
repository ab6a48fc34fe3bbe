/* The values of options: choices, and real and complex numbers. */
#include "command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
