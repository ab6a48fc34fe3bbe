#include "krylov/inner.h"

#include "krylov/solve.h"

/* Not converging is no failure here: the outer method makes up for it. */
static strata_status apply(const Operator *self, strata_op op, Columns columns)
{
    (void)op;
    const InnerSolve *inner = self->state;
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
