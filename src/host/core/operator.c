#include "core/operator.h"

strata_status apply_conjugate(const Operator *applied, strata_op op, Columns columns)
{
    strata_context *context = applied->context;
    const ValueOps *ops = context->backend->values;
    const Dense out = columns.out;
    TRY(ops->conjugate(context, applied->type, applied->rows, columns.count, columns.in, out));
    TRY(applied->apply(applied, op, (Columns){columns.count, out, out}));
    return ops->conjugate(context, applied->type, applied->rows, columns.count, out, out);
}

static strata_status apply_diagonal(const Operator *self, strata_op op, Columns columns)
{
    (void)op;
    return self->context->backend->vector->scale_rows(self->context, self->type, self->rows,
                                                      columns.count, self->diagonal, columns.in,
                                                      columns.out);
}

Operator diagonal_operator(strata_context *context, strata_type type, int32_t rows,
                           const void *diagonal)
{
    return (Operator){.context = context,
                      .type = type,
                      .rows = rows,
                      .apply = apply_diagonal,
                      .is_capturable = true,
                      .is_diagonal = true,
                      .diagonal = diagonal};
}

strata_status callback_status(int32_t result, const char *name)
{
    return result == 0 ? STRATA_OK
                       : FAIL(STRATA_ERROR_CALLBACK, "the %s callback returned %d", name, result);
}

static strata_status apply_callback(const Operator *self, strata_op op, Columns columns)
{
    (void)op;
    const Callback *callback = self->state;
    for (int32_t j = 0; j < columns.count; j++) {
        const void *x = from_column(self->type, columns.in, j).values;
        void *y = from_column(self->type, columns.out, j).values;
        TRY(callback_status(callback->apply(callback->user, x, y), callback->name));
    }
    return STRATA_OK;
}

Operator callback_operator(strata_context *context, strata_type type, int32_t rows,
                           Callback *callback)
{
    return (Operator){
        .context = context, .type = type, .rows = rows, .state = callback, .apply = apply_callback};
}
