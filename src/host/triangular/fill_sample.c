/* For j > i, the level of (i, j) is one less than the length of the shortest path from i to j
 * through rows below i (Hysom and Pothen 2002). So a breadth-first search from i gives row i of U
 * by level, without the other rows. Each step of it is a sparse product with A. */
#include "triangular/fill_sample.h"

#include "common/contract/pattern_ops.h"
#include "core/transfer.h"
#include "triangular/symbolic.h"

enum { SAMPLED_ROWS = 8 };

/* Row i of each pattern belongs to the search from i. */
typedef struct {
    Arena arena;
    OwnedPattern visited;
    OwnedPattern reached;
} PathSearch;

/* A diagonal entry in each of a few evenly spaced rows. */
static strata_status choose_rows(Arena *arena, int32_t rows, Csr *chosen)
{
    const size_t bytes = index_bytes(STRATA_I32, (int64_t)rows + 1);
    int32_t *host_offsets = arena_host(arena, bytes);
    int32_t *offsets = arena_bytes(arena, bytes);
    int32_t *columns = ARENA_ARRAY(arena, int32_t, SAMPLED_ROWS);
    TRY(arena_status(arena));
    const int32_t spacing = rows / SAMPLED_ROWS + 1;
    int32_t host_columns[SAMPLED_ROWS] = {0};
    int32_t count = 0;
    for (int32_t row = 0; row < rows; row++) {
        if (row % spacing == spacing / 2) {
            host_columns[count++] = row;
        }
        host_offsets[row + 1] = count;
    }
    *chosen = (Csr){rows, rows, count, offsets, columns};
    TRY(host_copy(arena->context, offsets, host_offsets, bytes));
    return host_copy(arena->context, columns, host_columns, sizeof host_columns);
}

static strata_status search_paths(PathSearch *search, Csr a, Span levels, int64_t most, bool *found)
{
    OwnedPattern *reached = &search->reached;
    Csr triangles[2];
    TRY(choose_rows(&search->arena, a.rows, &triangles[STRATA_LOWER]));
    TRY(symbolic_combine(PATTERN_SUM, triangles[STRATA_LOWER], triangles[STRATA_LOWER], most,
                         &search->visited));
    for (int32_t level = 0; level < levels.end && triangles[STRATA_LOWER].nnz > 0 && !*found;
         level++) {
        TRY(symbolic_combine(PATTERN_PRODUCT, triangles[STRATA_LOWER], a, most, reached));
        TRY(symbolic_combine(PATTERN_DIFFERENCE, reached->csr, search->visited.csr, most, reached));
        TRY(symbolic_combine(PATTERN_SUM, search->visited.csr, reached->csr, most,
                             &search->visited));
        arena_release(&search->arena, STRATA_OK);
        TRY(symbolic_split(&search->arena, reached->csr, triangles));
        *found = level >= levels.begin && triangles[STRATA_UPPER].nnz > 0;
    }
    return STRATA_OK;
}

static strata_status sample_upper(strata_context *context, Csr a, Span levels, int64_t most,
                                  bool *found)
{
    const Arena empty = {.context = context};
    PathSearch search = {empty, {.arena = empty}, {.arena = empty}};
    const strata_status status = search_paths(&search, a, levels, most, found);
    arena_release(&search.visited.arena, status);
    arena_release(&search.reached.arena, status);
    return arena_release(&search.arena, status == STRATA_ERROR_OVERFLOW ? STRATA_OK : status);
}

static strata_status sample_lower(Arena *scratch, Csr a, Span levels, int64_t most, bool *found)
{
    Csr transposed;
    TRY(scratch->context->backend->pattern->transpose(scratch, a, &transposed, NULL));
    return sample_upper(scratch->context, transposed, levels, most, found);
}

strata_status fill_sample(strata_context *context, Csr a, Span levels, int64_t most_entries,
                          bool *found)
{
    *found = false;
    TRY(sample_upper(context, a, levels, most_entries, found));
    Arena scratch = {.context = context};
    return *found ? STRATA_OK
                  : arena_release(&scratch, sample_lower(&scratch, a, levels, most_entries, found));
}
