/* No preconditioner: M = I. */
#include "precond/kind.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    precond->inverse =
        diagonal_operator(matrix->context, matrix->type, matrix->pattern->csr.rows, NULL);
    return STRATA_OK;
}

const PrecondKind none_kind = {.analyze = analyze};
