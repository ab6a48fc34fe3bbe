#include "stress/workload.h"

#include "core/error.h"

#include <stdlib.h>

/* The last leaves both choices to the solver. */
static const struct {
    strata_method method;
    strata_precond_kind kind;
} pairings[PAIRINGS] = {
    {STRATA_METHOD_GMRES, STRATA_PRECOND_ILU},
    {STRATA_METHOD_CG, STRATA_PRECOND_IC},
    {STRATA_METHOD_BICGSTAB, STRATA_PRECOND_AMG},
    {STRATA_METHOD_AUTO, STRATA_PRECOND_NONE},
};

static strata_status make_matrices(Workload *work, strata_type type, int64_t edge)
{
    TRY(strata_gallery_create(work->context, "grid3d-7", edge, type, &work->stiffness));
    TRY(strata_matrix_triangle(work->stiffness, STRATA_LOWER, 1, &work->lower));
    TRY(strata_matrix_triangle(work->lower, STRATA_UPPER, 1, &work->mass));
    TRY(strata_matrix_add(1, STRATA_PLAIN, work->stiffness, 0.1, STRATA_PLAIN, work->mass,
                          &work->sum));
    strata_csr view = {.size = sizeof view};
    TRY(strata_matrix_view(work->sum, &view));
    work->bytes = view.rows * strata_type_bytes(type);
    return strata_matrix_create(work->context, &view, &work->a);
}

strata_status workload_create(strata_context *context, strata_type type, int64_t edge,
                              Workload *workload)
{
    *workload = (Workload){.context = context};
    TRY(make_matrices(workload, type, edge));
    TRY(strata_buffer_create(context, workload->bytes, &workload->b));
    TRY(strata_buffer_create(context, workload->bytes, &workload->x));
    TRY(strata_gallery_rhs(workload->stiffness, NULL, STRATA_DEVICE, workload->b));
    for (int k = 0; k < PAIRINGS; k++) {
        if (pairings[k].kind != STRATA_PRECOND_NONE) {
            TRY(strata_precond_create(workload->a, pairings[k].kind, NULL, &workload->preconds[k]));
        }
        const strata_solver_options options = {.size = sizeof options,
                                               .method = pairings[k].method};
        TRY(strata_solver_create(workload->a, workload->preconds[k], &options,
                                 &workload->solvers[k]));
    }
    workload->host_x = malloc((size_t)workload->bytes);
    return workload->host_x != NULL ? STRATA_OK : STRATA_ERROR_OUT_OF_MEMORY;
}

void workload_destroy(Workload *workload)
{
    for (int k = 0; k < PAIRINGS; k++) {
        strata_solver_destroy(workload->solvers[k]);
        strata_precond_destroy(workload->preconds[k]);
    }
    strata_matrix_destroy(workload->stiffness);
    strata_matrix_destroy(workload->lower);
    strata_matrix_destroy(workload->mass);
    strata_matrix_destroy(workload->sum);
    strata_matrix_destroy(workload->a);
    strata_buffer_destroy(workload->context, workload->b);
    strata_buffer_destroy(workload->context, workload->x);
    free(workload->host_x);
}

/* FNV-1a. */
static void hash(uint64_t *digest, const void *data, int64_t bytes)
{
    for (int64_t k = 0; k < bytes; k++) {
        *digest = (*digest ^ ((const unsigned char *)data)[k]) * 0x100000001B3U;
    }
}

static strata_status run_cycle(Workload *work, int cycle, uint64_t *digest)
{
    const double weight = 0.1 * (1 + cycle % VALUE_SETS);
    TRY(strata_matrix_add_update(work->sum, 1, work->stiffness, weight, work->mass));
    strata_csr view = {.size = sizeof view};
    TRY(strata_matrix_view(work->sum, &view));
    TRY(strata_matrix_update(work->a, STRATA_DEVICE, view.values));
    if (work->preconds[cycle % PAIRINGS] != NULL) {
        TRY(strata_precond_enqueue_update(work->preconds[cycle % PAIRINGS], work->a));
    }
    strata_solve_report report = {.size = sizeof report};
    TRY(strata_solver_solve(work->solvers[cycle % PAIRINGS], STRATA_DEVICE, work->b, work->x,
                            &report));
    TRY(strata_buffer_copy(work->context, work->bytes, STRATA_DEVICE, work->x, STRATA_HOST,
                           work->host_x));
    work->unconverged += !report.converged;
    hash(digest, work->host_x, work->bytes);
    hash(digest, &report.iterations, sizeof report.iterations);
    hash(digest, &report.residual, sizeof report.residual);
    return STRATA_OK;
}

strata_status workload_run_period(Workload *workload, uint64_t *digest)
{
    *digest = 0xCBF29CE484222325U;
    for (int cycle = 0; cycle < WORKLOAD_PERIOD; cycle++) {
        TRY(run_cycle(workload, cycle, digest));
    }
    if (workload->unconverged > 0) {
        *digest = 0;
    }
    return STRATA_OK;
}

strata_status workload_digest(strata_context *context, strata_type type, int64_t edge,
                              uint64_t *digest)
{
    Workload workload;
    strata_status status = workload_create(context, type, edge, &workload);
    if (status == STRATA_OK) {
        status = workload_run_period(&workload, digest);
    }
    workload_destroy(&workload);
    return status;
}
