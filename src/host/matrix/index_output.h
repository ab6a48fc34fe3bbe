/* Bringing 32-bit indices from 0 to the caller, in the form that was asked for. */
#ifndef STRATA_MATRIX_INDEX_OUTPUT_H
#define STRATA_MATRIX_INDEX_OUTPUT_H

#include "core/arrays.h"

/* The caller's array, which is skipped if `data` is NULL. */
typedef struct {
    const char *name;
    void *data;
    int64_t count;
    strata_index width;
    int32_t base;
    strata_memory memory;
} IndexOutput;

strata_status check_index_output(strata_context *context, IndexOutput output);
Extent index_extent(IndexOutput output);

/* Device memory in which to build the indices, to be checked with arena_status: the caller's array
 * if that will do, and NULL if it is skipped. */
int32_t *stage_indices(Arena *scratch, IndexOutput output);

strata_status deliver_indices(Arena *scratch, const int32_t *indices, IndexOutput output);

#endif
