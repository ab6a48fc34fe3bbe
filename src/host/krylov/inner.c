#include "krylov/inner.h"

#include "core/transfer.h"
#include "krylov/solve.h"
#include "krylov/workspace.h"

enum { NAN_BYTE = 0xFF };

/* Not converging is no failure here: the outer method makes up for it. A NaN is passed on, as any
 * other preconditioner would. */
static strata_status apply(const Operator *self, strata_op op, Columns columns)
{
    const InnerSolve *inner = self->state;
    TRY(context_refuse_capture(self->context, "an inner solve"));
    workspace_select_op(inner->krylov, op);
    for (int32_t j = 0; j < columns.count; j++) {
        Solve solve = {.krylov = inner->krylov,
                       .b = from_column(self->type, columns.in, j).values,
                       .x = from_column(self->type, columns.out, j).values,
                       .rtol = inner->rtol,
                       .limit = inner->max_iterations,
                       .keeps_last = true};
        RunEnd end;
        TRY(solve_begin(&solve));
        TRY(solve_run(&solve, INFINITY, &end));
        if (end.reason == STRATA_REASON_NON_FINITE) {
            TRY(device_fill(self->context, solve.x, NAN_BYTE, value_bytes(self->type, self->rows)));
        }
    }
    return STRATA_OK;
}

Operator inner_solve_operator(InnerSolve *inner)
{
    const Operator *a = &inner->krylov->a;
    return (Operator){.context = a->context,
                      .type = a->type,
                      .rows = a->rows,
                      .state = inner,
                      .apply = apply,
                      .varies = true};
}
