#include "triangular/jacobi_sweeps.h"

#include "common/contract/vector_ops.h"

static const JacobiSweepOps *operations(const JacobiSweeps *jacobi)
{
    return jacobi->arena->context->backend->jacobi_sweep;
}

static strata_status make_pass(const JacobiSweeps *jacobi, strata_op op, strata_triangle side,
                               Arena *added, JacobiTriangle *pass)
{
    const bool plain = op == STRATA_PLAIN;
    const Pattern *pattern = plain ? jacobi->pattern : jacobi->pattern->transposed;
    *pass = (JacobiTriangle){.triangle = pattern_triangle(pattern, side),
                             .sources = plain ? NULL : jacobi->pattern->transposed_sources,
                             .of_upper = (side == STRATA_UPPER) == plain,
                             .csr = {.rows = pattern->csr.rows, .cols = pattern->csr.cols},
                             .stored = jacobi->stored};
    TRY(operations(jacobi)->list_entries(added, pass));
    pass->values = arena_values(added, pass->stored, pass->csr.nnz);
    TRY(arena_status(added));
    TRY(added->context->backend->values->plan_spmv(added, pass->csr, &pass->plan));
    return jacobi->loaded ? operations(jacobi)->load(added->context, pass, jacobi->factors)
                          : STRATA_OK;
}

static strata_status add_list(JacobiSweeps *jacobi, strata_op op, Arena *added)
{
    if (op == STRATA_TRANSPOSED) {
        TRY(pattern_transpose(jacobi->pattern));
        TRY(pattern_split(jacobi->pattern->transposed));
    } else {
        const size_t bytes = value_bytes(jacobi->factors->type, jacobi->pattern->csr.rows);
        jacobi->inverses = arena_bytes(added, bytes);
        jacobi->staged = arena_bytes(added, bytes);
        jacobi->work[0] = arena_bytes(added, bytes);
        jacobi->work[1] = jacobi->sweeps > 1 ? arena_bytes(added, bytes) : NULL;
    }
    JacobiTriangle *list = arena_host(added, 2 * sizeof *list);
    TRY(arena_status(added));
    TRY(make_pass(jacobi, op, STRATA_LOWER, added, list + STRATA_LOWER));
    TRY(make_pass(jacobi, op, STRATA_UPPER, added, list + STRATA_UPPER));
    jacobi->lists[op] = list;
    return STRATA_OK;
}

strata_status jacobi_sweeps_prepare(JacobiSweeps *jacobi, strata_op op)
{
    if (jacobi->lists[op] != NULL) {
        return STRATA_OK;
    }
    TRY(context_allow_late_transpose(jacobi->arena->context, jacobi->load_was_captured));
    Arena added = {.context = jacobi->arena->context};
    return arena_keep(jacobi->arena, &added, add_list(jacobi, op, &added));
}

strata_status jacobi_sweeps_load(JacobiSweeps *jacobi)
{
    strata_context *context = jacobi->arena->context;
    for (int op = STRATA_PLAIN; op <= STRATA_TRANSPOSED; op++) {
        for (int32_t k = 0; jacobi->lists[op] != NULL && k < 2; k++) {
            TRY(operations(jacobi)->load(context, jacobi->lists[op] + k, jacobi->factors));
        }
    }
    jacobi->loaded = true;
    jacobi->load_was_captured |= context_is_capturing(context);
    return operations(jacobi)->invert_pivots(context, jacobi->factors, jacobi->inverses);
}

/* out = rhs - T in, and then divided by the pivots if `divides`. */
static strata_status run(const JacobiSweeps *jacobi, const JacobiTriangle *pass, const void *rhs,
                         const void *in, bool divides, void *out)
{
    const JacobiVectors vectors = {jacobi->factors->type, in, rhs,
                                   divides ? jacobi->inverses : NULL, out};
    return operations(jacobi)->run(jacobi->arena->context, pass, vectors);
}

/* y = b - L y from y = b; z = D^-1 y; x = z - U x from x = z. Both triangles get the same
 * polynomial, so a symmetric M stays so. Each loop alternates between two vectors, so as to end in
 * z and in x. */
static strata_status sweep_jacobi(const JacobiSweeps *jacobi, const JacobiTriangle *list,
                                  const void *b, void *x)
{
    const void *latest = b;
    for (int32_t left = jacobi->sweeps - 1; left >= 0; left--) {
        TRY(run(jacobi, list + STRATA_LOWER, b, latest, left == 0, jacobi->work[left % 2]));
        latest = jacobi->work[left % 2];
    }
    for (int32_t left = jacobi->sweeps - 1; left >= 0; left--) {
        void *next = left % 2 == 0 ? x : jacobi->work[1];
        TRY(run(jacobi, list + STRATA_UPPER, jacobi->work[0], latest, false, next));
        latest = next;
    }
    return STRATA_OK;
}

static strata_status copy_column(const JacobiSweeps *jacobi, Dense from, Dense to)
{
    strata_context *context = jacobi->arena->context;
    return context->backend->vector->scale_rows(context, jacobi->factors->type,
                                                jacobi->pattern->csr.rows, 1, NULL, from, to);
}

strata_status jacobi_sweeps_solve(const JacobiSweeps *jacobi, strata_op op, SweepVectors vectors)
{
    for (int32_t j = 0; j < vectors.columns && jacobi->pattern->csr.rows > 0; j++) {
        const Dense b = from_column(jacobi->factors->type, vectors.b, j);
        const Dense x = from_column(jacobi->factors->type, vectors.x, j);
        if (b.row_stride == 1 && x.row_stride == 1) {
            TRY(sweep_jacobi(jacobi, jacobi->lists[op], b.values, x.values));
        } else {
            TRY(copy_column(jacobi, b, dense_vector(jacobi->staged)));
            TRY(sweep_jacobi(jacobi, jacobi->lists[op], jacobi->staged, jacobi->staged));
            TRY(copy_column(jacobi, dense_vector(jacobi->staged), x));
        }
    }
    return STRATA_OK;
}
