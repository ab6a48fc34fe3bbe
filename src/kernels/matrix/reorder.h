/* The steps, between sorts and scans, that build one pattern from the entries of others. */
#ifndef STRATA_KERNELS_MATRIX_REORDER_H
#define STRATA_KERNELS_MATRIX_REORDER_H

#include "common/contract/pattern_ops.h"
#include "kernels/common/launcher.h"

/* Triplets as keys: the row above the column's bits. */
typedef struct {
    int32_t count;
    int column_bits;
    uint64_t *keys;
} TripletKeys;

LAUNCHER launch_make_keys(cudaStream_t stream, const int32_t *rows, const int32_t *columns,
                          TripletKeys triplets);

/* For sorted keys: a flag where a new key begins. Scanned, they number the entries. */
LAUNCHER launch_flag_new_keys(cudaStream_t stream, TripletKeys triplets, int32_t *flags);

/* Writes the pattern, and each entry's first triplet unless `starts` is NULL. */
LAUNCHER launch_merge_keys(cudaStream_t stream, TripletKeys triplets, const int32_t *entry_numbers,
                           int32_t rows, int32_t *offsets, int32_t *columns, int32_t *starts);

/* offsets[k], for k up to key_count, is where the sorted keys reach k. */
LAUNCHER launch_find_offsets(cudaStream_t stream, const int32_t *sorted_keys, int32_t count,
                             int32_t key_count, int32_t *offsets);

/* For a square pattern: the position of (j, i) for each entry (i, j). If one is absent, it sets a
 * flag that starts as 0, and gives up. */
LAUNCHER launch_find_mirrors(cudaStream_t stream, Csr csr, int32_t *mirrors, int32_t *unmatched);

/* picked[k] = items[positions[k]] */
LAUNCHER launch_pick(cudaStream_t stream, const int32_t *items, const int32_t *positions,
                     int32_t count, int32_t *picked);

/* Also adds the lengths to a total, which can pass 2^32. */
LAUNCHER launch_count_joined(cudaStream_t stream, TrianglePart lower, TrianglePart upper,
                             int32_t rows, int32_t *lengths, unsigned long long *total);
LAUNCHER launch_fill_joined(cudaStream_t stream, TrianglePart lower, TrianglePart upper, Csr joined,
                            int32_t *columns, int32_t *sources);

#endif
