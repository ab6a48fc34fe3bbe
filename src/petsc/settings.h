/* The -pc_strata_* options: reading them, and showing them. */
#ifndef STRATA_PETSC_SETTINGS_H
#define STRATA_PETSC_SETTINGS_H

#include "block.h"

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *OptionItems;
#else
typedef PetscOptionItems OptionItems;
#endif

typedef struct {
    strata_precond_kind kind;
    strata_precond_options precond;
    strata_context_options place;
} Settings;

Settings settings_default(void);

/* Sets `changed` if an option gives a new value. PETSc's macros need the first argument's name. */
PetscErrorCode settings_read(OptionItems PetscOptionsObject, Settings *settings, bool *changed);

/* Prints the kind, and the options that are not at their defaults. */
PetscErrorCode settings_view(Settings settings, PetscViewer viewer);

#endif
