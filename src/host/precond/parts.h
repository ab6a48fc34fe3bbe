/* For the kinds that are made of two parts. A part is any preconditioner for a matrix that the kind
 * derives from A, alone or within an inner solve. Such a kind's state starts with a Parts. */
#ifndef STRATA_PRECOND_PARTS_H
#define STRATA_PRECOND_PARTS_H

#include "krylov/inner.h"
#include "precond/kind.h"

typedef struct {
    strata_matrix *matrix; /* The kind sets it, as a reference for parts_release to give up. */
    strata_precond *precond;
    Settings settings; /* After a check, those that make the same part at the first try. */
    Krylov krylov;     /* These two only for an inner solve. */
    InnerSolve inner;
    Operator inverse;
} Part;

typedef struct {
    Part items[PARTS];
    /* The kind sets this. It turns a row of a part's matrix into A's, for messages. */
    strata_status (*find_row)(const strata_precond *precond, int index, int64_t *row);
} Parts;

/* Analyses a part, and gives it its first values. `usual` is the text of the preconditioner that it
 * is if the settings name none. `statistics` are its matrix's, or NULL. */
strata_status part_create(strata_precond *precond, int index, const char *usual,
                          const struct ValueStatistics *statistics);

/* out = op(the part)^-1 in, for two different vectors. */
strata_status part_apply(const Part *part, strata_op op, const void *in, void *out);

/* Readies a matrix that an apply multiplies by, for the uses that the settings declare. */
strata_status prepare_for_apply(const strata_precond *precond, strata_matrix *matrix);

/* The numeric phase of both, once their matrices have the new values. */
strata_status parts_update(strata_precond *precond, bool may_wait);

/* These can be the kind's hooks. */
strata_status parts_check(strata_precond *precond, strata_pivot_report *report);
void parts_describe(const strata_precond *precond, PrecondSettings *settings);
void parts_release(strata_precond *precond);

#endif
