/* strata solve: A x = b. */
#include "precond_options.h"
#include "progress.h"
#include "report.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Invocation *invocation;
    strata_solver_options options;
    PrecondRequest request;

    strata_csr view;
    int64_t vector_bytes;
    void *b; /* On the device, so that the time is the solve's alone. */
    void *x;
    void *host_vector;
    strata_precond *precond;
    strata_solver *solver;

    strata_solve_report result;
    double setup_ms;
    double solve_ms;
} Solve;

static const char *method_name(int method)
{
    return strata_method_name((strata_method)method);
}

static Outcome read_options(Solve *solve)
{
    const Invocation *invocation = solve->invocation;
    strata_solver_options *options = &solve->options;
    int method = STRATA_METHOD_AUTO;
    STEP(option_choice(invocation, "method", method_name, &method));
    options->method = (strata_method)method;
    STEP(read_precond_request(invocation, &solve->request));
    STEP(option_number(invocation, "rtol", 0, &options->rtol));
    STEP(option_count(invocation, "max-iters", &options->max_iterations));
    STEP(option_count(invocation, "restart", &options->restart));
    options->without_graphs = option_text(invocation, "no-graphs") != NULL;

    if (option_text(invocation, "rtol") != NULL) {
        options->rtol = fmax(options->rtol, DBL_MIN); /* To the library, 0 means the default. */
    }
    options->monitor = progress_is_shown() ? progress_monitor : NULL;
    return check_out_option(invocation);
}

static Outcome allocate_vectors(Solve *solve)
{
    const Invocation *invocation = solve->invocation;
    const size_t value_bytes = invocation->type == STRATA_F64 ? sizeof(double) : sizeof(float);
    solve->vector_bytes = solve->view.rows * (int64_t)value_bytes;
    solve->host_vector = malloc((size_t)solve->vector_bytes + 1);
    if (solve->host_vector == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for a vector");
    }
    CALL(strata_buffer_create(invocation->context, solve->vector_bytes, &solve->b));
    return outcome_of(strata_buffer_create(invocation->context, solve->vector_bytes, &solve->x));
}

static Outcome load_rhs(const Solve *solve)
{
    const Invocation *invocation = solve->invocation;
    const char *path = option_text(invocation, "rhs");
    progress_phase("preparing the right side");
    if (path == NULL) {
        const GalleryName name = gallery_name(invocation->operands[0]);
        return outcome_of(strata_gallery_rhs(invocation->matrices[0],
                                             name.text[0] != '\0' ? name.text : NULL, STRATA_DEVICE,
                                             solve->b));
    }
    CALL(strata_vector_read(input_path(path), invocation->type, solve->view.rows,
                            solve->host_vector));
    return outcome_of(strata_buffer_copy(invocation->context, solve->vector_bytes, STRATA_HOST,
                                         solve->host_vector, STRATA_DEVICE, solve->b));
}

static Outcome load_system(Solve *solve)
{
    STEP(load_matrix(solve->invocation, 0, &solve->view));
    if (solve->view.rows != solve->view.cols) {
        return COMPLAIN(BAD_INPUT,
                        "%s is %" PRId64 " by %" PRId64 ", but solve needs a square matrix",
                        solve->invocation->operands[0], solve->view.rows, solve->view.cols);
    }
    STEP(allocate_vectors(solve));
    STEP(load_rhs(solve));
    return outcome_of(strata_context_synchronize(solve->invocation->context));
}

static strata_status set_up(Solve *solve)
{
    strata_matrix *matrix = solve->invocation->matrices[0];
    strata_status status = STRATA_OK;
    if (!solve->request.automatic) {
        status = strata_precond_create(matrix, solve->request.kind, &solve->request.options,
                                       &solve->precond);
    }
    if (status == STRATA_OK) {
        status = strata_solver_create(matrix, solve->precond, &solve->options, &solve->solver);
    }
    return status == STRATA_OK ? strata_context_synchronize(solve->invocation->context) : status;
}

static void report_hierarchy(Report *report, const strata_precond *precond)
{
    strata_multigrid_info info = {.size = sizeof info};
    if (strata_multigrid_get_info(precond, &info) == STRATA_OK) {
        report_count(report, "amg_levels", info.levels);
        report_counts(report, "amg_rows", info.rows, info.levels);
        report_counts(report, "amg_nnz", info.nnz, info.levels);
        report_number(report, "operator_complexity", info.operator_complexity);
    }
}

