#include "triangular/passes.h"

#include "core/arguments.h"
#include "core/transfer.h"
#include "core/vector_ops.h"

static const PassOps *operations(const Passes *passes)
{
    return passes->arena->context->backend->pass;
}

/* The first colour has nothing in the forward triangle, and the last nothing in the backward. */
static int32_t passes_each_way(const Passes *passes)
{
    return passes->sweeps > 0 ? 1 : passes->colouring.colours - 1;
}

/* The first forward pass also copies b, and the last also divides by the pivots. */
static void choose_rows(const Passes *passes, int32_t index, Pass *pass)
{
    const int32_t each_way = passes_each_way(passes);
    const int32_t colour = index < each_way ? index + 1 : 2 * each_way - 1 - index;
    const int32_t *starts = passes->colouring.starts;
    const int32_t n = passes->pattern->csr.rows;
    pass->rows = passes->sweeps > 0 ? (Span){0, n} : (Span){starts[colour], starts[colour + 1]};
    pass->writes_all = passes->sweeps > 0 || index == 0 || index == each_way - 1;
    pass->csr = (Csr){.rows = pass->writes_all ? n : span_length(pass->rows), .cols = n};
}

static strata_status make_pass(const Passes *passes, strata_op op, int32_t index, Arena *added,
                               Pass *pass)
{
    const bool plain = op == STRATA_PLAIN;
    const bool forward = index < passes_each_way(passes);
    const Pattern *pattern = plain ? passes->pattern : passes->pattern->transposed;
    *pass = (Pass){.triangle = pattern_triangle(pattern, forward ? STRATA_LOWER : STRATA_UPPER),
                   .sources = plain ? NULL : passes->pattern->transposed_sources,
                   .of_upper = forward != plain,
                   .order = passes->colouring.order,
                   .places = passes->colouring.places,
                   .stored = passes->stored};
    choose_rows(passes, index, pass);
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
    const int32_t count = 2 * passes_each_way(passes);
    Pass *list = arena_host(added, sizeof *list * (size_t)count);
    TRY(arena_status(added));
    for (int32_t index = 0; index < count; index++) {
        TRY(make_pass(passes, op, index, added, list + index));
    }
    passes->lists[op] = list;
    return STRATA_OK;
}

strata_status passes_prepare(Passes *passes, strata_op op)
{
    if (passes->lists[op] != NULL) {
        return STRATA_OK;
    }
    TRY(check_late_transpose(passes->arena->context, passes->load_was_captured));
    Arena added = {.context = passes->arena->context};
    return arena_keep(passes->arena, &added, add_list(passes, op, &added));
}

strata_status passes_load(Passes *passes)
{
    strata_context *context = passes->arena->context;
    for (int op = STRATA_PLAIN; op <= STRATA_TRANSPOSED; op++) {
        for (int32_t k = 0; passes->lists[op] != NULL && k < 2 * passes_each_way(passes); k++) {
            TRY(operations(passes)->load(context, passes->lists[op] + k, passes->factors));
        }
    }
    passes->loaded = true;
    passes->load_was_captured |= context_is_capturing(context);
    return operations(passes)->invert_pivots(context, passes->factors, passes->colouring.places,
                                             passes->inverses);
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
        TRY(run(passes, list, b, latest, left == 0, passes->work[left % 2]));
        latest = passes->work[left % 2];
    }
    for (int32_t left = passes->sweeps - 1; left >= 0; left--) {
        void *next = left % 2 == 0 ? x : passes->work[1];
        TRY(run(passes, list + 1, passes->work[0], latest, false, next));
        latest = next;
    }
    return STRATA_OK;
}

/* The pass that divides changes rows that it reads, so it cannot run in place. */
static strata_status sweep_colours(const Passes *passes, const Pass *list, const void *b, void *x)
{
    const int32_t each_way = passes_each_way(passes);
    void *y = passes->work[0];
    if (each_way == 1 && b == x) {
        TRY(device_copy(passes->arena->context, y, b,
                        value_bytes(passes->factors->type, passes->pattern->csr.rows)));
        b = y;
    }
    for (int32_t k = 0; k < each_way; k++) {
        const void *in = k == 0 ? b : y;
        const bool is_last = k == each_way - 1;
        TRY(run(passes, list + k, in, in, is_last, is_last ? x : y));
    }
    for (int32_t k = each_way; k < 2 * each_way; k++) {
        TRY(run(passes, list + k, x, x, false, x));
    }
    return STRATA_OK;
}

static strata_status solve_vector(const Passes *passes, strata_op op, const void *b, void *x)
{
    return (passes->sweeps > 0 ? sweep_jacobi : sweep_colours)(passes, passes->lists[op], b, x);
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
            TRY(solve_vector(passes, op, b.values, x.values));
        } else {
            TRY(copy_column(passes, b, dense_vector(passes->staged)));
            TRY(solve_vector(passes, op, passes->staged, passes->staged));
            TRY(copy_column(passes, dense_vector(passes->staged), x));
        }
    }
    return STRATA_OK;
}
