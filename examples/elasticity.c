/* Linear elasticity, from a mesh of tetrahedra to the displacements: a steel cantilever, clamped at
 * one end, that bends under its own weight. */
#include "check.h"

#include <math.h>

enum { NX = 60, NY = 6, NZ = 6, NODES = (NX + 1) * (NY + 1) * (NZ + 1), ROWS = 3 * NODES };
enum { ELEMENTS = 6 * NX * NY * NZ, TRIPLETS = 144 * ELEMENTS };

static const double length = 1; /* In metres, with Lame's constants in pascals. */
static const double lambda = 121e9;
static const double mu = 81e9;
static const double weight = 77e3; /* Newtons a cubic metre. */

static double points[NODES][3];
static int32_t elements[ELEMENTS][4];

static int32_t rows[TRIPLETS];
static int32_t columns[TRIPLETS];
static double values[TRIPLETS];
static double load[ROWS];
static double displacements[ROWS];

/* Each cube of a grid is cut into the six tetrahedra around its diagonal. */
static void make_mesh(void)
{
    const int32_t strides[] = {1, NX + 1, (NX + 1) * (NY + 1)};
    int32_t count = 0;
    for (int32_t node = 0; node < NODES; node++) {
        const int32_t at[] = {node % (NX + 1), node / strides[1] % (NY + 1), node / strides[2]};
        for (int axis = 0; axis < 3; axis++) {
            points[node][axis] = at[axis] * length / NX;
        }
        for (int k = 0; k < 6 && at[0] < NX && at[1] < NY && at[2] < NZ; k++) {
            int32_t *corners = elements[count++];
            corners[0] = node;
            corners[1] = corners[0] + strides[k % 3];
            corners[2] = corners[1] + strides[(k + 1 + k / 3) % 3];
            corners[3] = node + strides[0] + strides[1] + strides[2];
        }
    }
}

/* The gradients of the four shape functions. It returns the volume. */
static double find_gradients(const int32_t corners[4], double gradients[4][3])
{
    double edges[3][3];
    for (int k = 0; k < 9; k++) {
        edges[k / 3][k % 3] = points[corners[k / 3 + 1]][k % 3] - points[corners[0]][k % 3];
    }
    double determinant = 0;
    for (int k = 0; k < 9; k++) {
        const double *u = edges[(k / 3 + 1) % 3];
        const double *v = edges[(k / 3 + 2) % 3];
        gradients[k / 3 + 1][k % 3] =
            u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
        determinant += k < 3 ? edges[0][k] * gradients[1][k] : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        gradients[0][axis] = 0;
        for (int a = 1; a < 4; a++) {
            gradients[a][axis] /= determinant;
            gradients[0][axis] -= gradients[a][axis];
        }
    }
    return fabs(determinant) / 6;
}

static int is_clamped(int32_t unknown)
{
    return points[unknown / 3][0] == 0;
}

/* A clamped unknown keeps only its diagonal entry, so that K stays symmetric. */
static void add_element(int64_t element)
{
    const int32_t *corners = elements[element];
    double g[4][3];
    const double volume = find_gradients(corners, g);
    for (int k = 0; k < 144; k++) {
        const int a = k / 36;
        const int i = k / 12 % 3;
        const int b = k / 3 % 4;
        const int j = k % 3;
        const double dot = g[a][0] * g[b][0] + g[a][1] * g[b][1] + g[a][2] * g[b][2];
        const int64_t place = 144 * element + k;
        rows[place] = 3 * corners[a] + i;
        columns[place] = 3 * corners[b] + j;
        if (rows[place] == columns[place] ||
            !(is_clamped(rows[place]) || is_clamped(columns[place]))) {
            values[place] =
                volume * (lambda * g[a][i] * g[b][j] + mu * (g[a][j] * g[b][i] + (i == j) * dot));
        }
    }
    for (int a = 0; a < 4; a++) {
        load[3 * corners[a] + 2] -= is_clamped(3 * corners[a]) ? 0 : weight * volume / 4;
    }
}

int main(void)
{
    make_mesh();
    for (int64_t element = 0; element < ELEMENTS; element++) {
        add_element(element);
    }
    const strata_coo triplets = {.size = sizeof triplets,
                                 .rows = ROWS,
                                 .cols = ROWS,
                                 .nnz = TRIPLETS,
                                 .row_indices = rows,
                                 .col_indices = columns,
                                 .values = values};
    strata_context *context = NULL;
    strata_matrix *k = NULL;
    strata_solver *solver = NULL;
    strata_solve_report report = {.size = sizeof report};
    check(strata_context_create(NULL, &context));
    check(strata_matrix_assemble(context, &triplets, &k));
    check(strata_matrix_set_coordinates(k, STRATA_HOST, STRATA_ROW_MAJOR, NODES, 3, points));
    check(strata_solver_create(k, NULL, NULL, &solver));
    check(strata_solver_solve(solver, STRATA_HOST, load, displacements, &report));

    /* Linear tetrahedra are too stiff, so a coarse mesh bends a little less than the theory. */
    const double height = NZ * length / NX;
    const double young = mu * (3 * lambda + 2 * mu) / (lambda + mu);
    const double theory = 1.5 * weight * pow(length, 4) / (young * height * height);
    const double tip = -displacements[ROWS - 1];
    printf("%s\nThe tip sinks by %.3g m; beam theory says %.3g m.\n", report.account, tip, theory);
    strata_solver_destroy(solver);
    strata_matrix_destroy(k);
    strata_context_destroy(context);
    return report.converged && tip > 0.85 * theory && tip < theory ? 0 : 1;
}
