/* What a solver uses when the caller names no method, or no preconditioner. */
#include "krylov/solver.h"

strata_status choose_method(const strata_matrix *matrix, const strata_precond *precond,
                            strata_method *method)
{
    strata_matrix_properties properties = {.size = sizeof properties};
    TRY(strata_matrix_inspect(matrix, &properties));
    const bool may_be_definite =
        properties.symmetric && properties.positive_diagonals == matrix->pattern->csr.rows;
    /* ILU(0) goes through negative pivots, where CG would then stop. */
    const bool precond_allows = precond == NULL || precond->kind != STRATA_PRECOND_ILU;
    *method = may_be_definite && precond_allows ? STRATA_METHOD_CG : STRATA_METHOD_GMRES;
    return STRATA_OK;
}

static bool is_refusal(strata_status status)
{
    return status == STRATA_ERROR_PIVOT || status == STRATA_ERROR_MISSING_DIAGONAL;
}

static strata_status try_candidate(strata_solver *solver, int rank)
{
    const strata_precond_kind kinds[CANDIDATES] = {
        solver->method == &cg_method ? STRATA_PRECOND_IC : STRATA_PRECOND_ILU,
        STRATA_PRECOND_JACOBI, STRATA_PRECOND_NONE};
    strata_precond **candidate = &solver->candidates[rank];
    if (*candidate == NULL) {
        TRY(strata_precond_analyze(solver->matrix, kinds[rank], NULL, candidate));
    }
    TRY(strata_precond_update(*candidate, solver->matrix));
    solver->precond = *candidate;
    solver->precond_version = solver->matrix->version;
    return STRATA_OK;
}

/* The identity, which comes last, refuses nothing. */
strata_status choose_precond(strata_solver *solver)
{
    strata_status status = try_candidate(solver, 0);
    for (int rank = 1; rank < CANDIDATES && is_refusal(status); rank++) {
        status = try_candidate(solver, rank);
    }
    return status;
}
