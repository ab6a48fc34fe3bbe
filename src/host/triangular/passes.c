#include "triangular/passes.h"

#include "core/vector_ops.h"

static const PassOps *operations(const Passes *passes)
{
    return passes->arena->context->backend->pass;
}

static strata_status make_pass(const Passes *passes, strata_op op, strata_triangle side,
                               Arena *added, Pass *pass)
{
    const bool plain = op == STRATA_PLAIN;
    const Pattern *pattern = plain ? passes->pattern : passes->pattern->transposed;
    *pass = (Pass){.triangle = pattern_triangle(pattern, side),
                   .sources = plain ? NULL : passes->pattern->transposed_sources,
                   .of_upper = (side == STRATA_UPPER) == plain,
                   .csr = {.rows = pattern->csr.rows, .cols = pattern->csr.cols},
                   .stored = passes->stored};
    TRY(operations(passes)->list_entries(added, pass));
    pass->values = arena_values(added, pass->stored, pass->csr.nnz);
    TRY(arena_status(added));
    TRY(added->context->backend->values->plan_spmv(added, pass->csr, &pass->plan));
    return passes->loaded ? operations(passes)->load(added->context, pass, passes->factors)
                          : STRATA_OK;
}

static strata_status add_list(Passes *passes, strata_op op, Arena *added)
{
    if (op == STRATA_TRANSPOSED) {
        TRY(pattern_transpose(passes->pattern));
        TRY(pattern_split(passes->pattern->transposed));
    } else {
        const size_t bytes = value_bytes(passes->factors->type, passes->pattern->csr.rows);
        passes->inverses = arena_bytes(added, bytes);
        passes->staged = arena_bytes(added, bytes);
        passes->work[0] = arena_bytes(added, bytes);
        passes->work[1] = passes->sweeps > 1 ? arena_bytes(added, bytes) : NULL;
    }
    Pass *list = arena_host(added, 2 * sizeof *list);
    TRY(arena_status(added));
    TRY(make_pass(passes, op, STRATA_LOWER, added, list + STRATA_LOWER));
    TRY(make_pass(passes, op, STRATA_UPPER, added, list + STRATA_UPPER));
    passes->lists[op] = list;
    return STRATA_OK;
}

strata_status passes_prepare(Passes *passes, strata_op op)
{
    if (passes->lists[op] != NULL) {
        return STRATA_OK;
    }
    TRY(context_allow_late_transpose(passes->arena->context, passes->load_was_captured));
    Arena added = {.context = passes->arena->context};
    return arena_keep(passes->arena, &added, add_list(passes, op, &added));
}

strata_status passes_load(Passes *passes)
{
    strata_context *context = passes->arena->context;
    for (int op = STRATA_PLAIN; op <= STRATA_TRANSPOSED; op++) {
        for (int32_t k = 0; passes->lists[op] != NULL && k < 2; k++) {
            TRY(operations(passes)->load(context, passes->lists[op] + k, passes->factors));
        }
    }
    passes->loaded = true;
    passes->load_was_captured |= context_is_capturing(context);
    return operations(passes)->invert_pivots(context, passes->factors, passes->inverses);
}

/* out = rhs - T in, and then divided by the pivots if `divides`. */
static strata_status run(const Passes *passes, const Pass *pass, const void *rhs, const void *in,
                         bool divides, void *out)
{
    const PassVectors vectors = {passes->factors->type, in, rhs, divides ? passes->inverses : NULL,
                                 out};
    return operations(passes)->run(passes->arena->context, pass, vectors);
}

/* y = b - L y from y = b; z = D^-1 y; x = z - U x from x = z. Both triangles get the same
 * polynomial, so a symmetric M stays so. Each loop alternates between two vectors, so as to end in
 * z and in x. */
static strata_status sweep_jacobi(const Passes *passes, const Pass *list, const void *b, void *x)
{
    const void *latest = b;
    for (int32_t left = passes->sweeps - 1; left >= 0; left--) {
        TRY(run(passes, list + STRATA_LOWER, b, latest, left == 0, passes->work[left % 2]));
        latest = passes->work[left % 2];
    }
    for (int32_t left = passes->sweeps - 1; left >= 0; left--) {
        void *next = left % 2 == 0 ? x : passes->work[1];
        TRY(run(passes, list + STRATA_UPPER, passes->work[0], latest, false, next));
        latest = next;
    }
    return STRATA_OK;
}

static strata_status copy_column(const Passes *passes, Dense from, Dense to)
{
    strata_context *context = passes->arena->context;
    return context->backend->vector->scale_rows(context, passes->factors->type,
                                                passes->pattern->csr.rows, 1, NULL, from, to);
}

strata_status passes_solve(const Passes *passes, strata_op op, SweepVectors vectors)
{
    for (int32_t j = 0; j < vectors.columns && passes->pattern->csr.rows > 0; j++) {
        const Dense b = from_column(passes->factors->type, vectors.b, j);
        const Dense x = from_column(passes->factors->type, vectors.x, j);
        if (b.row_stride == 1 && x.row_stride == 1) {
            TRY(sweep_jacobi(passes, passes->lists[op], b.values, x.values));
        } else {
            TRY(copy_column(passes, b, dense_vector(passes->staged)));
            TRY(sweep_jacobi(passes, passes->lists[op], passes->staged, passes->staged));
            TRY(copy_column(passes, dense_vector(passes->staged), x));
        }
    }
    return STRATA_OK;
}
