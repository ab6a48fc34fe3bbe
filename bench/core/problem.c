#include "core/problem.h"

#include "core/vector.h"
#include "peer/sparse.h"

/* More than either side holds at once, in factors and in GMRES's basis. */
enum { POOLED_MATRICES = 8, POOLED_VECTORS = 48 };

void release_matrix(void *matrix)
{
    strata_matrix_destroy(matrix);
}

bool operand_borrow(Scope *scope, Operand *operand)
{
    TRY(strata_matrix_borrow(scope->device->context, &operand->csr, &operand->matrix));
    scope_own(scope, operand->matrix, release_matrix);
    return true;
}

bool operand_scaled(Scope *scope, const Operand *operand, double factor, Operand *scaled)
{
    void *values = NULL;
    TRY(vector_scaled(scope, operand->csr.nnz, factor, operand->csr.values, &values));
    scaled->csr = operand->csr;
    scaled->csr.values = values;
    return operand_borrow(scope, scaled);
}

static bool upload_indices(Scope *scope, const int32_t *host, int64_t count, void **indices)
{
    const size_t bytes = (size_t)count * sizeof(int32_t);
    TRY(scope_allocate(scope, bytes, indices));
    return device_transfer(scope->device, *indices, host, bytes);
}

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

static bool load_matrix(Scope *scope, Source source, Operand *a)
{
    const Device *device = scope->device;
    if (source.path != NULL) {
        TRY(strata_matrix_read(device->context, source.path, device->type, &a->matrix));
    } else {
        TRY(strata_gallery_create(device->context, source.name, source.size, device->type,
                                  &a->matrix));
    }
    scope_own(scope, a->matrix, release_matrix);
    a->csr = (strata_csr){.size = sizeof a->csr};
    return SUCCEEDS(strata_matrix_view(a->matrix, &a->csr));
}

bool problem_load(Scope *scope, Source source, Problem *problem)
{
    const Device *device = scope->device;
    const strata_csr *a = &problem->a.csr;
    *problem = (Problem){.source = source, .properties = {.size = sizeof problem->properties}};
    problem->peer_cg = scope_host(scope, sizeof *problem->peer_cg);
    TRY(load_matrix(scope, source, &problem->a));
    TRY(strata_matrix_inspect(problem->a.matrix, &problem->properties));
    TRY(vector_zeros(scope, a->rows, &problem->b));
    TRY(strata_gallery_rhs(problem->a.matrix, source.path == NULL ? source.name : NULL,
                           STRATA_DEVICE, problem->b));
    if (problem_lacks(problem, NEEDS_DIAGONAL) == NULL) {
        Scope scratch = {.device = device};
        const bool extracted = extract_lower(scope, &scratch, problem);
        scope_unwind(&scratch, 0);
        TRY(extracted);
    }
    const size_t matrix_bytes = value_bytes(device, a->nnz) + (size_t)a->nnz * sizeof(int32_t);
    return device_warm_pool(device, POOLED_MATRICES * matrix_bytes +
                                        POOLED_VECTORS * value_bytes(device, a->rows + 1));
}

const char *problem_lacks(const Problem *problem, Needs needs)
{
    const strata_csr *a = &problem->a.csr;
    const strata_matrix_properties *properties = &problem->properties;
    if (a->nnz == 0) {
        return "the matrix has no entries";
    }
    if (needs >= NEEDS_SQUARE && a->rows != a->cols) {
        return "the matrix is not square";
    }
    if (needs >= NEEDS_DIAGONAL && properties->missing_diagonals > 0) {
        return "diagonal entries are missing";
    }
    if (needs >= NEEDS_SYMMETRIC_POSITIVE && !properties->symmetric) {
        return "the matrix is not symmetric";
    }
    if (needs >= NEEDS_SYMMETRIC_POSITIVE && properties->positive_diagonals < a->rows) {
        return "the diagonal is not positive";
    }
    return NULL;
}
