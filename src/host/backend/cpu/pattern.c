/* Checking, assembling, transposing and splitting patterns. */
#include "backend/cpu/cpu.h"
#include "core/arguments.h"

#include <stdlib.h>
#include <string.h>

void order_by_key(const int32_t *keys, int32_t count, int32_t key_count, int32_t *starts,
                  int32_t *order)
{
    memset(starts, 0, sizeof *starts * ((size_t)key_count + 1));
    for (int32_t k = 0; k < count; k++) {
        starts[keys[k]]++;
    }
    for (int32_t key = 0; key < key_count; key++) {
        starts[key + 1] += starts[key];
    }
    for (int32_t k = count - 1; k >= 0; k--) {
        order[--starts[keys[k]]] = k;
    }
}

static strata_status narrow(strata_context *context, Indices indices, int64_t last,
                            bool are_offsets, int32_t *narrowed, int64_t *first_invalid)
{
    (void)context;
    *first_invalid = -1;
    for (int64_t k = 0; k < indices.count && *first_invalid < 0; k++) {
        if (!index_is_valid(indices, k, last, are_offsets)) {
            *first_invalid = k;
        } else if (narrowed != NULL) {
            narrowed[k] = (int32_t)(index_at(indices, k) - indices.base);
        }
    }
    return STRATA_OK;
}

static strata_status widen(strata_context *context, const int32_t *indices, int64_t count,
                           strata_index width, int32_t base, void *widened)
{
    (void)context;
    for (int64_t k = 0; k < count; k++) {
        set_index(widened, width, k, (int64_t)indices[k] + base);
    }
    return STRATA_OK;
}

static strata_status count_up(strata_context *context, int32_t *items, int32_t count)
{
    (void)context;
    for (int32_t i = 0; i < count; i++) {
        items[i] = i;
    }
    return STRATA_OK;
}

static strata_status find_disorder(strata_context *context, Csr csr, int64_t *first_entry)
{
    (void)context;
    *first_entry = -1;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1] - 1; e++) {
            if (csr.columns[e + 1] <= csr.columns[e]) {
                *first_entry = e + 1;
                return STRATA_OK;
            }
        }
    }
    return STRATA_OK;
}

static strata_status expand_rows(strata_context *context, Csr csr, int32_t *entry_rows)
{
    (void)context;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            entry_rows[e] = row;
        }
    }
    return STRATA_OK;
}

typedef struct {
    int32_t column;
    int32_t source;
} Placed;

static int by_column_then_source(const void *first, const void *second)
{
    const Placed *a = first;
    const Placed *b = second;
    return a->column != b->column ? a->column - b->column : a->source - b->source;
}

/* Sorts each row's triplets by column. `offsets` goes from counting triplets to counting entries,
 * and `starts` gets each entry's first triplet. */
static void merge_rows(Csr given, Placed *placed, int32_t *offsets, int32_t *sources,
                       int32_t *starts)
{
    for (int32_t k = 0; k < given.nnz; k++) {
        placed[k] = (Placed){given.columns[sources[k]], sources[k]};
    }
    int32_t nnz = 0;
    for (int32_t row = 0; row < given.rows; row++) {
        const Span span = {offsets[row], offsets[row + 1]};
        qsort(placed + span.begin, (size_t)(span.end - span.begin), sizeof *placed,
              by_column_then_source);
        offsets[row] = nnz;
        for (int32_t k = span.begin; k < span.end; k++) {
            sources[k] = placed[k].source;
            if (k == span.begin || placed[k].column != placed[k - 1].column) {
                starts[nnz++] = k;
            }
        }
    }
    offsets[given.rows] = nnz;
    starts[nnz] = given.nnz;
}

static strata_status assemble(Arena *arena, Csr given, const int32_t *entry_rows, Csr *csr,
                              Arena *map_arena, ValueMap *map)
{
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)given.rows + 1);
    TRY(arena_status(arena));
    int32_t *sources = ARENA_ARRAY(map_arena, int32_t, given.nnz);
    int32_t *starts = ARENA_ARRAY(map_arena, int32_t, (size_t)given.nnz + 1);
    Placed *placed = ARENA_ARRAY(map_arena, Placed, given.nnz);
    TRY(arena_status(map_arena));
    order_by_key(entry_rows, given.nnz, given.rows, offsets, sources);
    merge_rows(given, placed, offsets, sources, starts);
    arena_free(map_arena, placed);

    const int32_t nnz = offsets[given.rows];
    int32_t *columns = ARENA_ARRAY(arena, int32_t, nnz);
    TRY(arena_status(arena));
    for (int32_t e = 0; e < nnz; e++) {
        columns[e] = given.columns[sources[starts[e]]];
    }
    *csr = (Csr){given.rows, given.cols, nnz, offsets, columns};
    *map = (ValueMap){starts, sources};
    return STRATA_OK;
}

