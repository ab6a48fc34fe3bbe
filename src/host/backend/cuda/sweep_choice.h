/* The shape of a sweep's plan, chosen from the triangle's structure. */
#ifndef STRATA_BACKEND_CUDA_SWEEP_CHOICE_H
#define STRATA_BACKEND_CUDA_SWEEP_CHOICE_H

#include "kernels/sweep/sweep.h"

/* Sets the record size, the kind, and the tiles or the grid. `slices` is how many the records would
 * fill.
 */
strata_status choose_sweep(Arena *scratch, SweepPlan *plan, Schedule schedule, double *slices);

/* For tiles whose runs fill this many slices, and whose rows this many records, on average. */
int32_t choose_step_slices(double run_slices, double row_records);

#endif
