/* What all matrices that are made from others have in common. */
#ifndef STRATA_ALGEBRA_DERIVE_H
#define STRATA_ALGEBRA_DERIVE_H

#include "core/builder.h"
#include "matrix/matrix.h"

#include <strata/algebra.h>

/* Sets the pattern and the values of a new matrix, given the operation's own arguments. */
typedef strata_status (*Constructor)(strata_matrix *made, const strata_matrix *a,
                                     const void *arguments, Arena *scratch);

typedef struct {
    DerivationKind kind;
    int32_t rows;
    int32_t cols;
    Constructor build;
    const void *arguments;
} Construction;

/* The first checks of every constructor. It leaves *c NULL. */
strata_status derive_begin(const strata_matrix *a, strata_matrix **c);

/* Makes a matrix with A's context, type and base. */
strata_status derive(const strata_matrix *a, Construction construction, strata_matrix **c);

/* Fails unless C is of this kind, and `operand` has the type and the pattern of the one that made
 * it. `makers` names the kind's constructors for the message. `index` is 0 for A and 1 for B. */
strata_status require_operand(const strata_matrix *c, DerivationKind kind, const char *makers,
                              int index, const strata_matrix *operand);

/* A builder that allocates in the new matrix; and, once a back end has filled it, adopting its
 * arrays. */
strata_status derive_builder(strata_matrix *made, CsrBuilder *builder);
void derive_take_built(strata_matrix *made, const CsrBuilder *builder);

#endif
