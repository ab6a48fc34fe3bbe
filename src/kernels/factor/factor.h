/* ILU(0) in one launch.
 *
 * The work is a list of tasks in level order, each for one warp: a few short rows of one level, or
 * one entry of a long row. A task polls the factor's own values, and needs only earlier tasks. */
#ifndef STRATA_KERNELS_FACTOR_FACTOR_H
#define STRATA_KERNELS_FACTOR_FACTOR_H

#include "common/contract/triangular_ops.h"
#include "kernels/common/launcher.h"

enum {
    MIN_ROW_CAPACITY = 16,
    MAX_ROW_CAPACITY = 512,
    ENTRIES_PER_LANE = 4, /* Of a short row, until it has a whole warp. */
    FACTOR_BLOCK_WARPS = 4,
    FACTOR_THREADS = FACTOR_BLOCK_WARPS * WARP,
    FACTOR_BLOCKS_PER_PROCESSOR = 7, /* At most. It leaves a thread 72 registers. */
};

typedef struct {
    int32_t position; /* Of its first row in the schedule. */
    int32_t extent;   /* The number of rows, or the complement of the entry. */
} FactorTask;

struct FactorPlan {
    int32_t row_capacity; /* The most entries in a short row: a power of two. */
    int32_t blocks;
    int32_t task_count;
    FactorTask *tasks;
    uint32_t *tickets;

    /* If there are long rows: U above its diagonal, by columns, and where each entry is. */
    Csr upper_columns;
    const int32_t *upper_entries;

    void *upper_sums; /* For DILU: those of U's rows, without their pivots. */
};

HOST_DEVICE int32_t rows_per_task(int32_t row_capacity)
{
    const int32_t lanes = row_capacity / ENTRIES_PER_LANE;
    return lanes < WARP ? WARP / lanes : 1;
}

/* It starts as zeros. Bin b sums the entries of the rows that fit 2^b and no smaller power of two.
 */
enum { ROW_BINS = 11 };
typedef struct {
    unsigned long long entries[ROW_BINS]; /* The last is for all longer rows. */
} RowStatistics;

LAUNCHER launch_measure_rows(cudaStream_t stream, Csr csr, RowStatistics *statistics);

/* What tasks are made from. `starts` has rows + 1 items: the number of tasks at each position, and
 * after a scan where they start. */
typedef struct {
    Csr csr;
    Schedule schedule;
    const int32_t *level_offsets;
    int32_t row_capacity;
    int32_t *starts;
} TaskSource;

LAUNCHER launch_count_tasks(cudaStream_t stream, TaskSource source);
LAUNCHER launch_list_tasks(cudaStream_t stream, TaskSource source, int32_t count,
                           FactorTask *tasks);

LAUNCHER launch_factor(cudaStream_t stream, const FactorPlan *plan, Elimination elimination);

/* The part of launch_factor that is for DILU. */
LAUNCHER launch_factor_diagonal(cudaStream_t stream, const FactorPlan *plan,
                                Elimination elimination);

#endif
