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

/* What the kind provides. */
typedef struct {
    /* Turns a row of a part's matrix into A's, for messages. */
    strata_status (*find_row)(const strata_precond *precond, int index, int64_t *row);
    /* Gives each of its vectors room for so many columns, by grow_vector. */
    strata_status (*grow_vectors)(strata_precond *precond, int32_t room);
    /* Brings the parts' matrices, and its own, up to date with A. Only enqueues. */
    strata_status (*take_values)(strata_precond *precond, const strata_matrix *matrix);
} PartsHooks;

typedef struct {
    Part items[PARTS];
    PartsHooks hooks;
    int32_t room; /* The columns that the kind's vectors hold. */
} Parts;

/* Analyses a part, and gives it its first values. `usual` is the text of the preconditioner that it
 * is if the settings name none. `statistics` are its matrix's, or NULL. */
strata_status part_create(strata_precond *precond, int index, const char *usual,
                          const struct ValueStatistics *statistics);

/* out = op(the part)^-1 in, which are apart. */
strata_status part_apply(const Part *part, strata_op op, Columns columns);

/* Gives the kind its vectors, for one column. */
strata_status parts_create_vectors(strata_precond *precond);

/* Allocates `room` columns, a basis_stride apart or interleaved. On failure *vector is
 * unchanged. */
strata_status grow_vector(strata_precond *precond, int32_t rows, int32_t room, void **vector);

/* Readies a matrix that an apply multiplies by, for the uses that the settings declare. */
strata_status prepare_for_apply(const strata_precond *precond, strata_matrix *matrix);

/* These can be fields of its PrecondKind. */
strata_status parts_update(strata_precond *precond, const strata_matrix *matrix);
strata_status parts_update_with_retries(strata_precond *precond, const strata_matrix *matrix);
strata_status parts_widen(strata_precond *precond, strata_op op, int32_t columns);
strata_status parts_check(strata_precond *precond, strata_pivot_report *report);
void parts_describe(const strata_precond *precond, PrecondSettings *settings);
void parts_release(strata_precond *precond);

/* The fields that are the same in every such kind. */
#define PARTS_KIND \
    .analysis_reads_values = true, .accepts_indefinite = true, .may_be_indefinite = true, \
    .update = parts_update, .update_with_retries = parts_update_with_retries, .widen = parts_widen

#endif
