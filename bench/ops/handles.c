#include "ops/handles.h"

#include "core/timing.h"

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

static bool renew(Run *run, const Operand *model)
{
    run->fresh.csr = model->csr;
    return operand_borrow(&run->scope, &run->fresh);
}

bool renew_a(Run *run)
{
    return renew(run, &run->problem->a) && run_count_memory_from_here(run);
}

bool renew_lower(Run *run)
{
    return renew(run, &run->problem->lower) && run_count_memory_from_here(run);
}

bool renew_counted_a(Run *run)
{
    return renew(run, &run->problem->a);
}

static bool state_facts(const ProblemFacts *facts, const Operand *a)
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

bool renew_with_facts(Run *run)
{
    return renew_counted_a(run) && state_facts(&run->problem->facts, &run->fresh);
}
