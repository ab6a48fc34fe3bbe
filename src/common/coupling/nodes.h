/* Matrices that mix only the unknowns of each node, and the inverses of A's diagonal blocks. */
#ifndef STRATA_COMMON_COUPLING_NODES_H
#define STRATA_COMMON_COUPLING_NODES_H

#include "common/pivot.h"
#include "common/views.h"

/* A block diagonal of ones. Each node has `rows_per_node` rows, all with the same `length`
 * consecutive columns, from its unknown `first`. */
typedef struct {
    int32_t nodes;
    int32_t size; /* A node's unknowns. */
    int32_t rows_per_node;
    int32_t first;
    int32_t length;
} NodeShape;

typedef struct {
    NodeShape shape;
    strata_type type;
    int32_t *offsets;
    int32_t *columns;
    void *values;
} NodeRows;

HOST_DEVICE int32_t shape_rows(NodeShape shape)
{
    return shape.nodes * shape.rows_per_node;
}

/* The row past the last has only an offset. */
HOST_DEVICE void write_node_row(NodeRows out, int32_t row)
{
    const NodeShape shape = out.shape;
    const int32_t start = row * shape.length;
    out.offsets[row] = start;
    for (int32_t k = 0; k < shape.length && row < shape_rows(shape); k++) {
        out.columns[start + k] = row / shape.rows_per_node * shape.size + shape.first + k;
        store(out.type, out.values, start + k, 1);
    }
}

/* A thread inverts a block, and keeps its row exchanges. */
enum { LARGEST_INVERTED_BLOCK = 32 };

typedef struct {
    Sparse a;
    int32_t size;
    void *inverses;   /* Node after node, each by rows. */
    int32_t kept_row; /* This row of each inverse */
    void *kept;       /* goes here too, unless this is NULL. */
    PivotLog *log;    /* Gets the first node whose block is singular. */
} BlockInversion;

/* A square block by rows. */
typedef struct {
    strata_type type;
    int32_t size;
    void *values;
} Square;

HOST_DEVICE double square_at(Square block, int32_t i, int32_t j)
{
    return load(block.type, block.values, i * block.size + j);
}

HOST_DEVICE void square_set(Square block, int32_t i, int32_t j, double value)
{
    store(block.type, block.values, i * block.size + j, value);
}

HOST_DEVICE void square_swap(Square block, int32_t first, int32_t second)
{
    const double value = load(block.type, block.values, first);
    store(block.type, block.values, first, load(block.type, block.values, second));
    store(block.type, block.values, second, value);
}

/* A step of Gauss-Jordan elimination, which leaves a column of the inverse in place of column k. */
HOST_DEVICE void square_eliminate(Square block, int32_t k)
{
    const double pivot = square_at(block, k, k);
    for (int32_t j = 0; j < block.size; j++) {
        square_set(block, k, j, (j == k ? 1 : square_at(block, k, j)) / pivot);
    }
    for (int32_t i = 0; i < block.size; i++) {
        const double factor = square_at(block, i, k);
        for (int32_t j = 0; j < block.size && i != k; j++) {
            square_set(block, i, j,
                       (j == k ? 0 : square_at(block, i, j)) - factor * square_at(block, k, j));
        }
    }
}

/* In place, with partial pivoting. Exchanged rows are exchanged columns of the inverse. */
HOST_DEVICE void square_invert(Square block)
{
    const int32_t size = block.size;
    uint8_t partners[LARGEST_INVERTED_BLOCK] = {0};
    for (int32_t k = 0; k < size; k++) {
        int32_t best = k;
        for (int32_t i = k + 1; i < size; i++) {
            best = fabs(square_at(block, i, k)) > fabs(square_at(block, best, k)) ? i : best;
        }
        partners[k] = (uint8_t)best;
        for (int32_t j = 0; j < size; j++) {
            square_swap(block, k * size + j, best * size + j);
        }
        square_eliminate(block, k);
    }
    for (int32_t k = size - 1; k >= 0; k--) {
        for (int32_t i = 0; i < size; i++) {
            square_swap(block, i * size + k, i * size + partners[k]);
        }
    }
}

HOST_DEVICE double node_entry(Sparse a, int32_t first_row, int32_t i, int32_t j)
{
    return load_or_zero(a.type, a.values, find_entry(a.csr, first_row + i, first_row + j));
}

/* The trace of |D^-1| |D| bounds D's condition from below, and no scaling of rows or unknowns
 * changes it. Once it nears 1 / epsilon, the inverse is only rounding. */
HOST_DEVICE void invert_node_block(BlockInversion work, int32_t node)
{
    const strata_type type = work.a.type;
    const int32_t size = work.size;
    const int32_t first_row = node * size;
    const Square block = {type, size,
                          (char *)work.inverses + value_bytes(type, (int64_t)first_row * size)};
    for (int32_t e = 0; e < size * size; e++) {
        store(type, block.values, e, node_entry(work.a, first_row, e / size, e % size));
    }
    square_invert(block);
    double trace = 0;
    for (int32_t e = 0; e < size * size; e++) {
        trace +=
            fabs(load(type, block.values, e) * node_entry(work.a, first_row, e % size, e / size));
    }
    if (!(trace * machine_epsilon(type) < 1)) {
        log_failure(work.log, node);
        for (int32_t e = 0; e < size * size; e++) {
            store(type, block.values, e, NAN);
        }
    }
    for (int32_t j = 0; j < size && work.kept != NULL; j++) {
        store(type, work.kept, first_row + j, square_at(block, work.kept_row, j));
    }
}

#endif
