/* What the problems on a box of cells share: faces, noise, and layered rock. */
#ifndef BENCH_APPLICATIONS_CELLS_H
#define BENCH_APPLICATIONS_CELLS_H

#include "stencil.h"

/* Face 2 a is a cell's lower one along axis a, and face 2 a + 1 its upper one. */
enum { FACES = 2 * AXES, SAME_CELL = -1, NO_FACE = -2 };

int sense_of(int face);
Point across(Point cell, int face);

/* The face of `cell` that `other` lies across, or SAME_CELL, or NO_FACE. */
int face_towards(Point cell, Point other);

/* Output `index` of splitmix64 (Steele, Lea and Flood 2014) from seed 0, in [-0.5, 0.5). */
double noise(int32_t index);

/* For a b of noise. */
void load_noise(const Stencil *stencil, Point cell, double *b);

/* Zeros, one for each cell. NULL if the problem is too large. */
double *new_field(const Stencil *stencil);

/* The same, log-normal, and correlated over a periodic window in each layer. */
double *new_permeability(const Stencil *stencil, double sigma);

/* The box of a layered rock. */
Point rock_edges(int32_t size);

/* Of a face of its flat cells, or 0 at the boundary. */
double rock_transmissibility(const Stencil *stencil, const double *permeability, Point cell,
                             int face);

#endif
