/* strata-time-loop [SIZE]: what a time-stepping code pays. One solver follows one matrix through
 * the steps of `bubble`, with each of several settings, and each gets a line of JSON. */
#include "applications/applications.h"
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

/* The warm-up is long enough to fill a history of guesses. */
enum { STEPS = 20, WARM_UP_STEPS = 10 };

static const char problem_name[] = "bubble";

static const char *const all_settings[] = {
    "",
    "method=cg precond=amg",
    "method=cg precond=ic",
    "method=cg precond=jacobi",
    "use_guess=true",
    "guess_history=8",
};

/* The steps share one pattern. All but `zeros` is on the device. */
typedef struct {
    strata_context *context;
    strata_matrix *matrix;
    int64_t rows;
    void *values[STEPS];
    void *b[STEPS];
    void *x;
    double *zeros;
} Loop;

typedef struct {
    double ms;
    int64_t iterations;
    bool converged;
} Totals;

static void copy_in(const Loop *loop, const double *host, int64_t count, void *buffer)
{
    check(strata_buffer_copy(loop->context, count * (int64_t)sizeof(double), STRATA_HOST, host,
                             STRATA_DEVICE, buffer));
}

static void *upload(const Loop *loop, const double *host, int64_t count)
{
    void *buffer = NULL;
    check(strata_buffer_create(loop->context, count * (int64_t)sizeof(double), &buffer));
    copy_in(loop, host, count, buffer);
    return buffer;
}

static void create_system(Loop *loop, const Application *first)
{
    const strata_csr csr = {.size = sizeof csr,
                            .rows = first->rows,
                            .cols = first->rows,
                            .nnz = first->offsets[first->rows],
                            .row_offsets = first->offsets,
                            .col_indices = first->columns,
                            .values = first->values,
                            .type = STRATA_F64,
                            .index = STRATA_I32,
                            .memory = STRATA_HOST};
    check(strata_matrix_create(loop->context, &csr, &loop->matrix));
    loop->rows = first->rows;
    loop->zeros = calloc((size_t)loop->rows, sizeof(double));
    require(loop->zeros != NULL, "out of host memory");
    loop->x = upload(loop, loop->zeros, loop->rows);
}

static void load_steps(Loop *loop, int64_t size)
{
    for (int32_t step = 0; step < STEPS; step++) {
        Application host;
        require(application_create(problem_name, size, step, &host), "the size is too large");
        if (step == 0) {
            create_system(loop, &host);
        }
        loop->values[step] = upload(loop, host.values, host.offsets[host.rows]);
        loop->b[step] = upload(loop, host.b, host.rows);
        application_free(&host);
    }
}

static void release_steps(const Loop *loop)
{
    for (int step = 0; step < STEPS; step++) {
        strata_buffer_destroy(loop->context, loop->values[step]);
        strata_buffer_destroy(loop->context, loop->b[step]);
    }
    strata_buffer_destroy(loop->context, loop->x);
    strata_matrix_destroy(loop->matrix);
    free(loop->zeros);
}

/* x starts as zeros, and then holds the solution of the step before. */
static Totals run_steps(const Loop *loop, const char *settings, int steps)
{
    copy_in(loop, loop->zeros, loop->rows, loop->x);
    check(strata_matrix_update(loop->matrix, STRATA_DEVICE, loop->values[0]));
    check(strata_context_synchronize(loop->context));

    Totals totals = {.converged = true};
    strata_solver *solver = NULL;
    const double start = now_ms();
    check(strata_solver_create_from_settings(loop->matrix, NULL, NULL, settings, &solver));
    for (int step = 0; step < steps; step++) {
        strata_solve_report report = {.size = sizeof report};
        if (step > 0) {
            check(strata_matrix_update(loop->matrix, STRATA_DEVICE, loop->values[step]));
        }
        check(strata_solver_solve(solver, STRATA_DEVICE, loop->b[step], loop->x, &report));
        totals.iterations += report.iterations;
        totals.converged = totals.converged && report.converged;
    }
    totals.ms = now_ms() - start;
    strata_solver_destroy(solver);
    return totals;
}

static void measure(const Loop *loop, const char *settings, const char *device)
{
    run_steps(loop, settings, WARM_UP_STEPS);
    const Totals totals = run_steps(loop, settings, STEPS);
    JsonObject object = {.stream = stdout};
    json_text(&object, "settings", settings);
    json_text(&object, "matrix", problem_name);
    json_text(&object, "device", device);
    json_count(&object, "rows", loop->rows);
    json_count(&object, "steps", STEPS);
    json_number(&object, "total_ms", totals.ms, FIGURE_DIGITS);
    json_count(&object, "iterations", totals.iterations);
    json_flag(&object, "converged", totals.converged);
    json_end(&object);
    fflush(stdout);
}

/* 0 stands for the benchmark's size. */
static int64_t parse_size(int argc, char **argv)
{
    if (argc == 1) {
        return 0;
    }
    char *end = NULL;
    const int64_t size = strtoll(argv[1], &end, 10);
    require(argc == 2 && *end == '\0' && size >= 2,
            "the only argument is the box's edge in cells, from 2 up");
    return size;
}

int main(int argc, char **argv)
{
    const int64_t size = parse_size(argc, argv);
    Loop loop = {.context = open_context(STRATA_BACKEND_GPU)};
    strata_context_info info = {.size = sizeof info};
    check(strata_context_get_info(loop.context, &info));
    load_steps(&loop, size);
    for (size_t k = 0; k < sizeof all_settings / sizeof *all_settings; k++) {
        measure(&loop, all_settings[k], info.device_name);
    }
    release_steps(&loop);
    strata_context_destroy(loop.context);
    return EXIT_SUCCESS;
}
