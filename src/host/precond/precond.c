/* What all preconditioners share: their life, and the way into an apply. */
#include "precond/precond.h"

#include "core/arguments.h"
#include "core/trace.h"

static const PrecondMethods *const methods_by_kind[] = {
    [STRATA_PRECOND_NONE] = &identity_methods, [STRATA_PRECOND_JACOBI] = &jacobi_methods,
    [STRATA_PRECOND_ILU] = &ilu_methods,       [STRATA_PRECOND_IC] = &ic_methods,
    [STRATA_PRECOND_DILU] = &dilu_methods,     [STRATA_PRECOND_CHEBYSHEV] = &chebyshev_methods,
    [STRATA_PRECOND_AMG] = &multigrid_methods,
};

enum { LAST_KIND = sizeof methods_by_kind / sizeof(const PrecondMethods *) - 1 };

const char *strata_precond_kind_name(strata_precond_kind kind)
{
    return (unsigned)kind <= LAST_KIND ? methods_by_kind[kind]->name : NULL;
}

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    if (precond->methods->needs_diagonal && precond->options.insert_diagonal) {
        TRY(pattern_split(precond->pattern));
        precond->inserted = precond->pattern->missing_diagonals;
    } else if (precond->methods->needs_diagonal) {
        TRY(pattern_require_diagonal(precond->pattern, precond->base, precond->methods->title));
    }
    precond->log = ARENA_ARRAY(&precond->arena, PivotLog, 1);
    TRY(arena_status(&precond->arena));
    /* A first update that is captured in a graph may be checked before the graph has run. */
    TRY(precond_clear_log(precond));
    return precond->methods->analyze(precond, matrix);
}

/* Ends a constructor: keeps *precond if `status` is OK, and otherwise destroys it. */
static strata_status keep_if_ok(strata_precond **precond, strata_status status)
{
    if (status != STRATA_OK) {
        strata_precond_destroy(*precond);
        *precond = NULL;
    }
    return status;
}

strata_status strata_precond_analyze(const strata_matrix *matrix, strata_precond_kind kind,
                                     const strata_precond_options *options,
                                     strata_precond **precond)
{
    TRACE("precond analyze");
    REQUIRE_GIVEN(precond);
    *precond = NULL;
    TRY(matrix_require_square(matrix, "a preconditioner"));
    TRY(check_tag(kind, LAST_KIND, "kind"));
    strata_precond_options chosen;
    TRY(READ_STRUCT(options, &chosen));
    TRY(precond_check_options(kind, methods_by_kind[kind]->title, &chosen));

    strata_context *context = matrix->context;
    void *memory = NULL;
    TRY(context_new_object(context, sizeof(strata_precond), &memory));
    *precond = memory;
    **precond = (strata_precond){
        .context = context,
        .references = 1,
        .arena = {.context = context},
        .kind = kind,
        .methods = methods_by_kind[kind],
        .options = chosen,
        .relative_shift = chosen.relative_shift,
        .pattern = pattern_retain(matrix->pattern),
        .type = matrix->type,
        .base = matrix->base,
    };
    return keep_if_ok(precond, ON_DEVICE(context, analyze(*precond, matrix)));
}

strata_status precond_take_first_values(strata_precond *precond, const strata_matrix *matrix)
{
    return precond->has_values ? STRATA_OK : strata_precond_update(precond, matrix);
}

strata_status strata_precond_create(const strata_matrix *matrix, strata_precond_kind kind,
                                    const strata_precond_options *options, strata_precond **precond)
{
    TRY(strata_precond_analyze(matrix, kind, options, precond));
    return keep_if_ok(precond, precond_take_first_values(*precond, matrix));
}

void strata_precond_destroy(strata_precond *precond)
{
    if (precond == NULL || --precond->references > 0) {
        return;
    }
    factorization_release(&precond->factorization);
    arena_release(&precond->arena, STRATA_OK);
    pattern_release(precond->pattern);
    context_free_object(precond->context, precond);
}

strata_status precond_require_values(const strata_precond *precond)
{
    REQUIRE_GIVEN(precond);
    REQUIRE(precond->has_values,
            "the preconditioner is only analysed; call strata_precond_update first");
    return STRATA_OK;
}

strata_status strata_precond_apply_block(strata_precond *precond, strata_op op,
                                         strata_layout layout, int64_t width, const void *b,
                                         int64_t ldb, void *x, int64_t ldx)
{
    TRACE("precond apply");
    TRY(precond_require_values(precond));
    TRY(check_tag(op, STRATA_TRANSPOSED, "op"));
    const int32_t rows = precond->pattern->csr.rows;
    SweepVectors vectors = {.columns = (int32_t)width, .alpha = 1};
    TRY(check_in_place_pair(
        precond->context, precond->type, (BlockArgument){"b", b, layout, rows, width, ldb},
        (BlockArgument){"x", x, layout, rows, width, ldx}, &vectors.b, &vectors.x));
    return ON_DEVICE(precond->context, precond->methods->apply(precond, op, vectors));
}

strata_status strata_precond_apply(strata_precond *precond, strata_op op, const void *b, void *x)
{
    return strata_precond_apply_block(precond, op, STRATA_ROW_MAJOR, 1, b, 1, x, 1);
}
