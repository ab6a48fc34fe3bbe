/* Runs one side's steps, and times it by the rules that both sides share. */
#ifndef BENCH_CORE_TIMING_H
#define BENCH_CORE_TIMING_H

#include "core/operation.h"
#include "core/vector.h"

/* A run that has not started, with the same device, operation, problem and `once` as `model`. */
Run run_like(const Run *model, int variant);

Space output_space(const Run *run);

/* What the context holds now is left out of `strata_bytes`. */
bool run_count_memory_from_here(Run *run);

bool run_time_once(Run *run, Step step, double *ms);

/* Release the run even if this fails. */
bool run_measure(Run *run, const Side *side);
void run_release(Run *run);

/* Times each variant of a side, for a choice that can be made on a part of the work. */
bool fastest_variant(const Run *model, const Side *side, int *variant, double *best_ms);

#endif
