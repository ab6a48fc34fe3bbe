/* The Jacobians of implicit time steps by finite volumes, with several unknowns in each cell. */
#include "cells.h"

#include <math.h>
#include <stdlib.h>

/* Density, three momenta and energy. */
enum { CONSERVED = 5 };

static const double mach = 0.8;
static const double gas_cfl = 1e3;
static const double least_wave_speed = 0.05; /* The entropy fix. */
static const double face_areas[AXES] = {1, 1, 10};

/* A function of a wave's speed s: signed_part s + absolute_part |s|. */
typedef struct {
    double signed_part;
    double absolute_part;
} WaveWeight;

static double weigh_wave(WaveWeight weight, double speed)
{
    return weight.signed_part * speed + weight.absolute_part * fmax(fabs(speed), least_wave_speed);
}

static void find_velocity(const Stencil *stencil, Point cell, double u[AXES])
{
    const double turn = 2 * acos(-1) / stencil->edges.at[0];
    u[0] = mach;
    u[1] = mach * 0.3 * sin(turn * (cell.at[1] + 0.5));
    u[2] = mach * 0.3 * sin(turn * (cell.at[0] + 0.5));
}

/* block += that function of the flux's Jacobian along an axis (Roe 1981). The speed of sound is 1,
 * and only the two acoustic waves differ from the flow's own speed. */
static void add_waves(const double u[AXES], int axis, WaveWeight weight, Block block)
{
    const double kinetic = (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / 2;
    const double speed = u[axis];
    for (int sense = -1; sense <= 1; sense += 2) {
        double right[CONSERVED] = {1, u[0], u[1], u[2], 2.5 + kinetic + sense * speed};
        double left[CONSERVED] = {0.4 * kinetic - sense * speed, -0.4 * u[0], -0.4 * u[1],
                                  -0.4 * u[2], 0.4};
        right[1 + axis] += sense;
        left[1 + axis] += sense;
        const double excess = weigh_wave(weight, speed + sense) - weigh_wave(weight, speed);
        for (int k = 0; k < CONSERVED * CONSERVED; k++) {
            block[k / CONSERVED][k % CONSERVED] +=
                excess * right[k / CONSERVED] * left[k % CONSERVED] / 2;
        }
    }
    for (int k = 0; k < CONSERVED; k++) {
        block[k][k] += weigh_wave(weight, speed);
    }
}

static bool couple_gas(const Stencil *stencil, Point row, Point column, Block block)
{
    const int face = face_towards(row, column);
    if (face == NO_FACE) {
        return false;
    }
    double u[AXES];
    find_velocity(stencil, column, u);
    if (face != SAME_CELL) {
        const double half = face_areas[face / 2] / 2;
        add_waves(u, face / 2, (WaveWeight){sense_of(face) * half, -half}, block);
        return true;
    }
    for (int axis = 0; axis < AXES; axis++) {
        add_waves(u, axis, (WaveWeight){0, face_areas[axis]}, block);
        for (int k = 0; k < CONSERVED; k++) {
            block[k][k] += face_areas[axis] * (fabs(u[axis]) + 1) / gas_cfl;
        }
    }
    return true;
}

/* Compressible flow, to first order, in cells that are flat in z. */
bool make_euler(int32_t size, int32_t step, Application *application)
{
    (void)step;
    const Stencil stencil = {.edges = {{size, size, size}},
                             .unknowns = CONSERVED,
                             .reach = 1,
                             .most_neighbours = FACES + 1,
                             .couple = couple_gas,
                             .load = load_noise};
    return stencil_assemble(&stencil, application);
}

/* The equations are for water and for oil. The unknowns are the pressure and the water's share. */
enum { PHASES = 2, PRESSURE = 0, SATURATION = 1 };

static const double reservoir_cfl = 10;
static const double compressibility = 1e-3;

typedef struct {
    double pressure;
    double shares[PHASES];
    double mobilities[PHASES];
    double slopes[PHASES]; /* Of the mobilities, by the saturation. */
} Fluid;

static Fluid fluid_in(const Stencil *stencil, Point cell)
{
    const int32_t *edges = stencil->edges.at;
    const double way = (cell.at[0] + cell.at[1]) / (double)(edges[0] + edges[1]);
    const double water = 0.8 * fmax(1 - 2 * way, 0);
    const double oil = 1 - water;
    return (Fluid){1 - way + 1e-3 * cell.at[2] / edges[2],
                   {water, oil},
                   {water * water, oil * oil / 5},
                   {2 * water, -2 * oil / 5}};
}

/* block += the derivatives of what flows out through a face, by the unknowns of the cell itself or
 * of the one across it. The mobilities are the upstream cell's. */
static void add_outflow(const Stencil *stencil, Point cell, int face, bool by_own, Block block)
{
    const double transmissibility = rock_transmissibility(stencil, stencil->problem, cell, face);
    const Fluid own = fluid_in(stencil, cell);
    const Fluid other = fluid_in(stencil, across(cell, face));
    const bool flows_out = own.pressure > other.pressure;
    const Fluid *upstream = flows_out ? &own : &other;
    for (int phase = 0; phase < PHASES; phase++) {
        block[phase][PRESSURE] +=
            (by_own ? 1 : -1) * transmissibility * upstream->mobilities[phase];
        if (by_own == flows_out) {
            block[phase][SATURATION] +=
                transmissibility * upstream->slopes[phase] * (own.pressure - other.pressure);
        }
    }
}

static void add_storage_and_well(const Stencil *stencil, Point cell, Block block)
{
    const int32_t width = stencil->edges.at[0] + stencil->edges.at[1];
    const double storage = 1 / (reservoir_cfl * width);
    const double *permeability = stencil->problem;
    const double well =
        cell.at[0] + cell.at[1] == width - 2 ? permeability[stencil_index(stencil, cell)] : 0;
    const Fluid fluid = fluid_in(stencil, cell);
    for (int phase = 0; phase < PHASES; phase++) {
        block[phase][PRESSURE] +=
            compressibility * storage * fluid.shares[phase] + well * fluid.mobilities[phase];
        block[phase][SATURATION] += phase == 0 ? storage : -storage;
    }
}

static bool couple_phases(const Stencil *stencil, Point row, Point column, Block block)
{
    const int shared_face = face_towards(row, column);
    if (shared_face >= 0) {
        add_outflow(stencil, row, shared_face, false, block);
    } else if (shared_face == SAME_CELL) {
        add_storage_and_well(stencil, row, block);
        for (int face = 0; face < FACES; face++) {
            add_outflow(stencil, row, face, true, block);
        }
    }
    return shared_face != NO_FACE;
}

/* Water drives oil through layered rock, towards a producing well in one corner. */
bool make_reservoir(int32_t size, int32_t step, Application *application)
{
    (void)step;
    Stencil stencil = {.edges = rock_edges(size),
                       .unknowns = PHASES,
                       .reach = 1,
                       .most_neighbours = FACES + 1,
                       .couple = couple_phases,
                       .load = load_noise};
    double *permeability = new_permeability(&stencil, 2);
    stencil.problem = permeability;
    const bool made = permeability != NULL && stencil_assemble(&stencil, application);
    free(permeability);
    return made;
}
