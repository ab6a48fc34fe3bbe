/* Porous flow by the lowest mixed elements (Raviart and Thomas 1977), on unit cubes. The unknowns
 * are the fluxes through the faces of each axis in turn, and then the cells' pressures. */
#include "cells.h"
#include "rows.h"

#include <stdlib.h>

typedef struct {
    Stencil cells;
    Stencil faces[AXES]; /* Each at the point of the cell above it. */
    const double *permeability;
} Rock;

static int32_t flux_index(const Rock *rock, int axis, Point face)
{
    return axis * stencil_nodes(rock->faces) + stencil_index(&rock->faces[axis], face);
}

static int32_t pressure_index(const Rock *rock, Point cell)
{
    return AXES * stencil_nodes(rock->faces) + stencil_index(&rock->cells, cell);
}

/* 0 outside. */
static double resistance(const Rock *rock, Point cell)
{
    return stencil_contains(&rock->cells, cell)
               ? 1 / rock->permeability[stencil_index(&rock->cells, cell)]
               : 0;
}

static void write_flux_row(const Rock *rock, int axis, Point above, MatrixRow *row)
{
    const Point below = across(above, 2 * axis);
    const double lower = resistance(rock, below);
    const double upper = resistance(rock, above);
    if (lower > 0) {
        row_append(row, flux_index(rock, axis, below), lower / 6);
    }
    row_append(row, flux_index(rock, axis, above), (lower + upper) / 3);
    if (upper > 0) {
        row_append(row, flux_index(rock, axis, across(above, 2 * axis + 1)), upper / 6);
    }
    if (lower > 0) {
        row_append(row, pressure_index(rock, below), -1);
    }
    if (upper > 0) {
        row_append(row, pressure_index(rock, above), 1);
    }
}

static void write_row(const void *problem, int32_t index, MatrixRow *row)
{
    const Rock *rock = problem;
    const int32_t faces = stencil_nodes(rock->faces);
    if (index < AXES * faces) {
        const int axis = index / faces;
        write_flux_row(rock, axis, stencil_point(&rock->faces[axis], index % faces), row);
        return;
    }
    const Point cell = stencil_point(&rock->cells, index - AXES * faces);
    for (int axis = 0; axis < AXES; axis++) {
        row_append(row, flux_index(rock, axis, cell), 1);
        row_append(row, flux_index(rock, axis, across(cell, 2 * axis + 1)), -1);
    }
    row->b = -1;
}

bool make_darcy(int32_t size, int32_t step, Application *application)
{
    (void)step;
    Rock rock = {.cells = {.edges = {{size, size, size}}}};
    for (int axis = 0; axis < AXES; axis++) {
        rock.faces[axis].edges = across(rock.cells.edges, 2 * axis + 1);
    }
    const double layer = (double)size * size;
    const RowSource source = {{AXES * layer * (size + 1), layer * size}, FACES, &rock, write_row};
    double *permeability = rows_fit(&source) ? new_permeability(&rock.cells, 2) : NULL;
    rock.permeability = permeability;
    const bool made = permeability != NULL && rows_assemble(&source, application);
    free(permeability);
    return made;
}
