/* What the shortest calls take from C, as the baseline of bench/python_calls.py's. */
#include "whole/program.h"

#include <math.h>
#include <stdlib.h>

enum { EDGE = 4, ROWS = EDGE * EDGE * EDGE, CALLS = 200, SAMPLES = 10 };

typedef struct {
    strata_context *context;
    strata_matrix *matrix;
    strata_solver *solver;
    void *b;
    void *x;
} System;

static void solve(const System *system)
{
    strata_solve_report report = {.size = sizeof report};
    check(strata_solver_solve(system->solver, STRATA_DEVICE, system->b, system->x, &report));
    require(report.converged, "the solve did not converge");
}

static void multiply(const System *system)
{
    check(strata_matrix_apply(system->matrix, STRATA_PLAIN, 1, system->b, 0, system->x));
}

static void measure(const char *name, void (*call)(const System *), const System *system)
{
    double least_ms = INFINITY;
    for (int sample = 0; sample < SAMPLES; sample++) {
        check(strata_context_synchronize(system->context));
        const double start = now_ms();
        for (int k = 0; k < CALLS; k++) {
            call(system);
        }
        least_ms = fmin(least_ms, (now_ms() - start) / CALLS);
    }
    JsonObject object = {.stream = stdout};
    json_text(&object, "call", name);
    json_text(&object, "caller", "C");
    json_number(&object, "us", 1000 * least_ms, FIGURE_DIGITS);
    json_end(&object);
}

int main(void)
{
    System system = {.context = open_context(STRATA_BACKEND_GPU)};
    check(strata_gallery_create(system.context, "poisson3d", EDGE, STRATA_F64, &system.matrix));
    check(strata_buffer_create(system.context, ROWS * (int64_t)sizeof(double), &system.b));
    check(strata_buffer_create(system.context, ROWS * (int64_t)sizeof(double), &system.x));
    check(strata_gallery_rhs(system.matrix, "poisson3d", STRATA_DEVICE, system.b));
    check(strata_solver_create_from_settings(system.matrix, NULL, NULL, "method=cg precond=jacobi",
                                             &system.solver));
    measure("solve", solve, &system);
    measure("product", multiply, &system);
    strata_solver_destroy(system.solver);
    strata_buffer_destroy(system.context, system.b);
    strata_buffer_destroy(system.context, system.x);
    strata_matrix_destroy(system.matrix);
    strata_context_destroy(system.context);
    return EXIT_SUCCESS;
}
