/* The block shapes: a gallery matrix with each value times a block that has 1 on its diagonal and
 * 0.05 elsewhere. */
#ifndef BENCH_CORE_BLOCK_SHAPES_H
#define BENCH_CORE_BLOCK_SHAPES_H

#include "core/problem.h"

/* Up to a NULL name. */
extern const Source block_shapes[];

bool block_shape_create(const Device *device, const Source *source, strata_matrix **matrix);

#endif
