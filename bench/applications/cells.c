#include "cells.h"

#include "core/random.h"

#include <math.h>
#include <stdlib.h>

enum { WINDOW = 5 };

int sense_of(int face)
{
    return face % 2 == 0 ? -1 : 1;
}

Point across(Point cell, int face)
{
    cell.at[face / 2] += sense_of(face);
    return cell;
}

int face_towards(Point cell, Point other)
{
    int distance = 0;
    int face = SAME_CELL;
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t step = other.at[axis] - cell.at[axis];
        distance += abs(step);
        face = step != 0 ? 2 * axis + (step > 0) : face;
    }
    return distance <= 1 ? face : NO_FACE;
}

double noise(int32_t index)
{
    return random_fraction(0, index) - 0.5;
}

void load_noise(const Stencil *stencil, Point cell, double *b)
{
    for (int32_t k = 0; k < stencil->unknowns; k++) {
        b[k] = noise(stencil_index(stencil, cell) * stencil->unknowns + k);
    }
}

double *new_field(const Stencil *stencil)
{
    return stencil_fits(stencil) ? calloc((size_t)stencil_nodes(stencil), sizeof(double)) : NULL;
}

static double window_sum(const Stencil *stencil, Point cell)
{
    const int32_t *edges = stencil->edges.at;
    double sum = 0;
    for (int k = 0; k < WINDOW * WINDOW; k++) {
        const Point other = {{(cell.at[0] + k % WINDOW - WINDOW / 2 + edges[0]) % edges[0],
                              (cell.at[1] + k / WINDOW - WINDOW / 2 + edges[1]) % edges[1],
                              cell.at[2]}};
        sum += noise(stencil_index(stencil, other));
    }
    return sum;
}

double *new_permeability(const Stencil *stencil, double sigma)
{
    double *field = new_field(stencil);
    for (int32_t k = 0; field != NULL && k < stencil_nodes(stencil); k++) {
        field[k] = exp(sigma * sqrt(12.0 / (WINDOW * WINDOW)) *
                       window_sum(stencil, stencil_point(stencil, k)));
    }
    return field;
}

Point rock_edges(int32_t size)
{
    return (Point){{size, 11 * size / 3, 17 * size / 12}};
}

double rock_transmissibility(const Stencil *stencil, const double *permeability, Point cell,
                             int face)
{
    static const double shapes[AXES] = {1, 4, 100};
    const Point other = across(cell, face);
    if (!stencil_contains(stencil, other)) {
        return 0;
    }
    return shapes[face / 2] * 2 /
           (1 / permeability[stencil_index(stencil, cell)] +
            1 / permeability[stencil_index(stencil, other)]);
}
