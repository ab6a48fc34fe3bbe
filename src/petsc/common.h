/* What the plug-in's files share: PETSc's scalar as Strata's, and failures. */
#ifndef STRATA_PETSC_COMMON_H
#define STRATA_PETSC_COMMON_H

#include <petscksp.h>
#include <stdbool.h>
#include <strata/strata.h>

#ifdef PETSC_USE_REAL_DOUBLE
static const strata_type scalar_type = PetscDefined(USE_COMPLEX) ? STRATA_C128 : STRATA_F64;
#elif defined(PETSC_USE_REAL_SINGLE)
static const strata_type scalar_type = PetscDefined(USE_COMPLEX) ? STRATA_C64 : STRATA_F32;
#else
#error "Strata needs a PETSc in single or double precision"
#endif

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *OptionItems;
#else
typedef PetscOptionItems OptionItems;
#endif

/* Turns a failure of Strata's into one of PETSc's. */
#define STRATA_CALL(call) \
    PetscCheck((call) == STRATA_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "Strata: %s", \
               strata_error_message())

#define COMM_OF(object) PetscObjectComm((PetscObject)(object))

/* While these stay the same, only a matrix's values can have changed. */
typedef struct {
    PetscObjectId id;
    PetscObjectState nonzero_state;
} Identity;

PetscErrorCode identity_of(Mat a, Identity *identity);

static inline bool is_same(Identity a, Identity b)
{
    return a.id == b.id && a.nonzero_state == b.nonzero_state;
}

/* The rest are collective. */

/* Makes *flag true on all ranks if it is on any. */
PetscErrorCode on_any_rank(MPI_Comm comm, bool *flag);

PetscErrorCode sum_over_ranks(MPI_Comm comm, PetscInt own, PetscInt *sum);

/* Takes the result of work that a rank did alone. If any failed, all fail with its code, so that
 * none goes on to wait for the others. */
PetscErrorCode fail_together(MPI_Comm comm, PetscErrorCode own);

/* How many ranks have rows of it. */
PetscErrorCode count_active_ranks(Mat a, PetscInt *ranks);

/* A new vector of the reciprocals of A's diagonal, with zeros where that has them. */
PetscErrorCode inverse_diagonal(Mat a, Vec *inverse);

#endif
