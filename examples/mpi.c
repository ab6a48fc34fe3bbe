/* Poisson's equation across MPI ranks, by CG with block Jacobi. Each rank has a strip of the grid,
 * and A x = own x + coupling ghosts. Strata calls back for that product and for global sums. */
#include "check.h"

#include <math.h>
#include <mpi.h>

enum { WIDTH = 64, LINES = 32, ROWS = WIDTH * LINES, GHOSTS = 2 * WIDTH };

typedef struct {
    strata_context *context;
    strata_matrix *own;
    strata_matrix *coupling;
    void *ghosts; /* On the device: the line below the strip, then the line above. */
    int below;    /* The neighbours' ranks. */
    int above;
} Strip;

/* With a GPU-aware MPI, synchronize the context and send the device's lines as they are. */
static int32_t apply(void *user, const void *x, void *y)
{
    const Strip *strip = user;
    const double *last_line = (const double *)x + ROWS - WIDTH;
    double first[WIDTH];
    double last[WIDTH];
    double ghosts[GHOSTS] = {0};
    check(strata_buffer_copy(strip->context, sizeof first, STRATA_DEVICE, x, STRATA_HOST, first));
    check(strata_buffer_copy(strip->context, sizeof last, STRATA_DEVICE, last_line, STRATA_HOST,
                             last));
    check(strata_matrix_apply(strip->own, STRATA_PLAIN, 1, x, 0, y)); /* Overlaps the exchange. */
    MPI_Sendrecv(last, WIDTH, MPI_DOUBLE, strip->above, 0, ghosts, WIDTH, MPI_DOUBLE, strip->below,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(first, WIDTH, MPI_DOUBLE, strip->below, 1, ghosts + WIDTH, WIDTH, MPI_DOUBLE,
                 strip->above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(strata_buffer_copy(strip->context, sizeof ghosts, STRATA_HOST, ghosts, STRATA_DEVICE,
                             strip->ghosts));
    check(strata_matrix_apply(strip->coupling, STRATA_PLAIN, 1, strip->ghosts, 1, y));
    return 0;
}

static int32_t sum(void *user, double *values, int64_t count)
{
    (void)user;
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* The five-point stencil's entries inside the strip, or those that reach the ghosts. */
static strata_matrix *stencil(strata_context *context, int inside)
{
    static int32_t rows[5 * ROWS];
    static int32_t columns[5 * ROWS];
    static double values[5 * ROWS];
    strata_coo coo = {.size = sizeof coo, .rows = ROWS, .cols = inside ? ROWS : GHOSTS};
    coo.row_indices = rows;
    coo.col_indices = columns;
    coo.values = values;
    for (int32_t row = 0; row < ROWS; row++) {
        for (int k = 0; k < 5; k++) {
            const int32_t column = row + (int32_t[]){0, -1, 1, -WIDTH, WIDTH}[k];
            const int is_off_grid = (k == 1 && row % WIDTH == 0) || (k == 2 && column % WIDTH == 0);
            if (!is_off_grid && inside == (column >= 0 && column < ROWS)) {
                rows[coo.nnz] = row;
                columns[coo.nnz] = inside ? column : row % WIDTH + (k == 4) * WIDTH;
                values[coo.nnz++] = k == 0 ? 4 : -1;
            }
        }
    }
    strata_matrix *matrix = NULL;
    check(strata_matrix_assemble(context, &coo, &matrix));
    return matrix;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Strip strip = {.below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   .above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    const int64_t gpus = strata_device_count();
    const strata_context_options place = {
        .size = sizeof place, .use_device = gpus > 0, .device = gpus > 0 ? rank % gpus : 0};
    check(strata_context_create(&place, &strip.context));
    check(strata_buffer_create(strip.context, GHOSTS * sizeof(double), &strip.ghosts));
    strip.own = stencil(strip.context, 1);
    strip.coupling = stencil(strip.context, 0);

    /* With this b, x is 1 everywhere: each point gets 1 for each side that it has on the edge. */
    static double b[ROWS];
    static double x[ROWS];
    for (int row = 0; row < ROWS; row++) {
        b[row] = (row % WIDTH == 0) + (row % WIDTH == WIDTH - 1) + (rank == 0 && row < WIDTH) +
                 (rank == ranks - 1 && row >= ROWS - WIDTH);
    }

    const strata_operator a = {
        .size = sizeof a, .rows = ROWS, .apply = apply, .sum = sum, .user = &strip};
    const strata_solver_options options = {.size = sizeof options, .method = STRATA_METHOD_CG};
    strata_solve_report report = {.size = sizeof report};
    strata_precond *m = NULL;
    strata_solver *solver = NULL;
    check(strata_precond_create(strip.own, STRATA_PRECOND_IC, NULL, &m));
    check(strata_solver_create_matrix_free(strip.context, STRATA_F64, &a, m, &options, &solver));
    check(strata_solver_solve(solver, STRATA_HOST, b, x, &report));

    double error = 0;
    for (int row = 0; row < ROWS; row++) {
        error = fmax(error, fabs(x[row] - 1));
    }
    printf("rank %d of %d: %s in %d iterations, largest error %.1e\n", rank, ranks,
           strata_reason_name(report.reason), (int)report.iterations, error);

    strata_solver_destroy(solver);
    strata_precond_destroy(m);
    strata_matrix_destroy(strip.own);
    strata_matrix_destroy(strip.coupling);
    strata_buffer_destroy(strip.context, strip.ghosts);
    strata_context_destroy(strip.context);
    MPI_Finalize();
    return report.converged && error < 1e-5 ? 0 : 1;
}