/* `refusal` is the reason if the preconditioner could not be made, so that nothing ran. */
static Outcome print_report(const Solve *solve, const char *refusal)
{
    const strata_solve_report *result = &solve->result;
    const bool ran = refusal == NULL;
    Report report = report_begin(solve->invocation);
    report_text(&report, "device", solve->invocation->device_name);
    report_count(&report, "rows", solve->view.rows);
    report_count(&report, "nnz", solve->view.nnz);
    report_text(&report, "method",
                strata_method_name(ran ? result->method : solve->options.method));
    const int64_t fill = ran ? result->fill : solve->request.options.fill;
    report_text(
        &report, "precond",
        precond_label(&solve->request, ran ? result->precond_kind : solve->request.kind, fill));
    report_count(&report, "fill", fill);
    report_number(&report, "shift",
                  ran ? result->relative_shift : solve->request.options.relative_shift);
    report_count(&report, "inserted_diagonals", result->inserted_diagonals);
    report_count(&report, "replaced_pivots", result->replaced_pivots);
    report_flag(&report, "converged", result->converged != 0);
    report_text(&report, "reason", ran ? strata_reason_name(result->reason) : refusal);
    report_count(&report, "iterations", result->iterations);
    if (ran) {
        report_number(&report, "relative_residual", result->relative_residual);
    } else {
        report_absent(&report, "relative_residual");
    }
    report_milliseconds(&report, "setup_ms", solve->setup_ms);
    report_milliseconds(&report, "solve_ms", solve->solve_ms);
    report_text(&report, "account", result->account);
    report_text(&report, "advice", result->converged ? NULL : result->advice);
    if (ran && result->precond_kind == STRATA_PRECOND_AMG) {
        report_hierarchy(&report, result->precond);
    }
    return report_end(&report);
}

static Outcome write_solution(const Solve *solve, const char *path)
{
    const Invocation *invocation = solve->invocation;
    progress_phase("writing the solution");
    CALL(strata_buffer_copy(invocation->context, solve->vector_bytes, STRATA_DEVICE, solve->x,
                            STRATA_HOST, solve->host_vector));
    return outcome_of(strata_vector_write(output_path(path), invocation->type, solve->view.rows,
                                          solve->host_vector));
}

/* The file comes last, so that nothing can fail once it has been replaced. */
static Outcome conclude(const Solve *solve)
{
    const char *out = option_text(solve->invocation, "out");
    STEP(print_report(solve, NULL));
    if (!solve->result.converged) {
        return COMPLAIN(NOT_SOLVED, "not converged after %" PRId64 " iterations (%s)%s: %s",
                        solve->result.iterations, strata_reason_name(solve->result.reason),
                        out != NULL ? ", so --out was not written" : "", solve->result.advice);
    }
    return out != NULL ? write_solution(solve, out) : SUCCEEDED;
}

static Outcome solve_system(Solve *solve)
{
    STEP(read_options(solve));
    STEP(load_system(solve));

    progress_phase("setting up");
    const double start = milliseconds();
    const strata_status status = set_up(solve);
    solve->setup_ms = milliseconds() - start;
    if (status == STRATA_ERROR_PIVOT || status == STRATA_ERROR_MISSING_DIAGONAL) {
        STEP(print_report(solve, status == STRATA_ERROR_PIVOT ? "bad_pivot" : "missing_diagonal"));
    }
    CALL(status);

    progress_phase("solving");
    CALL(strata_solver_solve(solve->solver, STRATA_DEVICE, solve->b, solve->x, &solve->result));
    solve->solve_ms = milliseconds() - start - solve->setup_ms;
    return conclude(solve);
}

static Outcome run_solve(Invocation *invocation)
{
    Solve solve = {.invocation = invocation,
                   .options.size = sizeof solve.options,
                   .result.size = sizeof solve.result};
    const Outcome outcome = solve_system(&solve);
    strata_solver_destroy(solve.solver);
    strata_precond_destroy(solve.precond);
    strata_buffer_destroy(invocation->context, solve.b);
    strata_buffer_destroy(invocation->context, solve.x);
    free(solve.host_vector);
    return outcome;
}

static const Option solve_options[] = {
    {"rhs", "FILE", "b. Default: the gallery's own, or A v with v[i] = cos(i)."},
    {"out", "FILE", "Write x here, if the solve converges."},
    {"method", "METHOD", "auto (the default), cg, minres, bicgstab, gmres or fgmres."},
    {"rtol", "R", "Stop at |b - A x| <= R |b|. Default: 1e-8, or 1e-5 in f32."},
    {"max-iters", "N", "Give up after N iterations. Default: 10000 + 20 sqrt(rows)."},
    {"restart", "N", "The size of GMRES's basis. Default: 30."},
    {"no-graphs", NULL, "Launch each kernel, and replay no CUDA graph."},
    {NULL, NULL, NULL},
};

const Command solve_command = {
    .name = "solve",
    .operands = "MATRIX",
    .operand_count = 1,
    .summary = "Solve A x = b.",
    .options = solve_options,
    .more_options = precond_options,
    .run = run_solve,
};
