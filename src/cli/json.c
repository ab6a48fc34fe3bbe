#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

FILE *json_key(JsonObject *object, const char *key)
{
    fprintf(object->stream, "%s\"%s\": ", object->fields++ == 0 ? "{" : ", ", key);
    return object->stream;
}

/* JSON is UTF-8, and a file's name need not be. Text that the locale cannot decode is taken for
 * Latin-1. */
static void print_string(FILE *stream, const char *text)
{
    const bool is_utf8 = mbstowcs(NULL, text, 0) != (size_t)-1;
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
        if (*c == '"' || *c == '\\') {
            fprintf(stream, "\\%c", *c);
        } else if (*c < ' ' || (*c > '~' && !is_utf8)) {
            fprintf(stream, "\\u%04x", *c);
        } else {
            fputc(*c, stream);
        }
    }
    fputc('"', stream);
}

void json_text(JsonObject *object, const char *key, const char *text)
{
    if (text == NULL) {
        fputs("null", json_key(object, key));
    } else {
        print_string(json_key(object, key), text);
    }
}

void json_count(JsonObject *object, const char *key, int64_t count)
{
    if (count < 0) {
        json_text(object, key, NULL);
    } else {
        fprintf(json_key(object, key), "%" PRId64, count);
    }
}

void json_number(JsonObject *object, const char *key, double number, int digits)
{
    if (isfinite(number)) {
        fprintf(json_key(object, key), "%.*g", digits, number);
    } else {
        json_text(object, key, NULL);
    }
}

void json_flag(JsonObject *object, const char *key, bool flag)
{
    fputs(flag ? "true" : "false", json_key(object, key));
}

void json_end(JsonObject *object)
{
    fputs("}\n", object->stream);
}
