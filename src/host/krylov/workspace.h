/* A Krylov solver's memory. It only grows. */
#ifndef STRATA_KRYLOV_WORKSPACE_H
#define STRATA_KRYLOV_WORKSPACE_H

#include "krylov/krylov.h"

/* The memory that every method needs. Whatever it returns, workspace_release cleans up. */
strata_status workspace_create(Krylov *krylov);
void workspace_release(Krylov *krylov);

/* Sets the method, its restart and M^-1, which must stay at its address. The work vectors lose
 * their values. */
strata_status workspace_select(Krylov *krylov, const KrylovMethod *method, int32_t restart,
                               const Operator *m);

/* For an operator that is about to be destroyed, whether or not it is selected. */
void workspace_forget(Krylov *krylov, const Operator *m);

/* Whether the next solves are with A and M, or with their transposes. */
void workspace_select_op(Krylov *krylov, strata_op op);

#endif
