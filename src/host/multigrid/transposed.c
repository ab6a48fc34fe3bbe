#include "multigrid/transposed.h"

#include "core/transfer.h"

enum { MATRICES_PER_LEVEL = 3 };

typedef struct TransposedCopy {
    const void *original;
    Transpose transpose;
} TransposedCopy;

static strata_status transpose_dense(Arena *arena, Sparse dense, Transpose *transpose)
{
    const int32_t n = dense.csr.rows;
    const size_t bytes = index_bytes(STRATA_I32, dense.csr.nnz);
    int32_t *sources = arena_host(arena, bytes);
    *transpose =
        (Transpose){{dense.type, dense.csr, arena_values(arena, dense.type, dense.csr.nnz)},
                    arena_bytes(arena, bytes)};
    TRY(arena_status(arena));
    for (int32_t k = 0; k < dense.csr.nnz; k++) {
        sources[k] = k % n * n + k / n;
    }
    return host_copy(arena->context, transpose->sources, sources, bytes);
}

static strata_status add_copy(Arena *arena, TransposedCycle *transposed, Sparse original,
                              CycleMatrix *matrix)
{
    TransposedCopy *copy = &transposed->copies[transposed->copy_count++];
    const bool is_dense = original.csr.columns == NULL;
    copy->original = original.values;
    TRY(is_dense ? transpose_dense(arena, original, &copy->transpose)
                 : transpose_create(arena, original, &copy->transpose));
    *matrix = (CycleMatrix){.matrix = copy->transpose.matrix};
    return is_dense ? STRATA_OK
                    : arena->context->backend->values->plan_spmv(arena, matrix->matrix.csr,
                                                                 &matrix->plan);
}

strata_status transposed_cycle_create(Arena *arena, const GridCycle *plain,
                                      TransposedCycle *transposed)
{
    const size_t count = (size_t)plain->count;
    GridLevel *levels = arena_host(arena, sizeof(GridLevel) * count);
    *transposed = (TransposedCycle){
        .cycle = {.method = plain->method,
                  .coarsest = plain->coarsest,
                  .levels = levels,
                  .count = plain->count,
                  .op = STRATA_TRANSPOSED,
                  .entry_scales = plain->exit_scales,
                  .exit_scales = plain->entry_scales},
        .copies = arena_host(arena, sizeof(TransposedCopy) * MATRICES_PER_LEVEL * count)};
    TRY(arena_status(arena));
    for (size_t k = 0; k < count; k++) {
        const GridLevel *original = &plain->levels[k];
        levels[k] = *original;
        TRY(add_copy(arena, transposed, original->weighted.matrix, &levels[k].weighted));
        if (k + 1 < count) {
            TRY(add_copy(arena, transposed, original->restrictor.matrix, &levels[k].prolongator));
            TRY(add_copy(arena, transposed, original->prolongator.matrix, &levels[k].restrictor));
        }
    }
    return cycle_create(arena, &transposed->cycle);
}

strata_status transposed_cycle_load(strata_context *context, const TransposedCycle *transposed)
{
    for (int32_t k = 0; k < transposed->copy_count; k++) {
        TRY(transpose_load(context, transposed->copies[k].original,
                           transposed->copies[k].transpose));
    }
    return STRATA_OK;
}
