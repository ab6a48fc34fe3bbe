/* The key that a user most likely meant. */
#ifndef STRATA_SETTINGS_NEAREST_H
#define STRATA_SETTINGS_NEAREST_H

#include "settings/table.h"

/* With `settings`, only among the keys that apply to them, and that are the solver's or the
 * preconditioner's as `key` is. If `in_part`, likewise those that a part may have. */
const char *nearest_key(const char *key, const Settings *settings, bool in_part);

#endif
