#include "direct/inertia.h"

#include "common/contract/direct_ops.h"
#include "core/transfer.h"
#include "ordering/host_matrix.h"

#include <stdlib.h>

enum { MOST_REFINEMENTS = 12 };

/* Refinement has converged once the error's norm is below this. The random first error has
 * components of about 1, and is unlikely to have one so small along any eigenvector. */
static const double vanished = 1e-5;

/* All but `on_device` are on the host. */
typedef struct {
    Csr csr;
    const void *values;
    const double *scales;
    Number *error;
    Number *product;
    void *work; /* These two are in the factors' working type. */
    void *on_device;
} Probe;

/* Only the lower triangle counts. */
static void multiply(const Probe *probe, strata_type type)
{
    const Csr csr = probe->csr;
    for (int32_t i = 0; i < csr.rows; i++) {
        probe->product[i] = 0;
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1] && csr.columns[e] <= i; e++) {
            const int32_t j = csr.columns[e];
            const Number value = load(type, probe->values, e);
            probe->product[i] += times(type, value, probe->error[j]);
            probe->product[j] += j < i ? times(type, conjugate(value), probe->error[i]) : 0;
        }
    }
}

/* error -= M^-1 A error. Its norm is that in the scaled matrix's unknowns. */
static strata_status refine(const Multifrontal *solver, const Probe *probe, double *norm)
{
    strata_context *context = solver->context;
    const strata_type type = working_type(&solver->factors);
    const size_t bytes = value_bytes(type, solver->nodes);
    const Dense vector = {.values = probe->on_device, .row_stride = 1};
    multiply(probe, solver->type);
    for (int32_t i = 0; i < solver->nodes; i++) {
        store(type, probe->work, i, probe->product[i]);
    }
    TRY(host_copy(context, probe->on_device, probe->work, bytes));
    TRY(context->backend->direct->solve(context, &solver->factors, solve_tasks(solver->tasks),
                                        (FrontSolve){type, STRATA_PLAIN, vector, vector}));
    TRY(host_copy(context, probe->work, probe->on_device, bytes));
    double squares = 0;
    for (int32_t i = 0; i < solver->nodes; i++) {
        probe->error[i] -= load(type, probe->work, i);
        squares += squared_magnitude(type, probe->error[i] / probe->scales[i]);
    }
    *norm = sqrt(squares);
    return STRATA_OK;
}

static strata_status confirm(Arena *scratch, const Multifrontal *solver, Csr pattern, bool *is_sure)
{
    strata_context *context = solver->context;
    const int32_t n = solver->nodes;
    const strata_type type = working_type(&solver->factors);
    Probe probe = {.error = HOST_ARRAY_IN(scratch, Number, n),
                   .product = HOST_ARRAY_IN(scratch, Number, n),
                   .work = arena_host(scratch, value_bytes(type, n)),
                   .on_device = arena_values(scratch, type, n)};
    double *scales = HOST_ARRAY_IN(scratch, double, n);
    void *values = arena_host(scratch, value_bytes(solver->type, pattern.nnz));
    TRY(arena_status(scratch));
    TRY(host_pattern_fetch(scratch, pattern, &probe.csr));
    TRY(host_copy(context, values, solver->values, value_bytes(solver->type, pattern.nnz)));
    TRY(host_copy(context, scales, solver->factors.of_rows.scales, sizeof *scales * (size_t)n));
    probe.values = values;
    probe.scales = scales;
    unsigned seed = 1;
    for (int32_t i = 0; i < n; i++) {
        probe.error[i] = scales[i] * (2.0 * rand_r(&seed) / RAND_MAX - 1);
    }
    double norm = 1;
    for (int k = 0; k < MOST_REFINEMENTS && norm > vanished; k++) {
        TRY(refine(solver, &probe, &norm));
    }
    *is_sure = norm <= vanished;
    return STRATA_OK;
}

strata_status inertia_confirm(const Multifrontal *solver, Csr pattern, bool *is_sure)
{
    Arena scratch = {.context = solver->context};
    return arena_release(&scratch, confirm(&scratch, solver, pattern, is_sure));
}
