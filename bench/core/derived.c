/* The other forms of A that operations take: its lower triangle, and block CSR. */
#include "core/problem.h"
#include "core/vector.h"
#include "peer/sparse.h"

/* Sets the lower triangle's offsets, and lists where its entries are in A. */
static bool locate_lower(Scope *scope, Scope *scratch, Problem *problem, void **positions)
{
    const strata_csr *a = &problem->a.csr;
    const size_t offset_bytes = (size_t)(a->rows + 1) * sizeof(int32_t);
    int32_t *offsets = scope_host(scratch, offset_bytes);
    int32_t *diagonals = scope_host(scratch, offset_bytes);
    int32_t *kept = scope_host(scratch, (size_t)a->nnz * sizeof(int32_t));
    TRY(device_transfer(scope->device, offsets, a->row_offsets, offset_bytes));
    TRY(strata_matrix_diagonal(problem->a.matrix, STRATA_I32, 0, STRATA_HOST, diagonals, NULL));
    int32_t count = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        const int32_t first = offsets[row];
        offsets[row] = count;
        for (int32_t k = first; k <= diagonals[row]; k++) {
            kept[count++] = k;
        }
    }
    offsets[a->rows] = count;

    void *lower_offsets = NULL;
    TRY(upload_indices(scope, offsets, a->rows + 1, &lower_offsets));
    problem->lower.csr = *a;
    problem->lower.csr.nnz = count;
    problem->lower.csr.row_offsets = lower_offsets;
    return upload_indices(scratch, kept, count, positions);
}

static bool extract_lower(Scope *scope, Scope *scratch, Problem *problem)
{
    const strata_csr *a = &problem->a.csr;
    strata_csr *lower = &problem->lower.csr;
    void *positions = NULL;
    void *columns = NULL;
    void *values = NULL;
    TRY(locate_lower(scope, scratch, problem, &positions));
    TRY(scope_allocate(scope, (size_t)lower->nnz * sizeof(int32_t), &columns));
    TRY(scope_allocate(scope, value_bytes(scope->device, lower->nnz), &values));
    /* A gather only moves bits, so 32-bit indices can pass for floats. */
    TRY(peer_gather(scratch, CUDA_R_32F, a->nnz, a->col_indices, lower->nnz, positions, columns));
    TRY(peer_gather(scratch, scope->device->data_type, a->nnz, a->values, lower->nnz, positions,
                    values));
    lower->col_indices = columns;
    lower->values = values;
    return operand_borrow(scope, &problem->lower);
}

bool problem_add_lower(Scope *scope, Problem *problem)
{
    if (problem_lacks(problem, NEEDS_DIAGONAL) != NULL) {
        return true;
    }
    Scope scratch = {.device = scope->device};
    const bool extracted = extract_lower(scope, &scratch, problem);
    scope_unwind(&scratch, 0);
    return extracted;
}

bool problem_add_blocks(Scope *scope, Problem *problem)
{
    const int32_t size = problem->facts.block_size;
    if (size == 0) {
        return true;
    }
    strata_csr blocks = problem->a.csr;
    blocks.rows = blocks.cols = blocks.rows / size;
    blocks.block_size = size;
    TRY(strata_matrix_count_blocks(problem->a.matrix, size, &blocks.nnz));
    void *offsets = NULL;
    void *columns = NULL;
    TRY(scope_allocate(scope, (size_t)(blocks.rows + 1) * sizeof(int32_t), &offsets));
    TRY(scope_allocate(scope, (size_t)blocks.nnz * sizeof(int32_t), &columns));
    blocks.row_offsets = offsets;
    blocks.col_indices = columns;
    for (strata_layout layout = STRATA_COLUMN_MAJOR; layout <= STRATA_ROW_MAJOR; layout++) {
        void *values = NULL;
        TRY(scope_allocate(scope, value_bytes(scope->device, blocks.nnz * size * size), &values));
        TRY(strata_matrix_export_blocks(problem->a.matrix, size, layout, STRATA_I32, 0,
                                        STRATA_DEVICE, offsets, columns, values));
        blocks.values = values;
        blocks.block_layout = layout;
        problem->blocks[layout] = blocks;
    }
    return true;
}
