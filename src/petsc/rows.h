/* A rank's rows of a new parallel matrix, written one after another on the host. */
#ifndef STRATA_PETSC_ROWS_H
#define STRATA_PETSC_ROWS_H

#include "common.h"

typedef struct {
    PetscInt count;
    PetscInt entries;
    PetscInt *offsets;
    PetscInt *columns;
    PetscScalar *values;
} Rows;

PetscErrorCode rows_begin(Rows *rows, PetscInt count, size_t most_entries);

/* `column` counts over all ranks, and ascends within a row. */
static inline void rows_append(Rows *rows, PetscInt column, PetscScalar value)
{
    rows->columns[rows->entries] = column;
    rows->values[rows->entries++] = value;
}

static inline void rows_end_row(Rows *rows)
{
    rows->offsets[++rows->count] = rows->entries;
}

/* Makes a matrix of `model`'s type, of which this rank owns so many columns, and frees the rows.
 * Collective. */
PetscErrorCode rows_finish(Rows *rows, Mat model, PetscInt own_columns, Mat *a);

#endif
