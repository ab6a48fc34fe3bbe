#include "krylov/prices.h"

#include <math.h>

static const double launch = 4;
static const double bytes_per_unit = 2.8e6;

/* Each row that depends on the one before it adds a level, so the mean run of them bounds the depth
 * from below. Meshes are deeper than that, by about their diameter times half a row. */
Traits traits_of(Csr csr, RowCounts counts, bool dominant)
{
    const double rows = fmax(csr.rows, 1);
    const double entries = fmax(csr.nnz, 1);
    const double mean_run = rows / fmax(rows - (double)counts.chained, 1);
    return (Traits){.rows = rows,
                    .entries = entries,
                    .depth = fmin(rows, fmax(mean_run, cbrt(rows) * entries / rows / 2)),
                    .skew = (double)counts.squared_lengths * rows / (entries * entries),
                    .margin = fmax((double)counts.margins / rows, 1) * MARGIN_UNIT,
                    .dominant = dominant};
}

/* The spectrum reaches from 2 down to about the margin, or below it. CG takes some two thirds of
 * the iterations that Chebyshev's bound allows for that. */
double least_jacobi_iterations(Traits traits, double rtol)
{
    return fmin(sqrt(2 / traits.margin) * log(2 / fmax(rtol, DBL_EPSILON)) / 3, traits.rows);
}

static double pass_price(Traits traits)
{
    return 8 * traits.rows / bytes_per_unit;
}

static double product_price(Traits traits)
{
    return launch + (12 * traits.entries + 20 * traits.rows) / bytes_per_unit;
}

typedef struct {
    double set_up;
    double apply;
    double gain;  /* Jacobi's iterations over its own, */
    double least; /* beyond this many. */
} Price;

static Price precond_price(Traits traits, Recipe recipe)
{
    const double product = product_price(traits);
    const double growth = 1 + (double)recipe.fill;
    switch (recipe.kind) {
    case STRATA_PRECOND_ILU:
    case STRATA_PRECOND_IC:
        return (Price){.set_up = growth * growth * (700 + 30 * product + 0.7 * traits.depth),
                       .apply = growth * (20 + fmax(3.2 * product, 0.25 * traits.depth)),
                       .gain = 3 * growth,
                       .least = 5};
    case STRATA_PRECOND_CHEBYSHEV:
        return (Price){.apply = 4 * product, .gain = 3};
    case STRATA_PRECOND_AMG:
        return (Price){.set_up = 1000 + 62 * product * sqrt(traits.skew),
                       .apply = 60 + (2 * product + 40 * pass_price(traits)) * sqrt(traits.skew),
                       .gain = traits.dominant ? 100 : 3,
                       .least = 13};
    default:
        return (Price){.gain = 1};
    }
}

/* What one iteration takes. */
typedef struct {
    double products; /* And as many applications of M. */
    double vector_passes;
    double launches;
} Effort;

static Effort effort_of(strata_method method)
{
    switch (method) {
    case STRATA_METHOD_CG:
        return (Effort){1, 10, 2};
    case STRATA_METHOD_BICGSTAB:
        return (Effort){2, 22, 6};
    case STRATA_METHOD_MINRES:
        return (Effort){1, 20, 6};
    default:
        return (Effort){1, 55, 8};
    }
}

double iteration_price(Traits traits, strata_method method, Recipe recipe)
{
    const Effort effort = effort_of(method);
    return effort.products * (product_price(traits) + precond_price(traits, recipe).apply) +
           effort.vector_passes * pass_price(traits) + effort.launches * launch;
}

double break_even(Traits traits, strata_method method, Recipe recipe, strata_method next_method,
                  Recipe next_recipe)
{
    const Price next = precond_price(traits, next_recipe);
    const double next_iteration = iteration_price(traits, next_method, next_recipe);
    const double iterations_for_one = precond_price(traits, recipe).gain / next.gain *
                                      effort_of(method).products / effort_of(next_method).products;
    const double saving =
        iteration_price(traits, method, recipe) - iterations_for_one * next_iteration;
    const double outlay = next.set_up + next.least * next_iteration;
    const double most = method == STRATA_METHOD_CG ? MOST_CG_PATIENCE : MOST_PATIENCE;
    return saving > 0 ? fmin(outlay / saving, most) : most;
}
