/* Plain descriptions of a multifrontal factorization, L D U, of A once it is permuted and scaled.
 *
 * A front is a dense matrix over its pivots, which are consecutive, and the rest of its rows:
 *
 *     [ F11 F12 ]  =  A's entries in the pivots' rows and columns + its children's updates
 *     [ F21 F22 ]
 *
 * It factors F11, and hands its parent the update F22 - L21 D U12. It keeps two panels, with a
 * column for each pivot. Their tops are inverses, so that a solve is products alone:
 *
 *     lower = [ I; F21 ] (D U11)^-1        upper = [ I; F12^T ] (L11 D)^-T
 *
 * With symmetry the two are one, or for a Hermitian matrix each other's conjugates. */
#ifndef STRATA_COMMON_DIRECT_VIEWS_H
#define STRATA_COMMON_DIRECT_VIEWS_H

#include "common/views.h"

enum {
    FRONT_PIVOTS = 32,  /* At most: a thread holds a panel's row in registers. */
    FRONT_CHILDREN = 8, /* At most: a front with more has fronts of no pivots that sum them. */
    MOST_OWED = 4,
    PANEL_ROWS = 96, /* In one task of each kind. */
    UPDATE_TILE = 64,
    SOLVE_ROWS = 128,
};

/* Dense matrices are by columns. */
typedef struct {
    int32_t first; /* Its first pivot. */
    int32_t pivots;
    int32_t rest;
    int32_t child_count;

    /* A front may postpone most of its update (direct/updates.h). It then forms only so many
     * leading rows and columns, in place in its child's, */
    int32_t width;
    int32_t owed;   /* and so many fronts just before this one have left it their products. */
    int32_t stride; /* Of the update's columns. */

    /* Offsets into the Factors' arrays of these names. */
    int64_t children;
    int64_t maps;    /* For each child and each row: its place in the child's rest, or -1. */
    int64_t rows;    /* The same offset serves for `carries`. */
    int64_t panels;  /* The lower, the upper, and then A's part of F11. */
    int64_t updates; /* With symmetry, only the lower triangle, packed. */
} Front;

typedef struct {
    int64_t rows;
    int64_t updates;
    int32_t stride;
} Child;

/* A thread block's part of a front: `count` tiles downwards from the one at (row, column). */
typedef struct {
    int32_t front;
    int32_t row;
    int32_t column;
    int32_t count;
} FrontTask;

/* The outcome of a numeric phase. All zeros at its start. */
typedef struct {
    uint32_t failure; /* The complement of the first bad pivot's place, or 0. */
    uint32_t replaced;
    uint32_t negative;

    /* Whether it met each of these in a complex A (symmetry.h). */
    uint32_t complex_diagonal;
    uint32_t plain_mirror;
    uint32_t conjugate_mirror;
} FrontLog;

/* Row (or column) k of the permuted matrix is node `order[k]`, times scales[order[k]]. */
typedef struct {
    const int32_t *order;
    const double *scales;
    int32_t first; /* The node of A's first. It is 0 but for the rows of an augmented system. */
} Permutation;

typedef enum { FACTOR_CHOLESKY, FACTOR_LDL, FACTOR_LU } FactorForm;

typedef struct {
    FactorForm form;
    strata_type stored; /* Of the panels and the updates. Arithmetic is in working_type. */
    bool is_hermitian;  /* A back end sets it in its own copy, by found_hermitian. */
    Permutation of_rows;
    Permutation of_columns;
    int32_t size;   /* A's rows. */
    double damping; /* Of an augmented system (direct/pivot_order.h), or 0. */

    const Front *fronts;
    const Child *children;
    const int32_t *maps;
    const int32_t *rows; /* Each front's rest, ascending. */
    /* For each of A's entries its make_target, or -1. With damping, each node's diagonal's follows.
     */
    const int64_t *targets;

    void *panels;
    void *updates;
    void *pivots; /* D */
    FrontLog *log;
    uint64_t *sizes; /* By node: the bits of its largest scaled magnitude. */

    /* For solves. A back end may fill the memory from `solution` to the end of `tickets`. */
    void *halfway; /* z = L^-1 b, for L with a unit diagonal. */
    void *solution;
    void *carries;    /* What each front adds to the right side in its rest. */
    void *parts;      /* Of U12 x2, from a front's other tasks to its first. */
    int32_t *tickets; /* One counter for each direction. */
} Factors;

typedef struct {
    const FrontTask *tasks;
    int32_t count;
} TaskList;

typedef enum { PANEL_TASKS, UPDATE_TASKS, LEVEL_LISTS } LevelList;

/* Each level of the tree has its lists of independent tasks, from the leaves up. One more list is a
 * solve's, with children before parents. A front's tasks are adjacent, and the first of them has a
 * row and a column of 0. */
