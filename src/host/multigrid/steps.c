#include "multigrid/steps.h"

/* A vector that is among the addends already only changes its factor, so that none is read twice.
 */
void add_multiple(CycleStep *step, double factor, Multiple multiple)
{
    if (factor == 0 || multiple.vector == NULL) {
        return;
    }
    Multiple *addend = step->addends;
    while (addend->vector != NULL && addend->vector != multiple.vector) {
        addend++;
    }
    *addend = (Multiple){addend->factor + factor * multiple.factor, multiple.vector};
}

CycleStep *append_product(StepList *list, void *result, double factor, CycleMatrix matrix,
                          Multiple x)
{
    CycleStep *step = &list->steps[list->count++];
    *step = (CycleStep){.type = list->type,
                        .matrix = matrix.matrix,
                        .plan = matrix.plan,
                        .input = {factor * x.factor, x.vector},
                        .result = {result, 1}};
    return step;
}

CycleStep *append_residual(StepList *list, const GridLevel *level, double factor, Multiple x)
{
    void *result = level->iterates[x.vector == level->iterates[0]];
    CycleStep *step = append_product(list, result, -factor, level->weighted, x);
    add_multiple(step, factor, whole(level->right_side));
    return step;
}
