/* Linear finite elements for -Laplace(u) = f on the unit square, with u = 0 on the edge. Each
 * triangle lists its element matrix as triplets, and Strata sums them. */
#include "check.h"

#include <math.h>

enum { CELLS = 32, INNER = CELLS - 1, ROWS = INNER * INNER, MOST_TRIPLETS = 18 * CELLS * CELLS };

typedef struct {
    int x, y;
} Node;

static int32_t rows[MOST_TRIPLETS], columns[MOST_TRIPLETS];
static double values[MOST_TRIPLETS], load[ROWS], u[ROWS];
static int64_t triplets;

/* A node's row, or -1 on the edge. */
static int32_t row_of(Node node)
{
    return node.x % CELLS && node.y % CELLS ? (node.y - 1) * INNER + node.x - 1 : -1;
}

/* With u = x (1 - x) y (1 - y), f = 2 x (1 - x) + 2 y (1 - y). */
static double parabola(int coordinate)
{
    const double t = (double)coordinate / CELLS;
    return t * (1 - t);
}

/* The first node has the right angle. */
static void add_triangle(const Node nodes[3])
{
    static const double stiffness[3][3] = {{1, -0.5, -0.5}, {-0.5, 0.5, 0}, {-0.5, 0, 0.5}};
    const double area = 0.5 / (CELLS * CELLS);
    for (int i = 0; i < 3; i++) {
        const int32_t row = row_of(nodes[i]);
        if (row < 0) {
            continue;
        }
        load[row] += area / 3 * 2 * (parabola(nodes[i].x) + parabola(nodes[i].y));
        for (int j = 0; j < 3; j++) {
            if (row_of(nodes[j]) >= 0) {
                rows[triplets] = row;
                columns[triplets] = row_of(nodes[j]);
                values[triplets++] = stiffness[i][j];
            }
        }
    }
}

int main(void)
{
    for (int y = 0; y < CELLS; y++) {
        for (int x = 0; x < CELLS; x++) {
            add_triangle((Node[]){{x, y}, {x + 1, y}, {x, y + 1}});
            add_triangle((Node[]){{x + 1, y + 1}, {x, y + 1}, {x + 1, y}});
        }
    }
    const strata_coo coo = {.size = sizeof coo,
                            .rows = ROWS,
                            .cols = ROWS,
                            .nnz = triplets,
                            .row_indices = rows,
                            .col_indices = columns,
                            .values = values};
    strata_solve_report report = {.size = sizeof report};
    strata_context *context = NULL;
    strata_matrix *a = NULL;
    strata_solver *solver = NULL;
    check(strata_context_create(NULL, &context));
    /* For new coefficients, strata_matrix_update takes `values` again, in the triplets' order. */
    check(strata_matrix_assemble(context, &coo, &a));
    check(strata_solver_create(a, NULL, NULL, &solver));
    check(strata_solver_solve(solver, STRATA_HOST, load, u, &report));

    double error = 0;
    for (int row = 0; row < ROWS; row++) {
        error = fmax(error, fabs(u[row] - parabola(row % INNER + 1) * parabola(row / INNER + 1)));
    }
    printf("%s with %s: %s in %d iterations, largest error %.1e\n",
           strata_method_name(report.method), strata_precond_kind_name(report.precond_kind),
           strata_reason_name(report.reason), (int)report.iterations, error);

    strata_solver_destroy(solver);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    return report.converged && error < 1e-6 ? 0 : 1;
}
