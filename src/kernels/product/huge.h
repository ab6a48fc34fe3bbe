/* Rows of a product that are too much work for one block, and are spread over the whole GPU.
 *
 * A's row is cut into segments, and a segment's products into shares, a block each. Blocks meet in
 * global memory through integer atomics alone, so their order cannot change the result. The columns
 * are bits, and the values fixed-point sums. Both lie row after row, and are taken a window at a
 * time, which bounds their memory.
 */
#ifndef STRATA_KERNELS_PRODUCT_HUGE_H
#define STRATA_KERNELS_PRODUCT_HUGE_H

#include "common/contract/algebra_ops.h"
#include "kernels/common/marks.h"

/* Of A's entries. */
enum { SEGMENT_LENGTH = 1024 };

/* (high + low / 2^32) 2^(exponent - 1053): 63 bits below the largest term, whose exponent field
 * that is. */
typedef struct {
    unsigned long long high;
    unsigned long long low;
    int32_t exponent;
} FixedSum;

typedef struct {
    int32_t count;
    int32_t *rows;           /* In any order. */
    int32_t *first_segments; /* Of each row. */
    int32_t *starts; /* Of each row, among the entries of them all; and then their number. */
    int32_t segments;
    int32_t *first_shares; /* Of each segment; and then `shares`. */
    int32_t shares;
    int32_t entries;
    int32_t window_length;
    FixedSum *sums; /* One window of entries. A complex one has a sum for each part. */
} HugeRows;

/* A stretch of the rows' bits, of which each row has mark_words(b.cols) words. */
typedef struct {
    int64_t first_word;
    Marks marks;
    uint32_t *earlier_marks; /* In the windows before this one. */
} BitWindow;

/* huge_pattern.cu. Leaves each segment's number of shares in `first_shares`. */
LAUNCHER launch_count_shares(cudaStream_t stream, const HugeRows *huge, Csr a, Csr b);

/* Sets the window's bits, and readies their ranks for a scan. */
LAUNCHER launch_mark_window(cudaStream_t stream, const HugeRows *huge, Csr a, Csr b,
                            BitWindow window);

/* Given the ranks, lists the window's columns, or with NULL columns finds the rows' starts. Adds
 * its marks to the earlier ones. */
LAUNCHER launch_read_window(cudaStream_t stream, const HugeRows *huge, Csr c, BitWindow window,
                            int32_t *columns);

/* From the starts. */
LAUNCHER launch_huge_lengths(cudaStream_t stream, const HugeRows *huge, int32_t *lengths);

/* huge_values.cu */
LAUNCHER launch_huge_values(cudaStream_t stream, const HugeRows *huge, const Operands *operands,
                            Sparse c);

#endif
