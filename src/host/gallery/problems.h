/* The inside of the gallery. A problem gives any row on request, so threads can share the rows. */
#ifndef STRATA_GALLERY_PROBLEMS_H
#define STRATA_GALLERY_PROBLEMS_H

#include "core/arena.h"
#include "core/context.h"

#include <strata/gallery.h>

typedef struct Problem Problem;

/* Lists a row's columns, ascending and with the diagonal, and returns how many there are. */
typedef int32_t (*RowColumns)(const Problem *problem, int32_t row, int32_t *columns);

/* Gives the values that go with those columns. */
typedef void (*RowValues)(const Problem *problem, int32_t row, const int32_t *columns,
                          int32_t count, double *values);

/* Cell-centred diffusion and upwind convection, along x, y and z. */
typedef struct {
    double coupling[3];
    double convection[3];
    double contrast; /* The coefficient in every other block of the checkerboard; 1 in the rest. */
} Physics;

typedef struct {
    const char *name;
    int32_t default_size;
    int32_t dimensions;  /* There are size^dimensions nodes, */
    int32_t unknowns;    /* each with this many rows, */
    int32_t row_entries; /* which on average hold no more entries than this. */
    strata_status (*prepare)(Problem *problem, Arena *arena); /* May be NULL. */
    RowColumns columns;
    RowValues values;
    const Physics *physics; /* NULL for a weighted graph. */
} ProblemKind;

struct Problem {
    const ProblemKind *kind;
    int32_t size;
    int32_t rows;
    int32_t longest_row; /* The room that RowColumns needs. */

    const int32_t *row_of_node; /* A random renumbering, */
    const int32_t *node_of_row; /* and its inverse. */

    const int32_t *edge_offsets; /* A stored graph, with repeats, by row. */
    const int32_t *edge_targets;
};

/* NULL past the last. */
const ProblemKind *gallery_kind(int64_t index);

/* Fails with a list of the names. */
strata_status gallery_find(const char *name, const ProblemKind **kind);

#endif
