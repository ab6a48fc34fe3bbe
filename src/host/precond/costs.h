/* The cost model behind the automatic choice. It reads counts and never a clock, so both back ends
 * choose alike on any machine. */
#ifndef STRATA_PRECOND_COSTS_H
#define STRATA_PRECOND_COSTS_H

#include <stdbool.h>

/* In microseconds, fitted on an H100 in f64. Only their ratios matter. To measure them again, run
 * `strata-bench --op spmv` for the first two and `strata-bench --preconds` for the rest. */
static const struct {
    double launch;
    double byte;

    /* An iteration of CG on a resident system: in one block or in many, each with its time for a
     * byte and the most bytes that it holds. `strata-bench --op cg-again` measures them. */
    struct {
        double iteration;
        double byte;
        double most_bytes;
    } resident[2];

    double factor_set_up; /* ILU(0) or IC(0): the launches and the waits of its analysis, */
    double factor_set_up_products;  /* its passes over A, counted in products with A, */
    double factor_set_up_per_level; /* and its hand-offs. */
    double factor_apply;            /* Its two sweeps take this, */
    double factor_apply_products;   /* and the longer of their passes */
    double factor_apply_per_level;  /* and their hand-offs. */

    double multigrid_set_up;
    double multigrid_set_up_products;
    double multigrid_apply; /* The small levels. */
    double multigrid_apply_products;
    double multigrid_apply_vector_passes;

    double complete_set_up;
    double complete_set_up_per_entry; /* The analysis, on the host. */
    double complete_set_up_per_squared_row;
    double complete_apply;
    double complete_apply_products;
} costs = {
    .launch = 4,
    .byte = 1 / 2.8e6,

    .resident = {{1.2, 1 / 1e5, 1.65e5}, {4.2, 1 / 6e6, 2.8e7}},

    .factor_set_up = 700,
    .factor_set_up_products = 30,
    .factor_set_up_per_level = 0.7,
    .factor_apply = 20,
    .factor_apply_products = 3.2,
    .factor_apply_per_level = 0.25,

    .multigrid_set_up = 1000,
    .multigrid_set_up_products = 62,
    .multigrid_apply = 60,
    .multigrid_apply_products = 2,
    .multigrid_apply_vector_passes = 40,

    .complete_set_up = 1000,
    .complete_set_up_per_entry = 0.2,
    .complete_set_up_per_squared_row = 2e-6,
    .complete_apply = 100,
    .complete_apply_products = 30,
};

/* What the model knows of a matrix. */
typedef struct {
    double rows;
    double entries;
    double levels;         /* Of its lower triangle, roughly. */
    double length_spread;  /* The mean square of the row lengths over their squared mean. */
    double margin;         /* The mean share of a diagonal entry that the rest of its row leaves. */
    double zero_sum_share; /* Of the rows. */
    double hops;           /* The diameter of its graph, roughly. */
    bool is_small_blocks;  /* Independent ones, which ILU(0) and IC(0) factor exactly. */
    bool is_dominant;
    bool is_diffusive; /* Constants, or the stated vectors, are near-null. */
} MatrixProfile;

/* A preconditioner takes least_iterations + (Jacobi's iterations) / gain. */
typedef struct {
    double set_up;
    double apply;
    double gain;
    double least_iterations;
} PrecondCost;

static inline double vector_pass_cost(MatrixProfile matrix)
{
    return 8 * matrix.rows * costs.byte;
}

/* An entry is a value and an index. A row has an offset, and an element of x and of y. */
static inline double product_cost(MatrixProfile matrix)
{
    return costs.launch + (12 * matrix.entries + 20 * matrix.rows) * costs.byte;
}

#endif
