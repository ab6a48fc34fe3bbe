/* A word of the user's text, as a message shows it. */
#ifndef STRATA_IO_QUOTE_H
#define STRATA_IO_QUOTE_H

enum { QUOTED_BYTES = 40 };

typedef struct {
    char text[QUOTED_BYTES + sizeof "\\xff..."];
} Quoted;

/* Short, and with no byte that is invisible or steers a terminal. */
Quoted quote_text(const char *text, const char *end);

/* The end of a message about a word that a word processor may have spoiled, or "". */
const char *ascii_advice(const char *text, const char *end);

#endif
