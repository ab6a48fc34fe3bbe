/* M^-1 as the product of a right and a left half, for PETSc's symmetric application. */
#ifndef STRATA_PETSC_HALVES_H
#define STRATA_PETSC_HALVES_H

#include "local.h"
#include "settings.h"

/* With L L^H or L U they are the solves with the two factors. With Jacobi they are square roots.
 * Any other M^-1 is all on the right. */
typedef struct {
    bool are_known;
    strata_sweep *lower;
    strata_sweep *upper; /* NULL if it is L^H. */
    Vec root;            /* |D|^-1/2 */
    Vec work;
} Halves;

/* After a good set-up of `local` from `a`, with these settings. */
PetscErrorCode halves_find(Halves *halves, const Local *local, Mat a, const SettingsText *text);

PetscErrorCode halves_apply_left(const Halves *halves, Local *local, Vec b, Vec x);

/* Only if `lower` or `root` is set. */
PetscErrorCode halves_apply_right(const Halves *halves, Local *local, Vec b, Vec x);

PetscErrorCode halves_release(Halves *halves);

#endif
