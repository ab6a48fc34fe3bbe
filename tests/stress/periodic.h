/* An unsymmetric 27-point problem whose values repeat every PERIOD cells. Its diagonal is strong,
 * so a boundary is not felt MARGIN cells away: a small grid has the results of any large one. */
#ifndef STRATA_TESTS_PERIODIC_H
#define STRATA_TESTS_PERIODIC_H

#include "common/scalar.h"

#include <strata/types.h>

/* Every edge is a multiple of the period. */
enum { PERIOD = 4, MARGIN = 16, SMALL_EDGE = 2 * MARGIN + PERIOD };

/* A problem's arrays, in its context's memory. */
typedef struct {
    int32_t edge;
    strata_type type;
    int32_t *offsets;
    int32_t *columns;
    void *values;
    void *b;
} Periodic;

/* Along one axis, the neighbours of the cells before `at`, each cell being its own. */
HOST_DEVICE int64_t neighbours_before(int32_t edge, int32_t at)
{
    return 3 * at - (at > 0) - (at == edge);
}

HOST_DEVICE int64_t neighbours_of(int32_t edge, int32_t at)
{
    return neighbours_before(edge, at + 1) - neighbours_before(edge, at);
}

HOST_DEVICE bool is_inside(int32_t edge, int32_t at)
{
    return at >= 0 && at < edge;
}

HOST_DEVICE void write_periodic_row(Periodic problem, int32_t row)
{
    const int32_t n = problem.edge;
    const int32_t x = row % n;
    const int32_t y = row / n % n;
    const int32_t z = row / n / n;
    const int32_t phase = x % PERIOD + PERIOD * (y % PERIOD + PERIOD * (z % PERIOD));
    const int64_t line = neighbours_before(n, n);
    int64_t entry = neighbours_before(n, z) * line * line +
                    neighbours_of(n, z) * (neighbours_before(n, y) * line +
                                           neighbours_of(n, y) * neighbours_before(n, x));
    problem.offsets[row] = (int32_t)entry;
    for (int32_t k = 0; k < 27; k++) {
        const int32_t dx = k % 3 - 1;
        const int32_t dy = k / 3 % 3 - 1;
        const int32_t dz = k / 9 - 1;
        if (is_inside(n, x + dx) && is_inside(n, y + dy) && is_inside(n, z + dz)) {
            const int32_t column = row + dx + n * (dy + n * dz);
            problem.columns[entry] = column;
            store(problem.type, problem.values, entry++,
                  make_number(column == row ? 160 + phase : -1 - (phase * 7 + k * k) % 5,
                              (phase + k) % 3 - 1));
        }
    }
    if (row == n * n * n - 1) {
        problem.offsets[row + 1] = (int32_t)entry;
    }
    store(problem.type, problem.b, row, make_number(1 + phase * 5 % 11, phase % 3));
}

/* Writes every row on the GPU, in the NULL stream. Returns a cudaError_t. */
STRATA_LINKAGE int launch_periodic_rows(Periodic problem);

#endif
