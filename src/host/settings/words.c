#include "settings/words.h"

#include "io/quote.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <strata/settings.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define LINE_ENDS "\r\n"

void words_record_error(const WordReader *reader, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reader->names_lines) {
        error_record(-1, reader->line, "line %" PRId64 " of the settings: %s", reader->line, cause);
    } else {
        error_record(-1, reader->line, "%s", cause);
    }
}

const char *spelling_advice(const char *word)
{
    return strpbrk(word, ",;:\"'") != NULL
               ? "; write key=value with white space between words, a decimal point and no quotes"
               : "";
}

strata_status words_begin(const char *text, WordReader *reader)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strnlen(text, STRATA_SETTINGS_MAX_BYTES + 1) > STRATA_SETTINGS_MAX_BYTES) {
        return FAIL(STRATA_ERROR_OVERFLOW, "the settings are past the limit of %d bytes",
                    STRATA_SETTINGS_MAX_BYTES);
    }
    const size_t mark = strlen(byte_order_mark);
    *reader = (WordReader){.next = text + (strncmp(text, byte_order_mark, mark) == 0 ? mark : 0),
                           .line = 1,
                           .names_lines = strpbrk(text, LINE_ENDS) != NULL};
    return STRATA_OK;
}

static void skip_to_word(WordReader *reader)
{
    for (;;) {
        reader->next += strspn(reader->next, BLANKS);
        if (*reader->next == '#') {
            reader->next += strcspn(reader->next, LINE_ENDS);
        }
        if (*reader->next != '\r' && *reader->next != '\n') {
            return;
        }
        reader->next += strncmp(reader->next, "\r\n", 2) == 0 ? 2 : 1;
        reader->line++;
    }
}

/* Copies text up to one of `ends` in lower case, whatever the locale, and skips the blanks after.
 */
static strata_status take_until(WordReader *reader, const char *ends, char *copy)
{
    const char *text = reader->next;
    const size_t length = strcspn(text, ends);
    reader->next += length;
    if (length > MAX_WORD_BYTES) {
        return FAIL_ON_WORD(reader, "\"%s\" is past the limit of %d characters",
                            quote_text(text, reader->next).text, MAX_WORD_BYTES);
    }
    for (size_t k = 0; k < length; k++) {
        const unsigned char c = (unsigned char)text[k];
        if (c < ' ' || c > '~') {
            return FAIL_ON_WORD(reader, "\"%s\" has a character that no setting has%s",
                                quote_text(text, reader->next).text,
                                ascii_advice(text, reader->next));
        }
        copy[k] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    copy[length] = '\0';
    reader->next += strspn(reader->next, BLANKS);
    return STRATA_OK;
}

strata_status words_next(WordReader *reader, KeyValue *word)
{
    word->key[0] = word->value[0] = '\0';
    skip_to_word(reader);
    if (*reader->next == '=') {
        return FAIL_ON_WORD(reader, "an = has no key before it");
    }
    TRY(take_until(reader, BLANKS LINE_ENDS "#=", word->key));
    for (char *dash = word->key; (dash = strchr(dash, '-')) != NULL;) {
        *dash = '_';
    }
    if (*reader->next != '=') {
        return STRATA_OK;
    }
    reader->next += 1 + strspn(reader->next + 1, BLANKS);
    return take_until(reader, BLANKS LINE_ENDS "#", word->value);
}
