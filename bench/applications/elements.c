/* Diffusion by Lagrange elements on a tensor grid, zero on the boundary. */
#include "stencil.h"

#include <math.h>

enum { MOST_DEGREE = 2, MOST_CELLS = 512 };

/* On the unit interval, by degree. */
static const double unit_stiffness[MOST_DEGREE][3][3] = {
    {{1, -1}, {-1, 1}},
    {{7 / 3.0, -8 / 3.0, 1 / 3.0}, {-8 / 3.0, 16 / 3.0, -8 / 3.0}, {1 / 3.0, -8 / 3.0, 7 / 3.0}}};
static const double unit_mass[MOST_DEGREE][3][3] = {{{2 / 6.0, 1 / 6.0}, {1 / 6.0, 2 / 6.0}},
                                                    {{4 / 30.0, 2 / 30.0, -1 / 30.0},
                                                     {2 / 30.0, 16 / 30.0, 2 / 30.0},
                                                     {-1 / 30.0, 2 / 30.0, 4 / 30.0}}};

typedef struct {
    int32_t degree;
    double widths[AXES][MOST_CELLS];
} Mesh;

/* An entry of the two matrices along one axis. The stiffness is 0 unless the points share a cell.
 */
typedef struct {
    double stiffness;
    double mass;
} LineEntry;

/* The boundary's points are left out, so point 0 is the grid's second. */
static LineEntry line_entry(const Mesh *mesh, int axis, int32_t row, int32_t column)
{
    const int32_t degree = mesh->degree;
    LineEntry entry = {0, 0};
    for (int32_t cell = row / degree; cell <= (row + 1) / degree; cell++) {
        const int32_t i = row + 1 - cell * degree;
        const int32_t j = column + 1 - cell * degree;
        if (j >= 0 && j <= degree) {
            entry.stiffness += unit_stiffness[degree - 1][i][j] / mesh->widths[axis][cell];
            entry.mass += unit_mass[degree - 1][i][j] * mesh->widths[axis][cell];
        }
    }
    return entry;
}

static bool couple(const Stencil *stencil, Point row, Point column, Block block)
{
    const LineEntry x = line_entry(stencil->problem, 0, row.at[0], column.at[0]);
    const LineEntry y = line_entry(stencil->problem, 1, row.at[1], column.at[1]);
    const LineEntry z = line_entry(stencil->problem, 2, row.at[2], column.at[2]);
    block[0][0] = x.stiffness * y.mass * z.mass + x.mass * y.stiffness * z.mass +
                  x.mass * y.mass * z.stiffness;
    return x.stiffness != 0 && y.stiffness != 0 && z.stiffness != 0;
}

/* The mass matrix times ones. */
static void load(const Stencil *stencil, Point node, double *b)
{
    *b = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t row = node.at[axis];
        double sum = 0;
        for (int32_t column = row - stencil->reach; column <= row + stencil->reach; column++) {
            const bool is_inside = column >= 0 && column < stencil->edges.at[axis];
            sum += is_inside ? line_entry(stencil->problem, axis, row, column).mass : 0;
        }
        *b *= sum;
    }
}

/* The unit cube. The cells' heights grow geometrically, by `ratio` in all. */
static bool make_poisson(int32_t cells, int32_t degree, double ratio, Application *application)
{
    if (cells > MOST_CELLS) {
        return false;
    }
    Mesh mesh = {.degree = degree};
    double height = 0;
    for (int32_t cell = 0; cell < cells; cell++) {
        height += pow(ratio, cell / (cells - 1.0));
    }
    for (int32_t cell = 0; cell < cells; cell++) {
        mesh.widths[0][cell] = mesh.widths[1][cell] = 1.0 / cells;
        mesh.widths[2][cell] = pow(ratio, cell / (cells - 1.0)) / height;
    }
    const int32_t edge = degree * cells - 1;
    const Stencil stencil = {.edges = {{edge, edge, edge}},
                             .unknowns = 1,
                             .reach = degree,
                             .most_neighbours = degree == 1 ? 27 : 64,
                             .problem = &mesh,
                             .couple = couple,
                             .load = load};
    return stencil_assemble(&stencil, application);
}

bool make_quadratic(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_poisson(size, 2, 1, application);
}

bool make_stretched(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_poisson(size, 1, 1000, application);
}

/* Bilinear unit squares. Diffusion is 1 along a line at 30 degrees to x, and weak across it. */
static bool couple_rotated(const Stencil *stencil, Point row, Point column, Block block)
{
    (void)stencil;
    static const double weak = 1e-3;
    static const double stiffness[] = {-1, 2, -1};
    static const double mass[] = {1 / 6.0, 4 / 6.0, 1 / 6.0};
    const double c = sqrt(3) / 2;
    const double s = 0.5;
    const int32_t dx = column.at[0] - row.at[0];
    const int32_t dy = column.at[1] - row.at[1];
    block[0][0] = (c * c + weak * s * s) * stiffness[dx + 1] * mass[dy + 1] +
                  (s * s + weak * c * c) * mass[dx + 1] * stiffness[dy + 1] -
                  (1 - weak) * c * s * dx * dy / 2;
    return true;
}

bool make_rotated(int32_t size, int32_t step, Application *application)
{
    (void)step;
    const Stencil stencil = {.edges = {{size, size, 1}},
                             .unknowns = 1,
                             .reach = 1,
                             .most_neighbours = 9,
                             .couple = couple_rotated,
                             .load = load_one};
    return stencil_assemble(&stencil, application);
}
