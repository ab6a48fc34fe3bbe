/* Linear elasticity on trilinear unit cubes, clamped at x = 0 and loaded along -z. */
#include "stencil.h"

#include <math.h>

enum { CORNERS = 8, LATTICE_PERIOD = 8, STRUT_WIDTH = 2 };

static const double poisson_ratio = 0.3;

typedef struct {
    Point cells;
    double filler; /* Young's modulus between the struts, where theirs is 1. */
    Block element[CORNERS][CORNERS];
} Solid;

static int bit(int corner, int axis)
{
    return corner >> axis & 1;
}

/* Of a corner's shape function, at the Gauss point that is nearest to another corner. */
static void find_gradient(int corner, int point, double gradient[AXES])
{
    double along[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        along[axis] = (1 + (bit(corner, axis) == bit(point, axis) ? 1 : -1) / sqrt(3)) / 2;
    }
    for (int axis = 0; axis < AXES; axis++) {
        gradient[axis] =
            (2 * bit(corner, axis) - 1) * along[(axis + 1) % AXES] * along[(axis + 2) % AXES];
    }
}

static void integrate(int a, int b, Block block)
{
    const double lambda = poisson_ratio / ((1 + poisson_ratio) * (1 - 2 * poisson_ratio));
    const double mu = 0.5 / (1 + poisson_ratio);
    for (int point = 0; point < CORNERS; point++) {
        double u[AXES];
        double v[AXES];
        find_gradient(a, point, u);
        find_gradient(b, point, v);
        const double dot = u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
        for (int i = 0; i < AXES; i++) {
            for (int j = 0; j < AXES; j++) {
                block[i][j] +=
                    (lambda * (u[i] * v[j]) + mu * (u[j] * v[i]) + (i == j ? mu * dot : 0)) /
                    CORNERS;
            }
        }
    }
}

/* That of the cell which has the node at this corner, or 0 outside. The clamped nodes are left out,
 * so node 0 lies at x = 1. */
static double modulus_at(const Solid *solid, Point node, int corner)
{
    int in_struts = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t cell = node.at[axis] + (axis == 0) - bit(corner, axis);
        if (cell < 0 || cell >= solid->cells.at[axis]) {
            return 0;
        }
        in_struts += cell % LATTICE_PERIOD < STRUT_WIDTH;
    }
    return in_struts >= 2 ? 1 : solid->filler;
}

/* The corner of that cell at which another node lies, or -1. */
static int corner_of(Point node, int corner, Point other)
{
    int found = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t place = other.at[axis] - node.at[axis] + bit(corner, axis);
        if (place != 0 && place != 1) {
            return -1;
        }
        found |= place << axis;
    }
    return found;
}

static bool couple(const Stencil *stencil, Point row, Point column, Block block)
{
    const Solid *solid = stencil->problem;
    for (int a = 0; a < CORNERS; a++) {
        const int b = corner_of(row, a, column);
        if (b < 0) {
            continue;
        }
        const double modulus = modulus_at(solid, row, a);
        for (int i = 0; i < AXES && modulus != 0; i++) {
            for (int j = 0; j < AXES; j++) {
                block[i][j] += modulus * solid->element[a][b][i][j];
            }
        }
    }
    return true;
}

static void load(const Stencil *stencil, Point node, double *b)
{
    for (int corner = 0; corner < CORNERS; corner++) {
        b[2] = modulus_at(stencil->problem, node, corner) == 1 ? -1 : b[2];
    }
}

static bool make_solid(Point cells, double filler, Application *application)
{
    Solid solid = {.cells = cells, .filler = filler};
    for (int a = 0; a < CORNERS; a++) {
        for (int b = 0; b < CORNERS; b++) {
            integrate(a, b, solid.element[a][b]);
        }
    }
    const Stencil stencil = {.edges = {{cells.at[0], cells.at[1] + 1, cells.at[2] + 1}},
                             .unknowns = AXES,
                             .reach = 1,
                             .most_neighbours = 27,
                             .problem = &solid,
                             .couple = couple,
                             .load = load,
                             .gives_coordinates = true};
    return stencil_assemble(&stencil, application);
}

bool make_beam(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_solid((Point){{8 * size, size, size}}, 1, application);
}

bool make_cube(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_solid((Point){{size, size, size}}, 1, application);
}

bool make_lattice(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_solid((Point){{8 * size / 3, size, size}}, 1e-6, application);
}
