/* strata-crossover: from what size the GPU is worth using. It times a whole job with no options,
 * from host arrays to a solution on the host, on each back end, and prints one JSON object a line.
 */
#include "program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 5 };

/* Each list of edges ends with a 0. */
static const struct {
    const char *name;
    int64_t edges[7];
} problems[] = {
    {"grid2d", {8, 16, 24, 32, 64, 256}},
    {"poisson3d", {4, 8, 10, 12, 16, 32}},
};

typedef struct {
    strata_csr csr;
    double *b;
    double *x;
} System;

typedef struct {
    double first_ms; /* Making the matrix and the solver, and a solve. */
    double again_ms; /* Another solve. */
} Times;

static void solve(strata_solver *solver, const System *system)
{
    strata_solve_report report = {.size = sizeof report};
    check(strata_solver_solve(solver, STRATA_HOST, system->b, system->x, &report));
    require(report.converged, report.account);
}

static Times time_job(strata_context *context, const System *system)
{
    strata_matrix *a = NULL;
    strata_solver *solver = NULL;
    const double start = now_ms();
    check(strata_matrix_create(context, &system->csr, &a));
    check(strata_solver_create(a, NULL, NULL, &solver));
    solve(solver, system);
    const double solved = now_ms();
    solve(solver, system);
    const Times times = {solved - start, now_ms() - solved};
    strata_solver_destroy(solver);
    strata_matrix_destroy(a);
    return times;
}

static Times least_times(strata_context *context, const System *system)
{
    Times least = {INFINITY, INFINITY};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const Times times = time_job(context, system);
        least = (Times){fmin(least.first_ms, times.first_ms), fmin(least.again_ms, times.again_ms)};
    }
    return least;
}

/* The CPU context's arrays are host arrays. */
static void compare(strata_context *cpu, strata_context *gpu, const char *name, int64_t edge)
{
    strata_matrix *matrix = NULL;
    System system = {.csr.size = sizeof system.csr};
    check(strata_gallery_create(cpu, name, edge, STRATA_F64, &matrix));
    check(strata_matrix_view(matrix, &system.csr));
    system.csr.memory = STRATA_HOST;
    system.b = calloc((size_t)system.csr.rows, sizeof(double));
    system.x = calloc((size_t)system.csr.rows, sizeof(double));
    require(system.b != NULL && system.x != NULL, "out of host memory");
    check(strata_gallery_rhs(matrix, name, STRATA_HOST, system.b));

    const Times on_cpu = least_times(cpu, &system);
    const Times on_gpu = least_times(gpu, &system);
    JsonObject object = {.stream = stdout};
    json_text(&object, "matrix", name);
    json_count(&object, "rows", system.csr.rows);
    json_count(&object, "nnz", system.csr.nnz);
    json_number(&object, "cpu_ms", on_cpu.first_ms, FIGURE_DIGITS);
    json_number(&object, "gpu_ms", on_gpu.first_ms, FIGURE_DIGITS);
    json_number(&object, "cpu_again_ms", on_cpu.again_ms, FIGURE_DIGITS);
    json_number(&object, "gpu_again_ms", on_gpu.again_ms, FIGURE_DIGITS);
    json_end(&object);
    free(system.b);
    free(system.x);
    strata_matrix_destroy(matrix);
}

int main(void)
{
    strata_context *cpu = open_context(STRATA_BACKEND_CPU);
    const double start = now_ms();
    strata_context *gpu = open_context(STRATA_BACKEND_GPU);
    JsonObject object = {.stream = stdout};
    json_number(&object, "cuda_start_ms", now_ms() - start, FIGURE_DIGITS);
    json_end(&object);
    for (size_t p = 0; p < sizeof problems / sizeof *problems; p++) {
        for (const int64_t *edge = problems[p].edges; *edge != 0; edge++) {
            compare(cpu, gpu, problems[p].name, *edge);
        }
    }
    strata_context_destroy(gpu);
    strata_context_destroy(cpu);
    return EXIT_SUCCESS;
}
