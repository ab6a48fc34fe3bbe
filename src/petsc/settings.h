/* The -pc_strata_* options: reading them, and showing them. The library's precond.fill is
 * -pc_strata_fill, and its precond is -pc_strata_type. */
#ifndef STRATA_PETSC_SETTINGS_H
#define STRATA_PETSC_SETTINGS_H

#include "block.h"

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *OptionItems;
#else
typedef PetscOptionItems OptionItems;
#endif

enum { MOST_SETTINGS = 64, VALUE_BYTES = 64, TEXT_BYTES = 4096 };

/* Unused bytes are zero, so two can be compared whole. */
typedef struct {
    char text[TEXT_BYTES];                   /* -pc_strata_settings */
    char values[MOST_SETTINGS][VALUE_BYTES]; /* By the library's index; "" if not given. */
    PetscInt backend;
    PetscInt device;
} Settings;

Settings settings_default(void);

strata_context_options settings_place(const Settings *settings);

/* Room for the text and for every option. */
typedef struct {
    char text[2 * TEXT_BYTES];
} JoinedSettings;

/* All of them as the library's text, for a matrix with this block size. */
void settings_join(const Settings *settings, PetscInt block_size, JoinedSettings *joined);

/* Sets `changed` if an option gives a new value. PETSc's macros need the first argument's name. */
PetscErrorCode settings_read(OptionItems PetscOptionsObject, Settings *settings, bool *changed);

/* Prints the options that were given, and the kind. */
PetscErrorCode settings_view(const Settings *settings, PetscViewer viewer);

#endif