static strata_status transpose(Arena *arena, Csr csr, Csr *transposed, int32_t *sources)
{
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)csr.cols + 1);
    int32_t *columns = ARENA_ARRAY(arena, int32_t, csr.nnz);
    int32_t *entry_rows = ARENA_ARRAY(arena, int32_t, csr.nnz);
    TRY(arena_status(arena));
    TRY(expand_rows(arena->context, csr, entry_rows));
    int32_t *order = sources != NULL ? sources : columns;
    order_by_key(csr.columns, csr.nnz, csr.cols, offsets, order);
    for (int32_t e = 0; e < csr.nnz; e++) {
        columns[e] = entry_rows[order[e]];
    }
    arena_free(arena, entry_rows);
    *transposed = (Csr){csr.cols, csr.rows, csr.nnz, offsets, columns};
    return STRATA_OK;
}

static int32_t append_part(TrianglePart part, int32_t row, int32_t at, int32_t *columns,
                           int32_t *sources)
{
    const Span span = part_row(part, row);
    for (int32_t e = span.begin; e < span.end; e++, at++) {
        columns[at] = part.triangle.csr.columns[e];
        sources[at] = source_of(part.sources, e);
    }
    if (part_inserts(part, row)) {
        columns[at] = row;
        sources[at++] = -1;
    }
    return at;
}

static strata_status join_triangles(Arena *arena, TrianglePart lower, TrianglePart upper,
                                    Csr *joined, Arena *map_arena, const int32_t **sources)
{
    int64_t nnz = 0;
    for (int32_t row = 0; row < joined->rows; row++) {
        nnz += joined_length(lower, upper, row);
    }
    TRY(check_count(nnz, "the number of entries in both triangles"));
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)joined->rows + 1);
    int32_t *columns = ARENA_ARRAY(arena, int32_t, nnz);
    TRY(arena_status(arena));
    int32_t *positions = ARENA_ARRAY(map_arena, int32_t, nnz);
    TRY(arena_status(map_arena));
    offsets[0] = 0;
    for (int32_t row = 0; row < joined->rows; row++) {
        const int32_t middle = append_part(lower, row, offsets[row], columns, positions);
        offsets[row + 1] = append_part(upper, row, middle, columns, positions);
    }
    *joined = (Csr){joined->rows, joined->cols, (int32_t)nnz, offsets, columns};
    *sources = positions;
    return STRATA_OK;
}

static strata_status split_rows(strata_context *context, Csr csr, int32_t *splits,
                                int64_t *missing_count, int64_t *first_missing)
{
    (void)context;
    *missing_count = 0;
    *first_missing = -1;
    for (int32_t row = 0; row < csr.rows; row++) {
        splits[row] = lower_bound(csr.columns, csr.offsets[row], csr.offsets[row + 1], row);
        if (row < csr.cols && diagonal_entry(csr, splits, row) < 0 && (*missing_count)++ == 0) {
            *first_missing = row;
        }
    }
    return STRATA_OK;
}

static strata_status compare(strata_context *context, Csr first, Csr second, bool *equal)
{
    (void)context;
    const size_t offset_bytes = index_bytes(STRATA_I32, (int64_t)first.rows + 1);
    *equal = memcmp(first.offsets, second.offsets, offset_bytes) == 0 &&
             (first.nnz == 0 ||
              memcmp(first.columns, second.columns, index_bytes(STRATA_I32, first.nnz)) == 0);
    return STRATA_OK;
}

const PatternOps cpu_pattern_ops = {
    .narrow = narrow,
    .widen = widen,
    .count_up = count_up,
    .find_disorder = find_disorder,
    .expand_rows = expand_rows,
    .assemble = assemble,
    .transpose = transpose,
    .join_triangles = join_triangles,
    .split_rows = split_rows,
    .compare = compare,
};
