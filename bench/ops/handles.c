#include "ops/handles.h"

void release_precond(void *precond)
{
    strata_precond_destroy(precond);
}

void release_solver(void *solver)
{
    strata_solver_destroy(solver);
}

bool make_precond(Scope *scope, const strata_matrix *matrix, strata_precond_kind kind,
                  const strata_precond_options *options, strata_precond **precond)
{
    TRY(strata_precond_create(matrix, kind, options, precond));
    scope_own(scope, *precond, release_precond);
    return true;
}

bool state_facts(const ProblemFacts *facts, const Operand *a)
{
    if (facts->block_size > 0) {
        TRY(strata_matrix_set_block_size(a->matrix, facts->block_size));
    }
    if (facts->block_size > 0 && facts->coordinates != NULL) {
        TRY(strata_matrix_set_coordinates(a->matrix, STRATA_DEVICE, STRATA_ROW_MAJOR,
                                          a->csr.rows / facts->block_size, DIMENSIONS,
                                          facts->coordinates));
    }
    if (facts->fields != NULL) {
        TRY(strata_matrix_set_fields(a->matrix, STRATA_DEVICE, a->csr.rows, facts->fields));
    }
    return SUCCEEDS(strata_matrix_set_schur_matrix(a->matrix, facts->schur.matrix));
}
