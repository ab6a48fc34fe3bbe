/* The largest eigenvalue of W A, estimated by a few Lanczos steps in the form of CG. Where a row's
 * entries have both signs, as in elasticity, Gershgorin's bound is two or three times too high, and
 * the smoother would be overdamped. */
#ifndef STRATA_MULTIGRID_SPECTRUM_H
#define STRATA_MULTIGRID_SPECTRUM_H

#include "multigrid/level.h"

typedef struct Spectrum Spectrum;

/* For a symmetric level with block weights. */
strata_status spectrum_create(Arena *arena, GridLevel *level, Spectrum **spectrum);

/* Gives the device address of find_weight_scale's factor. Only enqueues. */
strata_status spectrum_estimate(Spectrum *spectrum, const GridLevel *level, const double **scale);

#endif
