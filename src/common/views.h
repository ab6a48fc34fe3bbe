/* Plain descriptions of device data, as host code, back ends and kernels pass them around. */
#ifndef STRATA_COMMON_VIEWS_H
#define STRATA_COMMON_VIEWS_H

#include "common/scalar.h"

/* A pattern in the inner form: 32-bit, from 0, with ascending and unique columns. */
typedef struct {
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    const int32_t *offsets;
    const int32_t *columns;
} Csr;

/* A pattern with its values. */
typedef struct {
    strata_type type;
    Csr csr;
    void *values;
} Sparse;

/* The caller's indices, before they are checked. */
typedef struct {
    const void *data;
    int64_t count;
    strata_index width;
    int32_t base;
} Indices;

/* Where a matrix's values come from: value e is the sum of input[sources[k]] over k in
 * [starts[e], starts[e + 1]). NULL starts mean k = e alone, and NULL sources the identity. */
typedef struct {
    const int32_t *starts;
    const int32_t *sources;
} ValueMap;

/* Dense columns: element (i, j) is values[i * row_stride + j * column_stride]. */
typedef struct {
    void *values;
    int64_t row_stride;
    int64_t column_stride;
} Dense;

/* One of them: element i is values[i * stride]. */
typedef struct {
    void *values;
    int64_t stride;
} Strided;

/* One strict triangle of a pattern. splits[i] is the first entry of row i with a column >= i. */
typedef struct {
    Csr csr;
    const int32_t *splits;
    strata_triangle side;
    /* If this is not 0, the pattern is of full blocks of this size. The triangle then leaves out
     * the diagonal blocks, and its schedule is of their nodes. */
    int32_t block_size;
} Triangle;

/* The entries [begin, end). */
typedef struct {
    int32_t begin;
    int32_t end;
} Span;

HOST_DEVICE size_t index_bytes(strata_index width, int64_t count)
{
    return (width == STRATA_I64 ? sizeof(int64_t) : sizeof(int32_t)) * (size_t)count;
}

/* The index as the caller wrote it. */
HOST_DEVICE int64_t index_at(Indices indices, int64_t k)
{
    return indices.width == STRATA_I64 ? ((const int64_t *)indices.data)[k]
                                       : ((const int32_t *)indices.data)[k];
}

HOST_DEVICE void set_index(void *indices, strata_index width, int64_t k, int64_t index)
{
    if (width == STRATA_I64) {
        ((int64_t *)indices)[k] = index;
    } else {
        ((int32_t *)indices)[k] = (int32_t)index;
    }
}

HOST_DEVICE int32_t span_length(Span span)
{
    return span.end - span.begin;
}

HOST_DEVICE int32_t row_length(Csr csr, int32_t row)
{
    return csr.offsets[row + 1] - csr.offsets[row];
}

/* Reads a list of positions in which NULL stands for the identity. */
HOST_DEVICE int32_t source_of(const int32_t *sources, int32_t entry)
{
    return sources != NULL ? sources[entry] : entry;
}

/* The part of a map's sources that makes one value. */
HOST_DEVICE Span map_span(ValueMap map, int32_t entry)
{
    const Span span = {source_of(map.starts, entry), source_of(map.starts, entry + 1)};
    return span;
}

HOST_DEVICE int64_t dense_index(Dense dense, int64_t row, int64_t column)
{
    return row * dense.row_stride + column * dense.column_stride;
}

HOST_DEVICE Dense dense_vector(const void *values)
{
    const Dense vector = {(void *)values, 1, 0};
    return vector;
}

HOST_DEVICE Dense from_column(strata_type type, Dense dense, int64_t column)
{
    dense.values = (char *)dense.values + value_bytes(type, dense_index(dense, 0, column));
    return dense;
}

HOST_DEVICE int32_t diagonal_length(Csr csr)
{
    return csr.rows < csr.cols ? csr.rows : csr.cols;
}

/* The first position in the span whose item is at least `wanted`, or its end. */
HOST_DEVICE int32_t lower_bound(const int32_t *items, int32_t begin, int32_t end, int32_t wanted)
{
    while (begin < end) {
        const int32_t middle = begin + ((end - begin) >> 1);
        if (items[middle] < wanted) {
            begin = middle + 1;
        } else {
            end = middle;
        }
    }
    return begin;
}

/* The position of `wanted` among ascending items, or -1. */
HOST_DEVICE int32_t find_sorted(const int32_t *items, int32_t begin, int32_t end, int32_t wanted)
{
    const int32_t position = lower_bound(items, begin, end, wanted);
    return position < end && items[position] == wanted ? position : -1;
}

/* The position of entry (row, column), or -1. */
HOST_DEVICE int32_t find_entry(Csr csr, int32_t row, int32_t column)
{
    return find_sorted(csr.columns, csr.offsets[row], csr.offsets[row + 1], column);
}

/* The same for the entry across the diagonal from (i, j). */
HOST_DEVICE int32_t find_mirror(Csr csr, int32_t i, int32_t j)
{
    return find_entry(csr, j, i);
}

/* The row that holds an entry, known to be among the rows [first, past). */
HOST_DEVICE int32_t row_of_entry(Csr csr, int32_t first, int32_t past, int32_t entry)
{
    return lower_bound(csr.offsets + 1, first, past, entry + 1);
}

/* The position of a row's diagonal entry, or -1. */
HOST_DEVICE int32_t diagonal_entry(Csr csr, const int32_t *splits, int32_t row)
{
    const int32_t split = splits[row];
    return split < csr.offsets[row + 1] && csr.columns[split] == row ? split : -1;
}

/* A row's entries in the strict triangle. */
HOST_DEVICE Span triangle_row(Triangle triangle, int32_t row)
{
    Span span = {triangle.csr.offsets[row], triangle.splits[row]};
    if (triangle.block_size > 0) {
        span.end -= row % triangle.block_size;
    }
    if (triangle.side == STRATA_UPPER) {
        span.begin = span.end + (triangle.block_size > 0
                                     ? triangle.block_size
                                     : diagonal_entry(triangle.csr, triangle.splits, row) >= 0);
        span.end = triangle.csr.offsets[row + 1];
    }
    return span;
}

/* A row's turn in plain substitution, and the row that has a turn: the map is its own inverse. */
HOST_DEVICE int32_t substitution_order(Triangle triangle, int32_t index)
{
    return triangle.side == STRATA_LOWER ? index : triangle.csr.rows - 1 - index;
}

#endif
