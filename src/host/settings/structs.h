/* The public option structs as settings. In a struct, zero stands for the default. */
#ifndef STRATA_SETTINGS_STRUCTS_H
#define STRATA_SETTINGS_STRUCTS_H

#include "settings/table.h"

strata_status settings_from_solver_options(const strata_solver_options *options,
                                           Settings *settings);

strata_status settings_from_precond_options(strata_precond_kind kind,
                                            const strata_precond_options *options,
                                            PrecondSettings *precond);

#endif
