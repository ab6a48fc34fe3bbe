#include "core/timing.h"

#include "core/vector.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_SHORT_SAMPLES = 3, MAX_SAMPLES = 201 };
static const double sampling_ms = 50;
/* Runs below this get MIN_SHORT_SAMPLES, even past `sampling_ms`. */
static const double short_ms = 30;
/* A cold start costs a few hundred ms at most, so a first run this long is not repeated. */
static const double long_ms = 3000;

Run run_like(const Run *model, int variant)
{
    return (Run){.device = model->device,
                 .operation = model->operation,
                 .problem = model->problem,
                 .variant = variant,
                 .once = model->once,
                 .scope = {.device = model->device},
                 .operands = {.device = model->device},
                 .iterations = -1};
}

Space output_space(const Run *run)
{
    return (Space){run->device, run->problem->a.csr.rows * run->operation->width};
}

void run_release(Run *run)
{
    scope_unwind(&run->scope, 0);
    scope_unwind(&run->operands, 0);
}

bool run_count_memory_from_here(Run *run)
{
    strata_context_info info = {.size = sizeof info};
    TRY(strata_context_reset_peak(run->device->context));
    TRY(strata_context_get_info(run->device->context, &info));
    run->base_bytes = info.current_bytes;
    return true;
}

bool run_time_once(Run *run, Step step, double *ms)
{
    const Device *device = run->device;
    float elapsed = 0;
    TRY(cudaStreamSynchronize(device->stream));
    TRY(cudaEventRecord(device->start, device->stream));
    TRY(step(run));
    TRY(cudaEventRecord(device->stop, device->stream));
    TRY(cudaEventSynchronize(device->stop));
    TRY(cudaEventElapsedTime(&elapsed, device->start, device->stop));
    *ms = elapsed;
    return true;
}

static bool sample(Run *run, const Side *side, int prepared, double *ms)
{
    scope_unwind(&run->scope, prepared);
    if (side->renew != NULL) {
        TRY(side->renew(run));
    }
    return run_time_once(run, side->timed, ms);
}

static int compare_times(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Otherwise the check would pass on what the first run wrote, even if no later one did any work. */
static bool repeat_from_zeros(Run *run, const Side *side, int prepared)
{
    if (run->output == NULL || run->ms >= short_ms) {
        return true;
    }
    TRY(vector_clear(output_space(run), run->output));
    double ignored_ms = 0;
    return sample(run, side, prepared, &ignored_ms);
}

static bool take_median(Run *run, const Side *side)
{
    const int prepared = run->scope.count;
    TRY(sample(run, side, prepared, &run->ms));
    if (run->once || run->ms >= long_ms) {
        return true;
    }
    double samples[MAX_SAMPLES];
    int count = 0;
    for (double spent = 0; count < MAX_SAMPLES;) {
        TRY(sample(run, side, prepared, &samples[count]));
        spent += samples[count++];
        if (spent >= sampling_ms && (count >= MIN_SHORT_SAMPLES || spent >= short_ms * count)) {
            break;
        }
    }
    qsort(samples, (size_t)count, sizeof samples[0], compare_times);
    run->ms = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    return repeat_from_zeros(run, side, prepared);
}

static bool make_operands(Run *run)
{
    const strata_csr *a = &run->problem->a.csr;
    const int width = run->operation->width;
    if (width == 0) {
        return true;
    }
    if ((a->rows > a->cols ? a->rows : a->cols) * width > INT32_MAX) {
        return FAIL("a block of %d columns has more than 2^31 - 1 elements", width);
    }
    TRY(vector_cosines(&run->operands, a->cols * width, &run->input));
    return vector_zeros(&run->operands, a->rows * width, &run->output);
}

bool run_measure(Run *run, const Side *side)
{
    strata_context_info after = {.size = sizeof after};
    run->state = scope_host(&run->operands, side->state_bytes);
    TRY(make_operands(run));
    TRY(run_count_memory_from_here(run));
    if (side->prepare != NULL) {
        TRY(side->prepare(run));
    }
    TRY(take_median(run, side));
    TRY(strata_context_get_info(run->device->context, &after));
    run->strata_bytes = after.peak_bytes - run->base_bytes;
    if (side->finish != NULL) {
        TRY(side->finish(run));
    }
    return SUCCEEDS(cudaStreamSynchronize(run->device->stream));
}

bool fastest_variant(const Run *model, const Side *side, int *variant, double *best_ms)
{
    *best_ms = INFINITY;
    for (int candidate = 0; candidate < side->variants; candidate++) {
        Run run = run_like(model, candidate);
        if (run_measure(&run, side) && run.ms < *best_ms) {
            *best_ms = run.ms;
            *variant = candidate;
        }
        run_release(&run);
    }
    return isfinite(*best_ms);
}