typedef struct {
    FrontTask *tasks;
    int64_t *starts; /* Of the lists, and their end. Always on the host. */
    int64_t level_count;
} FrontTasks;

/* x = op(A)^-1 b, for one column. x may be b. */
typedef struct {
    strata_type type;
    strata_op op;
    Dense b;
    Dense x;
} FrontSolve;

/* The type of the pivots, and of a solve's arrays. */
HOST_DEVICE strata_type working_type(const Factors *factors)
{
    return wide_type(factors->stored);
}

/* An entry's place among the panels. It is mirrored if the order takes it across the diagonal, and
 * only one triangle is kept. */
HOST_DEVICE int64_t make_target(int64_t place, bool is_mirrored)
{
    return 2 * place + is_mirrored;
}

HOST_DEVICE int64_t target_place(int64_t target)
{
    return target / 2;
}

HOST_DEVICE bool target_is_mirrored(int64_t target)
{
    return target % 2 != 0;
}

/* With symmetry: the entry across the diagonal from one of this value. */
HOST_DEVICE Number mirrored(const Factors *factors, Number value)
{
    return conjugate_if(factors->is_hermitian, value);
}

HOST_DEVICE TaskList level_tasks(FrontTasks all, int64_t level, LevelList list)
{
    const int64_t *start = &all.starts[LEVEL_LISTS * level + list];
    const TaskList tasks = {all.tasks + start[0], (int32_t)(start[1] - start[0])};
    return tasks;
}

HOST_DEVICE TaskList solve_tasks(FrontTasks all)
{
    return level_tasks(all, all.level_count, PANEL_TASKS);
}

/* Every SOLVE_ROWS of the fronts' rests have room for one part. */
HOST_DEVICE int64_t part_place(int64_t row)
{
    return row / (SOLVE_ROWS / FRONT_PIVOTS);
}

HOST_DEVICE int32_t panel_count(FactorForm form)
{
    return form == FACTOR_LU ? 2 : 1;
}

HOST_DEVICE int32_t front_height(const Front *front)
{
    return front->pivots + front->rest;
}

HOST_DEVICE bool is_postponed(const Front *front)
{
    return front->width < front->rest;
}

HOST_DEVICE int32_t place_in_child(const Factors *factors, const Front *front, int32_t child,
                                   int32_t row)
{
    return factors->maps[front->maps + (int64_t)child * front_height(front) + row];
}

/* Where the lower panel (side 0) or the upper (side 1) starts. */
HOST_DEVICE int64_t panel_start(FactorForm form, const Front *front, int32_t side)
{
    return front->panels +
           (form == FACTOR_LU ? side : 0) * (int64_t)front_height(front) * front->pivots;
}

HOST_DEVICE int64_t block_start(FactorForm form, const Front *front)
{
    return front->panels + panel_count(form) * (int64_t)front_height(front) * front->pivots;
}

HOST_DEVICE int64_t update_entries(FactorForm form, int64_t rest)
{
    return form == FACTOR_LU ? rest * rest : rest * (rest + 1) / 2;
}

/* Of an update's column j. */
HOST_DEVICE int32_t first_row_in(FactorForm form, int32_t j)
{
    return form == FACTOR_LU ? 0 : j;
}

/* Entry (i, j) of an update is at i plus this. */
HOST_DEVICE int64_t column_start(FactorForm form, int32_t stride, int32_t j)
{
    return form == FACTOR_LU ? (int64_t)j * stride : (int64_t)j * (2 * stride - j - 1) / 2;
}

/* A transposed solve exchanges the panels, and the permutations. */
HOST_DEVICE int32_t solve_side(strata_op op, int32_t side)
{
    return op == STRATA_PLAIN ? side : 1 - side;
}

HOST_DEVICE Number right_side_at(const Factors *factors, const FrontSolve *solve, int32_t place)
{
    const Permutation in = solve->op == STRATA_PLAIN ? factors->of_rows : factors->of_columns;
    const int32_t node = in.order[place];
    const int32_t row = node - in.first;
    return row >= 0 && row < factors->size
               ? in.scales[node] * load(solve->type, solve->b.values, row * solve->b.row_stride)
               : make_number(0, 0);
}

HOST_DEVICE void deliver_unknown(const Factors *factors, const FrontSolve *solve, int32_t place,
                                 Number value)
{
    const Permutation out = solve->op == STRATA_PLAIN ? factors->of_columns : factors->of_rows;
    const int32_t node = out.order[place];
    const int32_t row = node - out.first;
    if (row >= 0 && row < factors->size) {
        store(solve->type, solve->x.values, row * solve->x.row_stride,
              factors->log->failure != 0 ? make_number(NAN, NAN) : out.scales[node] * value);
    }
}

#endif
