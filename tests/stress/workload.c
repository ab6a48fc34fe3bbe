#include "stress/workload.h"

#include "core/error.h"

#include <stdlib.h>

/* The values are those of K + w diag(K), on K's pattern. */
static strata_status make_matrices(Workload *work, strata_type type, Simulation simulation)
{
    TRY(simulation_matrix(work->context, type, simulation, &work->a));
    TRY(strata_matrix_scale(work->a, NULL, NULL, &work->stiffness));
    TRY(strata_matrix_triangle(work->stiffness, STRATA_LOWER, 1, &work->lower));
    TRY(strata_matrix_triangle(work->lower, STRATA_UPPER, 1, &work->mass));
    TRY(strata_matrix_add(1, STRATA_PLAIN, work->stiffness, 0.1, STRATA_PLAIN, work->mass,
                          &work->sum));
    strata_csr view = {.size = sizeof view};
    TRY(strata_matrix_view(work->sum, &view));
    work->bytes = view.rows * strata_type_bytes(type);
    return strata_matrix_update(work->a, STRATA_DEVICE, view.values);
}

strata_status workload_create(strata_context *context, strata_type type, Simulation simulation,
                              Workload *workload)
{
    *workload = (Workload){.context = context};
    TRY(make_matrices(workload, type, simulation));
    TRY(strata_buffer_create(context, workload->bytes, &workload->b));
    TRY(strata_buffer_create(context, workload->bytes, &workload->x));
    TRY(strata_gallery_rhs(workload->stiffness, NULL, STRATA_DEVICE, workload->b));
    for (int k = 0; k < MAX_SOLVERS && simulation.pairings[k].solver != NULL; k++) {
        const Pairing pairing = simulation.pairings[k];
        if (pairing.precond != NULL) {
            TRY(strata_precond_create_from_settings(workload->a, pairing.precond,
                                                    &workload->preconds[k]));
        }
        TRY(strata_solver_create_from_settings(workload->a, workload->preconds[k], NULL,
                                               pairing.solver, &workload->solvers[k]));
        workload->solver_count++;
    }
    workload->host_x = malloc((size_t)workload->bytes);
    return workload->host_x != NULL ? STRATA_OK : STRATA_ERROR_OUT_OF_MEMORY;
}

void workload_destroy(void *workload)
{
    const Workload *work = workload;
    for (int k = 0; k < MAX_SOLVERS; k++) {
        strata_solver_destroy(work->solvers[k]);
        strata_precond_destroy(work->preconds[k]);
    }
    strata_matrix_destroy(work->stiffness);
    strata_matrix_destroy(work->lower);
    strata_matrix_destroy(work->mass);
    strata_matrix_destroy(work->sum);
    strata_matrix_destroy(work->a);
    strata_buffer_destroy(work->context, work->b);
    strata_buffer_destroy(work->context, work->x);
    free(work->host_x);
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
    const int turn = cycle % work->solver_count;
    const double weight = 0.1 * (1 + cycle % VALUE_SETS);
    TRY(strata_matrix_add_update(work->sum, 1, work->stiffness, weight, work->mass));
    strata_csr view = {.size = sizeof view};
    TRY(strata_matrix_view(work->sum, &view));
    TRY(strata_matrix_update(work->a, STRATA_DEVICE, view.values));
    if (work->preconds[turn] != NULL) {
        TRY(strata_precond_enqueue_update(work->preconds[turn], work->a));
    }
    strata_solve_report report = {.size = sizeof report};
    TRY(strata_solver_solve(work->solvers[turn], STRATA_DEVICE, work->b, work->x, &report));
    TRY(strata_buffer_copy(work->context, work->bytes, STRATA_DEVICE, work->x, STRATA_HOST,
                           work->host_x));
    work->unconverged += !report.converged;
    hash(digest, work->host_x, work->bytes);
    hash(digest, &report.iterations, sizeof report.iterations);
    hash(digest, &report.residual, sizeof report.residual);
    return STRATA_OK;
}

int workload_period(const Workload *workload)
{
    return workload->solver_count * VALUE_SETS;
}

strata_status workload_run_period(Workload *workload, uint64_t *digest)
{
    *digest = 0xCBF29CE484222325U;
    for (int cycle = 0; cycle < workload_period(workload); cycle++) {
        TRY(run_cycle(workload, cycle, digest));
    }
    if (workload->unconverged > 0) {
        *digest = 0;
    }
    return STRATA_OK;
}

strata_status workload_digest(strata_context *context, strata_type type, Simulation simulation,
                              uint64_t *digest)
{
    Workload workload;
    strata_status status = workload_create(context, type, simulation, &workload);
    if (status == STRATA_OK) {
        status = workload_run_period(&workload, digest);
    }
    workload_destroy(&workload);
    return status;
}
