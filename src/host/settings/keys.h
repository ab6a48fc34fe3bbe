/* The keys of a part, which go under its name. As a solver of its own, a part has the same keys as
 * any other: within precond.first, precond.first.fill is precond.fill, and precond.first.rtol is
 * rtol. A `part` here is such a name, or "" for the outermost solver. */
#ifndef STRATA_SETTINGS_KEYS_H
#define STRATA_SETTINGS_KEYS_H

#include "settings/words.h"

typedef struct {
    char text[2 * MAX_WORD_BYTES];
} Key;

/* "precond.first" or "precond.second". */
const char *part_name(int index);

/* From the part's own key to the one that the user writes. */
Key outer_key(const char *part, const char *key);

/* The reverse. It is empty for a key that is not the part's. */
Key inner_key(const char *part, const char *key);

/* The index of the part that a key lies under, or -1. */
int part_over(const char *key);

#endif
