/* A sweep with a narrow band, which is a linear recurrence, by the partition method (Sameh and
 * Brent 1977; Wang 1981). The rows are cut into parts. A part's carry c is what earlier results add
 * to its first rows, and the next part's is linear in it:
 *
 *     c(p + 1) = y(p) + G(p) c(p).
 *
 * All parts find their y at once, a scan finds the carries, and all parts then solve at once. A
 * large G would cost accuracy, and a NaN would reach rows that do not depend on it. So the scan
 * declines both, and leaves the sweep to the plan's own kind. */
#ifndef STRATA_KERNELS_SWEEP_BAND_SCAN_H
#define STRATA_KERNELS_SWEEP_BAND_SCAN_H

#include "kernels/sweep/sweep.h"

enum { MAX_BAND_WIDTH = WARP };

/* Rows are counted by turn, and padded with empty ones to whole parts. */
typedef struct BandScan {
    int32_t width; /* The farthest that an entry is from the diagonal. */
    int32_t part_rows;
    int32_t parts;
    void *band;      /* For each column, the `width` entries below its diagonal, scaled as rows. */
    void *transfers; /* G, by part, then column, then row. */
    void *carries;   /* By right side, then part: y, and after the scan c. */
} BandScan;

LAUNCHER launch_load_band(cudaStream_t stream, const SweepPlan *plan);

/* *is_accepted is not 0 before, and is made 0 if the scan declines. */
LAUNCHER launch_scan_band(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors,
                          int32_t *is_accepted);

#endif
