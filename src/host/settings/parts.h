/* The settings of a preconditioner's parts, and what they ask of the method around them. */
#ifndef STRATA_SETTINGS_PARTS_H
#define STRATA_SETTINGS_PARTS_H

#include "settings/table.h"

/* A part of a part of a part is the deepest. */
enum { DEEPEST_PART = 3 };

/* Takes the settings of a solver for those of a part. If its method is auto, the part is its
 * preconditioner alone. False, with nothing changed, if they do not fit. */
bool part_settings_store(const Settings *settings, PartSettings *part);

bool precond_has_parts(int64_t kind);

/* Whether M^-1 is not one fixed linear map, because a part is an inner solve. */
bool precond_settings_vary(const PrecondSettings *precond);

/* Fails unless the method is auto, or can work with this preconditioner. `part` is as in keys.h. */
strata_status require_fitting_method(const char *part, int64_t method,
                                     const PrecondSettings *precond);

/* For CG and MINRES: makes a form that is left open the symmetric one. */
void prefer_symmetric_form(PrecondSettings *precond);

#endif
