#include "io/quote.h"

#include <stdio.h>
#include <string.h>

Quoted quote_text(const char *text, const char *end)
{
    Quoted quoted = {""};
    char *next = quoted.text;
    for (; text < end && next - quoted.text < QUOTED_BYTES; text++) {
        const unsigned char c = (unsigned char)*text;
        next += snprintf(next, sizeof "\\xff", c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    memcpy(next, "...", text < end ? 3 : 0);
    return quoted;
}

const char *ascii_advice(const char *text, const char *end)
{
    for (; text < end; text++) {
        if ((unsigned char)*text > 0x7F) {
            return "; use only ASCII outside comments, with no typographic minus or no-break space";
        }
    }
    return "";
}
