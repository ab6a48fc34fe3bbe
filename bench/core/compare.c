#include "core/compare.h"

#include "core/timing.h"
#include "core/vector.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const double f64_tolerance = 1e-10;
static const double f32_tolerance = 5e-4;
/* Not a power of two, so scaling by it rounds every value. Exact in f32. */
static const double perturbing_scale = 1.171875;
/* One perturbation only samples how far rounding can move a result. */
static const double sensitivity_margin = 100;

void row_judge(Row *row, Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->note, sizeof row->note, format, arguments);
    va_end(arguments);
    row->verdict = verdict;
}

bool check_outputs(const Run *strata, const Run *peer, Row *row)
{
    if (peer == NULL) {
        return true;
    }
    double peer_norm = NAN;
    TRY(vector_norm(output_space(peer), peer->output, &peer_norm));
    TRY(vector_difference(output_space(peer), 1, strata->output, peer->output, &row->error));
    if (!isfinite(peer_norm)) {
        row_judge(row, LEFT_OUT, "the peer's result is not finite");
    } else if (!(row->error <= (is_double(peer->device) ? f64_tolerance : f32_tolerance))) {
        row_judge(row, WRONG, "the result differs from the peer's");
    }
    return true;
}

/* How far the peer's own result moves when the matrix is rounded differently. */
static bool measure_sensitivity(const Run *peer, double *sensitivity)
{
    const Problem *problem = peer->problem;
    Problem scaled = *problem;
    Run run = run_like(peer, peer->variant);
    run.problem = &scaled;
    run.once = true;
    const bool measured =
        operand_scaled(&run.operands, &problem->a, perturbing_scale, &scaled.a) &&
        operand_scaled(&run.operands, &problem->lower, perturbing_scale, &scaled.lower) &&
        run_measure(&run, run.operation->peer) &&
        vector_difference(output_space(peer), perturbing_scale, run.output, peer->output,
                          sensitivity);
    run_release(&run);
    return measured;
}

/* The gallery's matrices and the shapes have stable factors, and no bad pivot. */
static bool is_well_behaved(const Problem *problem)
{
    return problem->source.path == NULL && !problem->source.is_application;
}

bool check_inverse_outputs(const Run *strata, const Run *peer, Row *row)
{
    TRY(check_outputs(strata, peer, row));
    if (peer == NULL || row->verdict != WRONG || is_well_behaved(peer->problem)) {
        return true;
    }
    double sensitivity = NAN;
    TRY(measure_sensitivity(peer, &sensitivity));
    /* Where rounding can swamp the result, even an overflow is not wrong. */
    if (!(sensitivity_margin * sensitivity < 1) || row->error <= sensitivity_margin * sensitivity) {
        row_judge(row, LEFT_OUT, "unstable: rounding moves the peer's own result by %.1e",
                  sensitivity);
    }
    return true;
}

static void check(const Run *strata, const Run *peer, Row *row)
{
    if (!strata->operation->check(strata, peer, row)) {
        row_judge(row, WRONG, "the check failed: %s", latest_failure()->cause);
    }
}

static PeerRecord run_peer(Run *peer)
{
    if (!run_measure(peer, peer->operation->peer)) {
        return (PeerRecord){.outcome = FAILED, .failure = *latest_failure()};
    }
    return (PeerRecord){.outcome = MEASURED,
                        .ms = peer->ms,
                        .bytes = peer->scope.device_bytes + peer->pool_bytes,
                        .iterations = peer->iterations,
                        .settings = peer->settings};
}

static bool measure_peer(Run *peer, PeerRecord *figures)
{
    const Side *side = peer->operation->peer;
    PeerRecord *kept = side->record == NULL ? NULL : side->record(peer);
    *figures = kept != NULL && kept->outcome != NOT_RUN ? *kept : run_peer(peer);
    if (kept != NULL) {
        *kept = *figures;
    }
    return figures->outcome == MEASURED || FAIL("%s", figures->failure.cause);
}

/* Each variant is released before the next starts, since one can fill the GPU. So the fastest so
 * far is checked at once. */
