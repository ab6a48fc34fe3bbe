/* Flow by finite volumes, with two-point fluxes between cells that share a face. */
#include "stencil.h"

#include <math.h>
#include <stdlib.h>

enum { FACES = 2 * AXES, WINDOW = 5 };

typedef struct {
    const double *field; /* A coefficient for each cell. */
    /* Minus the entry for the cell across a face, which may lie outside. */
    double (*conductance)(const Stencil *stencil, Point cell, int face);
    double (*well)(const Stencil *stencil, Point cell); /* Adds to the diagonal. May be NULL. */
} Flow;

static int sense_of(int face)
{
    return face % 2 == 0 ? -1 : 1;
}

static Point across(Point cell, int face)
{
    cell.at[face / 2] += sense_of(face);
    return cell;
}

static double field_at(const Stencil *stencil, Point cell)
{
    return ((const Flow *)stencil->problem)->field[stencil_index(stencil, cell)];
}

static bool couple(const Stencil *stencil, Point row, Point column, Block block)
{
    const Flow *flow = stencil->problem;
    int distance = 0;
    int shared_face = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t step = column.at[axis] - row.at[axis];
        distance += abs(step);
        shared_face = step != 0 ? 2 * axis + (step > 0) : shared_face;
    }
    if (distance == 1) {
        block[0][0] = -flow->conductance(stencil, row, shared_face);
    } else if (distance == 0) {
        block[0][0] = flow->well != NULL ? flow->well(stencil, row) : 0;
        for (int face = 0; face < FACES; face++) {
            block[0][0] += flow->conductance(stencil, row, face);
        }
    }
    return distance <= 1;
}

static Stencil flow_stencil(Point edges, const Flow *flow)
{
    return (Stencil){edges, 1, 1, FACES + 1, flow, couple, load_one};
}

/* NULL if the problem is too large. */
static double *new_field(const Stencil *stencil)
{
    return stencil_fits(stencil) ? calloc((size_t)stencil_nodes(stencil), sizeof(double)) : NULL;
}

/* Output `index` of splitmix64 (Steele, Lea and Flood 2014) from seed 0, in [-0.5, 0.5). */
static double noise(int32_t index)
{
    uint64_t z = ((uint64_t)index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (double)((z ^ (z >> 31)) >> 11) * 0x1p-53 - 0.5;
}

/* Log-normal with a sigma of 3, and correlated over a periodic window in each layer. */
static double permeability(const Stencil *stencil, Point cell)
{
    const int32_t *edges = stencil->edges.at;
    double sum = 0;
    for (int k = 0; k < WINDOW * WINDOW; k++) {
        const Point other = {{(cell.at[0] + k % WINDOW - WINDOW / 2 + edges[0]) % edges[0],
                              (cell.at[1] + k / WINDOW - WINDOW / 2 + edges[1]) % edges[1],
                              cell.at[2]}};
        sum += noise(stencil_index(stencil, other));
    }
    return exp(3 * sqrt(12.0 / (WINDOW * WINDOW)) * sum);
}

static double transmissibility(const Stencil *stencil, Point cell, int face)
{
    static const double shapes[AXES] = {1, 4, 100}; /* The cells are flat. */
    const Point other = across(cell, face);
    return stencil_contains(stencil, other)
               ? shapes[face / 2] * 2 / (1 / field_at(stencil, cell) + 1 / field_at(stencil, other))
               : 0;
}

static double producer(const Stencil *stencil, Point cell)
{
    return cell.at[0] + cell.at[1] == 0 ? field_at(stencil, cell) : 0;
}

static void injector(const Stencil *stencil, Point cell, double *b)
{
    const int32_t *edges = stencil->edges.at;
    *b = cell.at[0] + cell.at[1] == edges[0] + edges[1] - 2 ? field_at(stencil, cell) : 0;
}

/* Pressure in layered rock, between two wells in opposite corner columns. */
bool make_porous(int32_t size, int32_t step, Application *application)
{
    (void)step;
    Flow flow = {.conductance = transmissibility, .well = producer};
    Stencil stencil = flow_stencil((Point){{size, 11 * size / 3, 17 * size / 12}}, &flow);
    stencil.load = injector;
    double *field = new_field(&stencil);
    for (int32_t k = 0; field != NULL && k < stencil_nodes(&stencil); k++) {
        field[k] = permeability(&stencil, stencil_point(&stencil, k));
    }
    flow.field = field;
    const bool made = field != NULL && stencil_assemble(&stencil, application);
    free(field);
    return made;
}

static double density(Point cell, int32_t size, int32_t step)
{
    const double centre[AXES] = {0.5, 0.5, 0.25 + 0.005 * step};
    double squared = 0;
    for (int axis = 0; axis < AXES; axis++) {
        squared += pow((cell.at[axis] + 0.5) / size - centre[axis], 2);
    }
    return 1 + 999 * (1 + tanh((sqrt(squared) - 0.15) * size)) / 2;
}

static double inverse_density(const Stencil *stencil, Point cell, int face)
{
    const Point other = across(cell, face);
    return stencil_contains(stencil, other)
               ? 2 / (field_at(stencil, cell) + field_at(stencil, other))
               : 0;
}

/* The divergence of the buoyancy, so b sums to zero. */
static void buoyancy(const Stencil *stencil, Point cell, double *b)
{
    for (int face = FACES - 2; face < FACES; face++) {
        const Point other = across(cell, face);
        if (stencil_contains(stencil, other)) {
            *b +=
                sense_of(face) * (1 - (field_at(stencil, cell) + field_at(stencil, other)) / 2000);
        }
    }
}

/* Pressure around a rising bubble, of density 1 in 1000, in a closed box. It is singular. */
bool make_bubble(int32_t size, int32_t step, Application *application)
{
    Flow flow = {.conductance = inverse_density};
    Stencil stencil = flow_stencil((Point){{size, size, size}}, &flow);
    stencil.load = buoyancy;
    double *field = new_field(&stencil);
    for (int32_t k = 0; field != NULL && k < stencil_nodes(&stencil); k++) {
        field[k] = density(stencil_point(&stencil, k), size, step);
    }
    flow.field = field;
    const bool made = field != NULL && stencil_assemble(&stencil, application);
    free(field);
    return made;
}

/* The wind is (2y (1 - x^2), -2x (1 - y^2)) on [-1, 1]^2, and the boundary is held at zero. */
static double upwind(const Stencil *stencil, Point cell, int face)
{
    static const double diffusion = 1e-4;
    const double h = 2.0 / (stencil->edges.at[0] + 1);
    const double x = (cell.at[0] + 1) * h - 1;
    const double y = (cell.at[1] + 1) * h - 1;
    const double wind[] = {h * 2 * y * (1 - x * x), h * -2 * x * (1 - y * y)};
    return face / 2 < 2 ? diffusion + fmax(-sense_of(face) * wind[face / 2], 0) : 0;
}

bool make_recirculating(int32_t size, int32_t step, Application *application)
{
    (void)step;
    const Flow flow = {.conductance = upwind};
    const Stencil stencil = flow_stencil((Point){{size, size, 1}}, &flow);
    return stencil_assemble(&stencil, application);
}
