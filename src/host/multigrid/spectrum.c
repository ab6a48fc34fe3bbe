#include "multigrid/spectrum.h"

#include "core/transfer.h"
#include "krylov/methods.h"
#include "krylov/workspace.h"

struct Spectrum {
    Krylov krylov;
    Operator weights;
    const GridLevel *level; /* During an estimate. */
    LanczosLog *log;
};

static strata_status multiply(const Operator *self, strata_op op, const Space *space, const void *x,
                              void *y, const void *dot_with, Step step)
{
    (void)op;
    const GridLevel *level = ((const Spectrum *)self->state)->level;
    const Sparse a = level->view.a;
    const Spmv product = {a.type, a.csr, a.values, 1, x, 0, y, false};
    return self->context->backend->vector->multiply(self->context, space, level->a_plan, &product,
                                                    dot_with, step);
}

static strata_status weigh(const Operator *self, strata_op op, Columns columns)
{
    (void)op;
    const GridLevel *level = ((const Spectrum *)self->state)->level;
    return self->context->backend->multigrid->weigh_right_side(
        self->context, (RightSide){self->type, self->rows, level_weights(level), NULL,
                                   columns.count, columns.in, columns.out});
}

static strata_status create_workspace(Spectrum *spectrum)
{
    Krylov *krylov = &spectrum->krylov;
    TRY(workspace_create(krylov));
    TRY(workspace_select(krylov, krylov_method(STRATA_METHOD_CG), 0, &spectrum->weights));
    /* CG adds to its x, though an estimate has no use for it. */
    return device_fill(krylov->context, krylov->space.correction, 0, vector_bytes(krylov));
}

strata_status spectrum_create(Arena *arena, GridLevel *level, Spectrum **spectrum)
{
    strata_context *context = arena->context;
    const Sparse a = level->view.a;
    if (level->a_plan == NULL) {
        TRY(context->backend->values->plan_spmv(arena, a.csr, &level->a_plan));
    }
    Spectrum *made = arena_host(arena, sizeof *made);
    LanczosLog *log = ARENA_ARRAY(arena, LanczosLog, 1);
    TRY(arena_status(arena));
    made->log = log;
    made->weights = (Operator){
        .context = context, .type = a.type, .rows = a.csr.rows, .state = made, .apply = weigh};
    made->krylov.context = context;
    made->krylov.a = (Operator){.context = context,
                                .type = a.type,
                                .rows = a.csr.rows,
                                .state = made,
                                .apply_with_dot = multiply,
                                .entries = a.csr.nnz};
    *spectrum = made;
    return arena_keep(arena, &made->krylov.arena, create_workspace(made));
}

/* With a state of zeros, CG has no target and no limit, and stops only if it fails. */
strata_status spectrum_estimate(Spectrum *spectrum, const GridLevel *level, const double **scale)
{
    Krylov *krylov = &spectrum->krylov;
    strata_context *context = krylov->context;
    const Cycle cycle = outside_cycle(krylov);
    const Coarsening work = {.by_row = work_vector(krylov, 0)};
    spectrum->level = level;
    TRY(device_fill(context, krylov->space.state, 0, sizeof(Recurrence)));
    TRY(level_pass(context, PASS_RANDOM, &level->view, &work));
    for (int k = 0; k < LANCZOS_STEPS; k++) {
        TRY(krylov->method->iterate(&cycle));
        TRY(device_copy(context, &spectrum->log->after[k], krylov->space.state,
                        sizeof(Recurrence)));
    }
    *scale = &spectrum->log->scale;
    return context->backend->multigrid->find_weight_scale(context, spectrum->log);
}
