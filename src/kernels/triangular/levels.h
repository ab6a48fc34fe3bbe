/* Level schedules, as in common/contract/triangular_ops.h. */
#ifndef STRATA_KERNELS_TRIANGULAR_LEVELS_H
#define STRATA_KERNELS_TRIANGULAR_LEVELS_H

#include "common/contract/triangular_ops.h"
#include "kernels/common/findings.h"
#include "kernels/common/launcher.h"

/* It starts with every bit set. */
typedef struct {
    int32_t highest_level;
    int32_t tickets;
} LevelSearch;

LAUNCHER launch_find_levels(cudaStream_t stream, Triangle triangle, int32_t *row_levels,
                            LevelSearch *search);
LAUNCHER launch_level_offsets(cudaStream_t stream, Schedule schedule, int32_t rows,
                              int32_t *offsets);

/* Finds the entries that keep a schedule from being read backwards. */
LAUNCHER launch_check_backwards(cudaStream_t stream, Triangle triangle, Schedule schedule,
                                Findings *violations);

#endif
