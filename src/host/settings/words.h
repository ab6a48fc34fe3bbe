/* The words of settings text, with the differences of spelling taken out. */
#ifndef STRATA_SETTINGS_WORDS_H
#define STRATA_SETTINGS_WORDS_H

#include "core/error.h"

#include <stdbool.h>

enum { MAX_WORD_BYTES = 128 };

typedef struct {
    const char *next;
    int64_t line;     /* Of `next`, from 1. */
    bool names_lines; /* Whether there are several, so that messages should. */
} WordReader;

/* Both are in lower case, and the key has _ for -. */
typedef struct {
    char key[MAX_WORD_BYTES + 1];
    char value[MAX_WORD_BYTES + 1];
} KeyValue;

strata_status words_begin(const char *text, WordReader *reader);

/* The key is empty after the last word. */
strata_status words_next(WordReader *reader, KeyValue *word);

/* An argument error about the reader's line. */
#define FAIL_ON_WORD(reader, ...) (words_record_error((reader), __VA_ARGS__), STRATA_ERROR_ARGUMENT)
__attribute__((format(printf, 2, 3))) void words_record_error(const WordReader *reader,
                                                              const char *format, ...);

/* The end of a message about a word that has punctuation in it, or "". */
const char *spelling_advice(const char *word);

#endif
