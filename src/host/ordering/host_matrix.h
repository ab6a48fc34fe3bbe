/* A square matrix on the host, where matching and ordering run. */
#ifndef STRATA_ORDERING_HOST_MATRIX_H
#define STRATA_ORDERING_HOST_MATRIX_H

#include "matrix/matrix.h"

typedef struct {
    Csr csr;
    /* A NaN or an Inf counts as 1, and is the numeric phase's to report. */
    const double *magnitudes;
    int32_t base;
    bool is_mirrored; /* It was made from a lower triangle. */
} HostMatrix;

strata_status host_pattern_fetch(Arena *scratch, Csr csr, Csr *host);

strata_status host_matrix_fetch(Arena *scratch, const strata_matrix *matrix, HostMatrix *host);

/* The symmetric matrix that has the same lower triangle. */
strata_status host_matrix_mirror(Arena *scratch, HostMatrix lower, HostMatrix *whole);

/* Turns `count` lengths, which start at offsets[1], into offsets. */
static inline void accumulate_offsets(int32_t *offsets, int32_t count)
{
    for (int32_t k = 0; k < count; k++) {
        offsets[k + 1] += offsets[k];
    }
}

static inline void invert_permutation(const int32_t *permutation, int32_t count, int32_t *inverse)
{
    for (int32_t k = 0; k < count; k++) {
        inverse[permutation[k]] = k;
    }
}

/* target[k] = scales[order[k]] in the type, on the host or the device. A NULL order is the
 * identity, and a NULL target is skipped. */
strata_status scales_write(Arena *scratch, strata_type type, const double *scales,
                           const int32_t *order, int32_t count, void *target);

#endif
