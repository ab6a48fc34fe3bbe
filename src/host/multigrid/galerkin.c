#include "multigrid/galerkin.h"

#include "core/builder.h"

/* Takes R's values from P or Q, and restricts the bound on the diagonal's rounding errors. */
static strata_status load_restrictor(strata_context *context, const GridLevel *level)
{
    const Sparse r = level->r.matrix;
    TRY(transpose_load(context, level->view.is_unsymmetric ? level->q_values : level->view.p.values,
                       level->r));
    const Spmv noise = {r.type, r.csr, r.values, 1, level->view.noise, 0, level->coarse_noise,
                        false};
    return context->backend->values->spmv(context, level->restrictor.plan, &noise);
}

static strata_status create_restrictor(Arena *arena, GridLevel *level)
{
    const Sparse p = level->view.p;
    level->coarse_noise = arena_values(arena, p.type, p.csr.cols);
    TRY(transpose_create(arena, p, &level->r));
    TRY(arena->context->backend->values->plan_spmv(arena, level->r.matrix.csr,
                                                   &level->restrictor.plan));
    return load_restrictor(arena->context, level);
}

static strata_status multiply(Arena *arena, Sparse left, Sparse right, int64_t most,
                              PlannedProduct *product)
{
    const Operands operands = {.alpha = 1, .a = left, .b = right};
    CsrBuilder builder;
    TRY(builder_begin(arena, arena, left.type, left.csr.rows, right.csr.cols, &builder));
    builder.most_entries = most > 0 ? most : 1;
    TRY(arena->context->backend->algebra->product->form(&operands, true, &builder, &product->plan));
    product->matrix = builder.matrix;
    return STRATA_OK;
}

strata_status galerkin_create(Arena *arena, GridLevel *level, int64_t most_in_ap,
                              int64_t most_in_rap)
{
    TRY(multiply(arena, level->view.a, level->view.p, most_in_ap, &level->ap));
    TRY(create_restrictor(arena, level));
    return multiply(arena, level->r.matrix, level->ap.matrix, most_in_rap, &level->rap);
}

static strata_status refill(strata_context *context, Sparse left, Sparse right,
                            PlannedProduct product)
{
    const Operands operands = {.alpha = 1, .a = left, .b = right};
    return context->backend->algebra->product->refill(context, &operands, product.plan,
                                                      product.matrix);
}

strata_status galerkin_update(strata_context *context, const GridLevel *level)
{
    TRY(refill(context, level->view.a, level->view.p, level->ap));
    TRY(load_restrictor(context, level));
    return refill(context, level->r.matrix, level->ap.matrix, level->rap);
}
