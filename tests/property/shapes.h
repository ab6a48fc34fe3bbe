/* Random matrices, in the inner form. Each adds its shape to the case's text. */
#ifndef STRATA_TESTS_PROPERTY_SHAPES_H
#define STRATA_TESTS_PROPERTY_SHAPES_H

#include "property/cases.h"
#include "support/entries.h"

/* Most rows have up to `usual` entries, and a few up to `longest`. Some stretches are empty, and
 * there are no more than `entries`. Columns are scattered, near the diagonal, on a stencil's
 * diagonals, or multiples of a power of two. */
typedef struct {
    int32_t rows;
    int32_t cols;
    int32_t usual;
    int32_t longest;
    int32_t entries;
} Shape;

/* With exact values. */
HostCsr draw_matrix(Shape shape);

/* Of these dimensions, with rows of any lengths. */
HostCsr draw_rows(int32_t rows, int32_t cols);

/* Of any dimensions, 0 among them. */
HostCsr draw_any_matrix(void);

/* Appends `count` ascending columns from [first, first + width), with zero values. */
void append_spread(HostCsr *csr, int32_t count, int32_t first, int32_t width);

HostCsr with_exact_values(HostCsr pattern);

#endif
