#include "ordering/host_matrix.h"

#include "core/arguments.h"
#include "core/transfer.h"

/* The product of two such scales is still within f32's range. */
static const double largest_f32_scale = 1e19;

strata_status host_pattern_fetch(Arena *scratch, Csr csr, Csr *host)
{
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, (size_t)csr.rows + 1);
    int32_t *columns = HOST_ARRAY_IN(scratch, int32_t, csr.nnz);
    TRY(arena_status(scratch));
    *host = (Csr){csr.rows, csr.cols, csr.nnz, offsets, columns};
    TRY(host_copy(scratch->context, offsets, csr.offsets,
                  index_bytes(STRATA_I32, (int64_t)csr.rows + 1)));
    return host_copy(scratch->context, columns, csr.columns, index_bytes(STRATA_I32, csr.nnz));
}

strata_status host_matrix_fetch(Arena *scratch, const strata_matrix *matrix, HostMatrix *host)
{
    strata_context *context = matrix->context;
    const Csr csr = matrix->pattern->csr;
    TRY(context_refuse_capture(context, "an analysis on the host"));
    double *magnitudes = HOST_ARRAY_IN(scratch, double, csr.nnz);
    void *values = arena_host(scratch, value_bytes(matrix->type, csr.nnz));
    TRY(arena_status(scratch));
    TRY(host_pattern_fetch(scratch, csr, &host->csr));
    TRY(host_copy(context, values, matrix->values, value_bytes(matrix->type, csr.nnz)));
    for (int32_t e = 0; e < csr.nnz; e++) {
        const double size = load_magnitude(matrix->type, values, e);
        magnitudes[e] = isfinite(size) ? size : 1;
    }
    *host = (HostMatrix){host->csr, magnitudes, matrix->base, false};
    return STRATA_OK;
}

strata_status host_matrix_mirror(Arena *scratch, HostMatrix lower, HostMatrix *whole)
{
    const Csr csr = lower.csr;
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, (size_t)csr.rows + 2);
    TRY(arena_status(scratch));
    int64_t nnz = 0;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1] && csr.columns[e] <= row; e++) {
            offsets[row + 2]++;
            offsets[csr.columns[e] + 2] += csr.columns[e] < row;
            nnz += csr.columns[e] < row ? 2 : 1;
        }
    }
    TRY(check_count(nnz, "the number of entries in both triangles"));
    int32_t *columns = HOST_ARRAY_IN(scratch, int32_t, nnz);
    double *magnitudes = HOST_ARRAY_IN(scratch, double, nnz);
    TRY(arena_status(scratch));

    /* Each cursor ends where the next row begins. */
    int32_t *cursors = offsets + 1;
    accumulate_offsets(cursors, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1] && csr.columns[e] <= row; e++) {
            const int32_t column = csr.columns[e];
            magnitudes[cursors[row]] = lower.magnitudes[e];
            columns[cursors[row]++] = column;
            if (column < row) {
                magnitudes[cursors[column]] = lower.magnitudes[e];
                columns[cursors[column]++] = row;
            }
        }
    }
    *whole = (HostMatrix){
        {csr.rows, csr.cols, (int32_t)nnz, offsets, columns}, magnitudes, lower.base, true};
    return STRATA_OK;
}

strata_status scales_write(Arena *scratch, strata_type type, const double *scales,
                           const int32_t *order, int32_t count, void *target)
{
    if (target == NULL) {
        return STRATA_OK;
    }
    void *typed = arena_host(scratch, value_bytes(type, count));
    TRY(arena_status(scratch));
    const double largest = is_single_precision(type) ? largest_f32_scale : INFINITY;
    for (int32_t k = 0; k < count; k++) {
        store(type, typed, k, fmax(fmin(scales[source_of(order, k)], largest), 1 / largest));
    }
    return host_copy(scratch->context, target, typed, value_bytes(type, count));
}
