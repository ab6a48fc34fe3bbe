/* From text to settings. docs/reference/settings.md has the format. */
#ifndef STRATA_SETTINGS_PARSE_H
#define STRATA_SETTINGS_PARSE_H

#include "settings/table.h"

/* Puts the text's words in place of what `settings` holds. */
strata_status settings_parse(const char *text, Settings *settings);

/* For a preconditioner that has no solver, whose keys are then errors. */
strata_status precond_settings_parse(const char *text, PrecondSettings *precond);

#endif
