/* A model of what methods and preconditioners cost, from counts alone. Its unit is about a
 * microsecond of an H100, to whose times it was fitted, but only ratios matter. */
#ifndef STRATA_KRYLOV_PRICES_H
#define STRATA_KRYLOV_PRICES_H

#include "portable/survey.h"

#include <strata/solver.h>

typedef struct {
    double rows;
    double entries;
    double depth;  /* The levels of its lower triangle, roughly. */
    double skew;   /* The mean square of the row lengths over the square of their mean. */
    double margin; /* The mean share of a diagonal entry that the rest of its row leaves. */
    bool dominant;
} Traits;

Traits traits_of(Csr csr, RowCounts counts, bool dominant);

typedef struct {
    strata_precond_kind kind;
    int64_t fill;
} Recipe;

/* A method that seems to need more iterations than this may well never get there. */
#define MOST_PATIENCE 1000.0
/* CG will, so it is left for a rung that promises no saving only as the iteration limit nears. */
#define MOST_CG_PATIENCE 5000.0

/* What CG with Jacobi is likely to need at the least, for a dominant matrix. */
double least_jacobi_iterations(Traits traits, double rtol);

double iteration_price(Traits traits, strata_method method, Recipe recipe);

/* The iterations of the first pair that cost as much as finishing with the second. */
double break_even(Traits traits, strata_method method, Recipe recipe, strata_method next_method,
                  Recipe next_recipe);

#endif
