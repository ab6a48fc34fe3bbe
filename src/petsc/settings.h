/* The -pc_strata_* options: reading them, and showing them. The library's precond.fill is
 * -pc_strata_fill, and its precond is -pc_strata_type. The direct solver's are -mat_strata_*. */
#ifndef STRATA_PETSC_SETTINGS_H
#define STRATA_PETSC_SETTINGS_H

#include "common.h"

enum { MOST_SETTINGS = 64, VALUE_BYTES = 64, TEXT_BYTES = 4096 };

/* Unused bytes are zero, so two can be compared whole. */
typedef struct {
    const char *stem; /* Such as "-pc_strata_". */
    const char *default_kind;
    char text[TEXT_BYTES];                   /* -pc_strata_settings */
    char values[MOST_SETTINGS][VALUE_BYTES]; /* By the library's index; "" if not given. */
    PetscInt backend;
    PetscInt device;
    PetscInt rank_rows;
    PetscInt padding; /* So that the compiler adds none. */
} Settings;

Settings settings_default(const char *stem, const char *default_kind);

strata_context_options settings_place(const Settings *settings);

/* Sets `changed` if an option gives a new value. PETSc's macros need the first argument's name. */
PetscErrorCode settings_read(OptionItems PetscOptionsObject, Settings *settings, bool *changed);

/* Prints the options that were given, and the kind. */
PetscErrorCode settings_view(const Settings *settings, PetscViewer viewer);

/* The library's text in its normal form: one line, with single blanks. */
typedef struct {
    char words[2 * TEXT_BYTES];
} SettingsText;

/* All the options as one text. It is an error if the library refuses that. */
PetscErrorCode settings_join(const Settings *settings, SettingsText *text);

/* Whether the text has this whole word, such as "precond=amg". */
bool settings_say(const SettingsText *text, const char *word);

double settings_number(const SettingsText *text, const char *key, double usual);

/* Adds a word for a key that the user has left alone, if it applies. */
void settings_add_default(SettingsText *text, const char *key, PetscInt value);

void settings_remove(SettingsText *text, const char *key);

#endif
