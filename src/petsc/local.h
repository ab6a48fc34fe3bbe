/* One of Strata's preconditioners, on a rank's diagonal block. Nothing here is collective. */
#ifndef STRATA_PETSC_LOCAL_H
#define STRATA_PETSC_LOCAL_H

#include "block.h"
#include "facts.h"

/* The library's cause for a bad pivot, which is a result and no error. */
typedef struct {
    bool is_bad;
    int64_t row; /* Of the block. */
    char message[512];
} Pivot;

/* Keeps a bad pivot, and makes any other failure an error. */
PetscErrorCode pivot_note(Pivot *pivot, strata_status status);

typedef struct {
    Block block;
    strata_precond *precond;
    Pivot pivot; /* Of the latest set-up. */
    long long analyses;
    long long updates;
} Local;

typedef struct {
    const char *settings;
    strata_context_options place;
    const NearNull *near_null; /* Or NULL. */
} LocalRequest;

/* It only refactors while the block keeps its pattern, and the analysis has not been dropped. */
PetscErrorCode local_set_up(Local *local, Mat aij, LocalRequest request);

void local_drop_analysis(Local *local);
void local_release(Local *local);

Inverse local_inverse(const Local *local, strata_op op);

PetscErrorCode local_view(const Local *local, PetscViewer viewer);

#endif
