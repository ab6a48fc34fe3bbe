#include "block.h"

#include <petscdevice.h>

/* Older versions do not give their stream away, and 64-bit indices would have to be narrowed. */
#if PETSC_VERSION_GE(3, 20, 0) && !defined(PETSC_USE_64BIT_INDICES)
#define CAN_BORROW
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
    PetscCall(identity_of(local, &origin.identity));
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
    Mat local = NULL;
    PetscInt rows = 0;
    PetscInt cols = 0;
    const PetscInt *offsets = NULL;
    const PetscInt *columns = NULL;
    PetscBool done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatGetDiagonalBlock(whole, &local));
    PetscCall(MatGetSize(local, NULL, &cols));
    PetscCall(MatGetRowIJ(local, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "the matrix does not give its pattern");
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
    Columns columns;
    PetscMemType b_memory;
    PetscMemType x_memory;
} Arrays;

static strata_memory memory_of(PetscMemType memory)
{
    return PetscMemTypeDevice(memory) ? STRATA_DEVICE : STRATA_HOST;
}

static PetscErrorCode apply_to_arrays(Block *block, Inverse inverse, Arrays arrays)
{
    const strata_memory from = memory_of(arrays.b_memory);
    const strata_memory to = memory_of(arrays.x_memory);
    const Columns given = arrays.columns;
    const PetscInt rows = (PetscInt)block->origin.rows;
    PetscFunctionBegin;
    if (rows == 0) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    if (block->info.backend == STRATA_BACKEND_CPU ||
        (from == STRATA_DEVICE && to == STRATA_DEVICE)) {
        STRATA_CALL(inverse.apply(inverse.object, inverse.op, given));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    strata_context *context = block->context;
    const int64_t bytes = rows * (int64_t)sizeof(PetscScalar);
    if (block->staging == NULL) {
        STRATA_CALL(strata_buffer_create(context, 2 * bytes, &block->staging));
    }
    PetscScalar *in = block->staging;
    PetscScalar *out = in + rows;
    for (int64_t j = 0; j < given.width; j++) {
        STRATA_CALL(
            strata_buffer_copy(context, bytes, from, given.b + j * given.ldb, STRATA_DEVICE, in));
        STRATA_CALL(inverse.apply(inverse.object, inverse.op, (Columns){1, in, rows, out, rows}));
        STRATA_CALL(
            strata_buffer_copy(context, bytes, STRATA_DEVICE, out, to, given.x + j * given.ldx));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Device vectors can be used where they are only in the order of PETSc's stream. */
static PetscErrorCode check_stream(const Block *block)
{
    void *stream = NULL;
    PetscFunctionBegin;
    PetscCall(get_stream(&stream));
    PetscCheck(stream == block->origin.stream, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
               "Strata was set up under another PetscDeviceContext; make that one current");
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode block_apply(Block *block, Inverse inverse, Vec b, Vec x)
{
    const PetscInt rows = (PetscInt)block->origin.rows;
    Arrays arrays = {{1, NULL, rows, NULL, rows}, PETSC_MEMTYPE_HOST, PETSC_MEMTYPE_HOST};
    Columns *columns = &arrays.columns;
    PetscFunctionBegin;
    if (block->origin.device_values == NULL) {
        PetscCall(VecGetArrayRead(b, &columns->b));
        PetscCall(VecGetArrayWrite(x, &columns->x));
        PetscCall(apply_to_arrays(block, inverse, arrays));
        PetscCall(VecRestoreArrayWrite(x, &columns->x));
        PetscCall(VecRestoreArrayRead(b, &columns->b));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(check_stream(block));
    PetscCall(VecGetArrayReadAndMemType(b, &columns->b, &arrays.b_memory));
    PetscCall(VecGetArrayWriteAndMemType(x, &columns->x, &arrays.x_memory));
    PetscCall(apply_to_arrays(block, inverse, arrays));
    PetscCall(VecRestoreArrayWriteAndMemType(x, &columns->x));
    PetscCall(VecRestoreArrayReadAndMemType(b, &columns->b));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode block_apply_dense(Block *block, Inverse inverse, Mat b, Mat x)
{
    Arrays arrays = {.b_memory = PETSC_MEMTYPE_HOST, .x_memory = PETSC_MEMTYPE_HOST};
    Columns *columns = &arrays.columns;
    PetscFunctionBegin;
    PetscCall(MatGetSize(b, NULL, &columns->width));
    PetscCall(MatDenseGetLDA(b, &columns->ldb));
    PetscCall(MatDenseGetLDA(x, &columns->ldx));
#ifdef CAN_BORROW
    if (block->origin.device_values != NULL) {
        PetscCall(check_stream(block));
        PetscCall(MatDenseGetArrayReadAndMemType(b, &columns->b, &arrays.b_memory));
        PetscCall(MatDenseGetArrayWriteAndMemType(x, &columns->x, &arrays.x_memory));
        PetscCall(apply_to_arrays(block, inverse, arrays));
        PetscCall(MatDenseRestoreArrayWriteAndMemType(x, &columns->x));
        PetscCall(MatDenseRestoreArrayReadAndMemType(b, &columns->b));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
#endif
    PetscCall(MatDenseGetArrayRead(b, &columns->b));
    PetscCall(MatDenseGetArrayWrite(x, &columns->x));
    PetscCall(apply_to_arrays(block, inverse, arrays));
    PetscCall(MatDenseRestoreArrayWrite(x, &columns->x));
    PetscCall(MatDenseRestoreArrayRead(b, &columns->b));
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