static void time_peer_variants(const Run *strata, bool once, Row *row)
{
    const Side *side = strata->operation->peer;
    const Row without_peer = *row;
    for (int variant = 0; variant == 0 || (variant < side->variants && row->verdict != WRONG);
         variant++) {
        Run peer = run_like(strata, variant);
        peer.rival = strata;
        peer.once = once;
        PeerRecord figures = {0};
        if (measure_peer(&peer, &figures) && (isnan(row->peer_ms) || figures.ms < row->peer_ms)) {
            *row = without_peer;
            row->peer_ms = figures.ms;
            row->peer_bytes = figures.bytes;
            row->peer_iterations = figures.iterations;
            row->peer_settings = figures.settings;
            check(strata, &peer, row);
        }
        run_release(&peer);
    }
    if (isnan(row->peer_ms)) {
        row_judge(row, LEFT_OUT, "the peer failed: %s", latest_failure()->cause);
        check(strata, NULL, row);
    }
    if (row->verdict == LEFT_OUT) {
        row->peer_ms = NAN;
    }
}

/* Its failure does not touch the row's verdict. */
static void time_extra_variant(const Run *strata, bool once, Row *row)
{
    const ExtraVariant *extra = strata->operation->extra;
    if (extra == NULL) {
        return;
    }
    Run peer = run_like(strata, extra->variant);
    peer.rival = strata;
    peer.once = once;
    row->extra_key = extra->key;
    if (run_measure(&peer, strata->operation->peer)) {
        row->extra_ms = peer.ms;
    } else {
        fprintf(stderr, "strata-bench: %s on %s has no %s: %s\n", row->operation, row->matrix,
                extra->key, latest_failure()->cause);
    }
    run_release(&peer);
}

static const char *matrix_name(const Operation *operation, const Source *source)
{
    const bool with_size = source->is_application || source->is_shape || operation->names_size;
    return with_size && source->sized_name != NULL ? source->sized_name : source->name;
}

Row row_start(const Operation *operation, const Problem *problem)
{
    Row row = {.operation = operation->name,
               .matrix = matrix_name(operation, &problem->source),
               .rows = problem->a.csr.rows,
               .matrix_bytes = problem_matrix_bytes(problem),
               .setup_ms = NAN,
               .update_ms = NAN,
               .solve_ms = NAN,
               .strata_ms = NAN,
               .peer_ms = NAN,
               .error = NAN,
               .peer_error = NAN,
               .extra_ms = NAN,
               .strata_bytes = -1,
               .peer_bytes = -1,
               .iterations = -1,
               .peer_iterations = -1,
               .shows_iteration_time = operation->shows_iteration_time};
    const char *lack = problem_lacks(problem, operation->needs);
    if (lack != NULL) {
        row_judge(&row, LEFT_OUT, "%s", lack);
    }
    return row;
}

void row_judge_failure(Row *row, const Problem *problem)
{
    /* Any problem may pass the limit on fill. */
    const Failure *failure = latest_failure();
    const bool breakdown = failure->status == STRATA_ERROR_PIVOT && !is_well_behaved(problem);
    row_judge(row, breakdown || failure->status == STRATA_ERROR_OVERFLOW ? LEFT_OUT : WRONG, "%s",
              failure->cause);
}

const char *peer_absence(const Device *device, const Operation *operation)
{
    return operation->optional_peer == NULL ? NULL : operation->optional_peer->absence(device);
}

Row compare_sides(const Device *device, const Operation *operation, const Problem *problem,
                  bool once, bool with_peer)
{
    Row row = row_start(operation, problem);
    if (row.verdict != COUNTED) {
        return row;
    }
    const Run model = {.device = device, .operation = operation, .problem = problem, .once = once};
    Run strata = run_like(&model, 0);
    if (run_measure(&strata, operation->strata)) {
        row.strata_ms = strata.ms;
        row.strata_bytes = strata.strata_bytes;
        row.iterations = strata.iterations;
        if (with_peer && peer_absence(device, operation) == NULL) {
            time_peer_variants(&strata, once, &row);
            time_extra_variant(&strata, once, &row);
        } else {
            check(&strata, NULL, &row);
        }
    } else {
        row_judge_failure(&row, problem);
    }
    run_release(&strata);
    return row;
}
