#include "block.h"

#include <petscdevice.h>

/* Older versions do not give their stream away, and 64-bit indices would have to be narrowed. */
#if PETSC_VERSION_GE(3, 20, 0) && !defined(PETSC_USE_64BIT_INDICES)
#define CAN_BORROW
#endif

#ifdef PETSC_USE_REAL_DOUBLE
static const strata_type scalar_type = STRATA_F64;
#else
static const strata_type scalar_type = STRATA_F32;
#endif

static PetscErrorCode get_stream(void **stream)
{
    PetscFunctionBegin;
    *stream = NULL;
#ifdef CAN_BORROW
    PetscDeviceContext current = NULL;
    void *address = NULL;
    PetscCall(PetscDeviceContextGetCurrentContext(&current));
    PetscCall(PetscDeviceContextGetStreamHandle(current, &address));
    *stream = *(void **)address;
#endif
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Fills in the values and the stream, if they are a CUDA device's. */
static PetscErrorCode find_device_values(Mat local, Origin *origin)
{
    PetscBool is_cusparse = PETSC_FALSE;
    PetscFunctionBegin;
#ifdef CAN_BORROW
    PetscCall(PetscObjectTypeCompare((PetscObject)local, MATSEQAIJCUSPARSE, &is_cusparse));
#endif
    if (is_cusparse && origin->nnz > 0) {
        PetscScalar *values = NULL;
        PetscMemType memory = PETSC_MEMTYPE_HOST;
        PetscCall(MatSeqAIJGetCSRAndMemType(local, NULL, NULL, &values, &memory));
        if (PetscMemTypeDevice(memory)) {
            origin->device_values = values;
            PetscCall(get_stream(&origin->stream));
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode open_context(Block *block, strata_context_options place)
{
    PetscFunctionBegin;
    if (block->origin.device_values != NULL) {
        /* PETSc has made the matrix's device the current one. */
        place = (strata_context_options){
            .size = sizeof place, .backend = STRATA_BACKEND_GPU, .stream = block->origin.stream};
    }
    block->info.size = sizeof block->info;
    STRATA_CALL(strata_context_create(&place, &block->context));
    STRATA_CALL(strata_context_get_info(block->context, &block->info));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_indices(Block *block, int64_t count, strata_memory memory,
                                   const void *indices, void **copy)
{
    const int64_t bytes = count * (int64_t)sizeof(PetscInt);
    PetscFunctionBegin;
    STRATA_CALL(strata_buffer_create(block->context, bytes, copy));
    STRATA_CALL(strata_buffer_copy(block->context, bytes, memory, indices, STRATA_DEVICE, *copy));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Only set-up reads the values. The indices are copied, because a lagged preconditioner outlives
 * PETSc's; the offsets from the host, because on the device they may skip empty rows. */
static PetscErrorCode borrow_values(Block *block, Mat local, strata_csr csr)
{
    const PetscInt *columns = NULL;
    PetscFunctionBegin;
    PetscCall(MatSeqAIJGetCSRAndMemType(local, NULL, &columns, NULL, NULL));
    PetscCall(copy_indices(block, csr.rows + 1, STRATA_HOST, csr.row_offsets, &block->offsets));
    PetscCall(copy_indices(block, csr.nnz, STRATA_DEVICE, columns, &block->columns));
    csr.memory = STRATA_DEVICE;
    csr.row_offsets = block->offsets;
    csr.col_indices = block->columns;
    csr.values = block->origin.device_values;
    STRATA_CALL(strata_matrix_borrow(block->context, &csr, &block->matrix));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode take_values(Block *block, Mat local, strata_csr csr)
{
    PetscFunctionBegin;
    if (block->origin.device_values == NULL) {
        const PetscScalar *values = NULL;
        PetscCall(MatSeqAIJGetArrayRead(local, &values));
        csr.values = values;
        STRATA_CALL(block->matrix != NULL
                        ? strata_matrix_update(block->matrix, STRATA_HOST, values)
                        : strata_matrix_create(block->context, &csr, &block->matrix));
        PetscCall(MatSeqAIJRestoreArrayRead(local, &values));
    } else if (block->matrix == NULL) {
        PetscCall(borrow_values(block, local, csr));
    } else {
        STRATA_CALL(strata_matrix_values_changed(block->matrix));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode follow(Block *block, Mat local, strata_csr csr, strata_context_options place,
                             bool *is_new)
{
    Origin origin = {.rows = csr.rows, .nnz = csr.nnz};
    PetscFunctionBegin;
    PetscCall(PetscObjectGetId((PetscObject)local, &origin.id));
    PetscCall(MatGetNonzeroState(local, &origin.nonzero_state));
    if (place.backend != STRATA_BACKEND_CPU) {
        PetscCall(find_device_values(local, &origin));
    }
    *is_new = block->matrix == NULL || memcmp(&origin, &block->origin, sizeof origin) != 0;
    if (*is_new) {
        block_release(block);
        block->origin = origin;
        PetscCall(open_context(block, place));
    }
    PetscCall(take_values(block, local, csr));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode block_update(Block *block, Mat whole, strata_context_options place, bool *is_new)
{
    MatType type = NULL;
    PetscBool is_aij = PETSC_FALSE;
    PetscFunctionBegin;
    /* PETSc's accessors for AIJ take any matrix for one. */
    PetscCall(MatGetType(whole, &type));
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)whole, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    PetscCheck(is_aij, PetscObjectComm((PetscObject)whole), PETSC_ERR_SUP,
               "Strata takes AIJ matrices, and this one is %s; use -mat_type aij or aijcusparse",
               type);

    Mat local = NULL;
    PetscInt rows = 0;
    PetscInt cols = 0;
    const PetscInt *offsets = NULL;
    const PetscInt *columns = NULL;
    PetscBool done = PETSC_FALSE;
    PetscCall(MatGetDiagonalBlock(whole, &local));
    PetscCall(MatGetSize(local, NULL, &cols));
    PetscCall(MatGetRowIJ(local, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "%s does not give its pattern", type);
    const strata_csr csr = {.size = sizeof csr,
                            .rows = rows,
                            .cols = cols,
                            .nnz = offsets[rows],
                            .row_offsets = offsets,
                            .col_indices = columns,
                            .type = scalar_type,
                            .index = sizeof(PetscInt) == 8 ? STRATA_I64 : STRATA_I32};
    PetscCall(follow(block, local, csr, place, is_new));
    PetscCall(
        MatRestoreRowIJ(local, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscFunctionReturn(PETSC_SUCCESS);
}

typedef struct {
    const PetscScalar *b;
    PetscScalar *x;
    PetscMemType b_memory;
    PetscMemType x_memory;
} Vectors;

static strata_memory memory_of(PetscMemType memory)
{
    return PetscMemTypeDevice(memory) ? STRATA_DEVICE : STRATA_HOST;
}

static PetscErrorCode apply_to_arrays(Block *block, strata_precond *precond, strata_op op,
                                      Vectors vectors)
{
    const strata_memory from = memory_of(vectors.b_memory);
    const strata_memory to = memory_of(vectors.x_memory);
    PetscFunctionBegin;
    if (block->info.backend == STRATA_BACKEND_CPU ||
        (from == STRATA_DEVICE && to == STRATA_DEVICE)) {
        STRATA_CALL(strata_precond_apply(precond, op, vectors.b, vectors.x));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    strata_context *context = block->context;
    const int64_t bytes = block->origin.rows * (int64_t)sizeof(PetscScalar);
    if (block->staging == NULL) {
        STRATA_CALL(strata_buffer_create(context, bytes, &block->staging));
    }
    STRATA_CALL(strata_buffer_copy(context, bytes, from, vectors.b, STRATA_DEVICE, block->staging));
    STRATA_CALL(strata_precond_apply(precond, op, block->staging, block->staging));
    STRATA_CALL(strata_buffer_copy(context, bytes, STRATA_DEVICE, block->staging, to, vectors.x));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode block_apply(Block *block, strata_precond *precond, strata_op op, Vec b, Vec x)
{
    Vectors vectors = {.b_memory = PETSC_MEMTYPE_HOST, .x_memory = PETSC_MEMTYPE_HOST};
    PetscFunctionBegin;
    /* Device vectors can be used where they are only in the order of PETSc's stream. */
    if (block->origin.device_values == NULL) {
        PetscCall(VecGetArrayRead(b, &vectors.b));
        PetscCall(VecGetArrayWrite(x, &vectors.x));
        PetscCall(apply_to_arrays(block, precond, op, vectors));
        PetscCall(VecRestoreArrayWrite(x, &vectors.x));
        PetscCall(VecRestoreArrayRead(b, &vectors.b));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    void *stream = NULL;
    PetscCall(get_stream(&stream));
    PetscCheck(stream == block->origin.stream, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
               "Strata was set up under another PetscDeviceContext; make that one current");
    PetscCall(VecGetArrayReadAndMemType(b, &vectors.b, &vectors.b_memory));
    PetscCall(VecGetArrayWriteAndMemType(x, &vectors.x, &vectors.x_memory));
    PetscCall(apply_to_arrays(block, precond, op, vectors));
    PetscCall(VecRestoreArrayWriteAndMemType(x, &vectors.x));
    PetscCall(VecRestoreArrayReadAndMemType(b, &vectors.b));
    PetscFunctionReturn(PETSC_SUCCESS);
}

void block_release(Block *block)
{
    strata_matrix_destroy(block->matrix);
    strata_buffer_destroy(block->context, block->offsets);
    strata_buffer_destroy(block->context, block->columns);
    strata_buffer_destroy(block->context, block->staging);
    strata_context_destroy(block->context);
    *block = (Block){0};
}
