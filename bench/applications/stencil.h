/* Most applications are a stencil on a box of nodes, numbered x first. */
#ifndef BENCH_APPLICATIONS_STENCIL_H
#define BENCH_APPLICATIONS_STENCIL_H

#include "applications.h"

enum { AXES = 3, MOST_UNKNOWNS = 5 };

typedef struct {
    int32_t at[AXES];
} Point;

/* Starts as zeros. */
typedef double Block[MOST_UNKNOWNS][MOST_UNKNOWNS];

typedef struct Stencil {
    Point edges;
    int32_t unknowns; /* For each node. */
    int32_t reach;    /* Along any axis. */
    int32_t most_neighbours;
    const void *problem;
    /* Gives the block that couples two nodes, or false if none is stored. Several threads call
     * this and `load` at once. */
    bool (*couple)(const struct Stencil *stencil, Point row, Point column, Block block);
    void (*load)(const struct Stencil *stencil, Point node, double *b);
    bool gives_coordinates;
} Stencil;

/* Whether its entries can be counted in 32 bits. */
bool stencil_fits(const Stencil *stencil);
bool stencil_assemble(const Stencil *stencil, Application *application);

/* For b = 1. */
void load_one(const Stencil *stencil, Point node, double *b);

int32_t stencil_nodes(const Stencil *stencil);
bool stencil_contains(const Stencil *stencil, Point point);
int32_t stencil_index(const Stencil *stencil, Point point);
Point stencil_point(const Stencil *stencil, int32_t index);

typedef bool Maker(int32_t size, int32_t step, Application *application);

Maker make_beam, make_cube, make_lattice;           /* elasticity.c */
Maker make_quadratic, make_stretched, make_rotated; /* elements.c */
Maker make_porous, make_bubble, make_recirculating; /* volumes.c */
Maker make_helmholtz, make_harmonic;                /* volumes.c */
Maker make_euler, make_reservoir;                   /* implicit_steps.c */
Maker make_stokes, make_oseen;                      /* cavity.c */
Maker make_darcy;                                   /* darcy.c */

#endif
