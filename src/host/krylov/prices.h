/* A model of what methods and preconditioners cost, from counts alone. Its unit is about a
 * microsecond of an H100, to whose times it was fitted, but only ratios matter. */
#ifndef STRATA_KRYLOV_PRICES_H
#define STRATA_KRYLOV_PRICES_H

#include <stdbool.h>
#include <strata/solver.h>

typedef struct {
    double rows;
    double entries;
    double depth; /* The levels of its lower triangle. */
    bool dominant;
} Traits;

typedef struct {
    strata_precond_kind kind;
    int64_t fill;
} Recipe;

/* A method that seems to need more iterations than this may well never get there. */
enum { MOST_PATIENCE = 1000 };

double iteration_price(Traits traits, strata_method method, Recipe recipe);

/* The iterations of the first pair that cost as much as finishing with the second. */
double break_even(Traits traits, strata_method method, Recipe recipe, strata_method next_method,
                  Recipe next_recipe);

#endif
