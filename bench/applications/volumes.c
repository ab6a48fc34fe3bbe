/* Flow and waves by finite volumes, with two-point fluxes between cells that share a face. */
#include "cells.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const double *field; /* A coefficient for each cell. */
    /* Minus the entry for the cell across a face, which may lie outside. */
    double (*conductance)(const Stencil *stencil, Point cell, int face);
    double (*well)(const Stencil *stencil, Point cell); /* Adds to the diagonal. May be NULL. */
} Flow;

static double field_at(const Stencil *stencil, Point cell)
{
    return ((const Flow *)stencil->problem)->field[stencil_index(stencil, cell)];
}

static bool couple(const Stencil *stencil, Point row, Point column, Block block)
{
    const Flow *flow = stencil->problem;
    const int shared_face = face_towards(row, column);
    if (shared_face >= 0) {
        block[0][0] = -flow->conductance(stencil, row, shared_face);
    } else if (shared_face == SAME_CELL) {
        block[0][0] = flow->well != NULL ? flow->well(stencil, row) : 0;
        for (int face = 0; face < FACES; face++) {
            block[0][0] += flow->conductance(stencil, row, face);
        }
    }
    return shared_face != NO_FACE;
}

static Stencil flow_stencil(Point edges, const Flow *flow)
{
    return (Stencil){edges, 1, 1, FACES + 1, flow, couple, load_one, false};
}

static double transmissibility(const Stencil *stencil, Point cell, int face)
{
    return rock_transmissibility(stencil, ((const Flow *)stencil->problem)->field, cell, face);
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
    Stencil stencil = flow_stencil(rock_edges(size), &flow);
    stencil.load = injector;
    double *field = new_permeability(&stencil, 3);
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

/* For a problem whose diagonal alone is complex. */
static bool assemble_complex(const Stencil *stencil, double (*imaginary)(const Stencil *, Point),
                             Application *application)
{
    if (!stencil_assemble(stencil, application)) {
        return false;
    }
    const int32_t *offsets = application->offsets;
    application->imaginary = calloc((size_t)offsets[application->rows], sizeof(double));
    for (int32_t row = 0; application->imaginary != NULL && row < application->rows; row++) {
        for (int32_t entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            if (application->columns[entry] == row) {
                application->imaginary[entry] = imaginary(stencil, stencil_point(stencil, row));
            }
        }
    }
    return application->imaginary != NULL;
}

/* The wavenumber times the cell's width: ten points a wavelength. */
static const double kh = 0.625;

static double inner_face(const Stencil *stencil, Point cell, int face)
{
    return stencil_contains(stencil, across(cell, face));
}

static double wave_term(const Stencil *stencil, Point cell)
{
    (void)stencil;
    (void)cell;
    return -kh * kh;
}

static double absorption(const Stencil *stencil, Point cell)
{
    double walls = FACES;
    for (int face = 0; face < FACES; face++) {
        walls -= inner_face(stencil, cell, face);
    }
    return 0 - kh * walls;
}

static void point_source(const Stencil *stencil, Point cell, double *b)
{
    const int32_t middle = stencil->edges.at[0] / 2;
    *b = cell.at[0] == middle && cell.at[1] == middle && cell.at[2] == middle;
}

/* Waves from a point, in a box with absorbing walls. */
bool make_helmholtz(int32_t size, int32_t step, Application *application)
{
    (void)step;
    const Flow flow = {.conductance = inner_face, .well = wave_term};
    Stencil stencil = flow_stencil((Point){{size, size, size}}, &flow);
    stencil.load = point_source;
    return assemble_complex(&stencil, absorption, application);
}

static double harmonic_mean(const Stencil *stencil, Point cell, int face)
{
    const Point other = across(cell, face);
    return stencil_contains(stencil, other)
               ? 2 / (1 / field_at(stencil, cell) + 1 / field_at(stencil, other))
               : 0;
}

static double frequency_times_mass(const Stencil *stencil, Point cell)
{
    (void)cell;
    return 10 / pow(stencil->edges.at[0], 2);
}

/* Diffusion that is periodic in time: K + i omega M, with log-normal coefficients. */
bool make_harmonic(int32_t size, int32_t step, Application *application)
{
    (void)step;
    Flow flow = {.conductance = harmonic_mean};
    Stencil stencil = flow_stencil((Point){{size, size, size}}, &flow);
    stencil.load = load_noise;
    double *field = new_permeability(&stencil, 2);
    flow.field = field;
    const bool made =
        field != NULL && assemble_complex(&stencil, frequency_times_mass, application);
    free(field);
    return made;
}
