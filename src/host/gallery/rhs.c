/* The right-hand sides of the gallery's problems. */
#include "common/scalar.h"
#include "core/arrays.h"
#include "core/transfer.h"
#include "gallery/problems.h"
#include "gallery/threads.h"
#include "matrix/matrix.h"

typedef struct {
    strata_type type;
    bool ones; /* Otherwise cos(k) + i sin(2k), or its real part. */
    void *values;
} HostVector;

static void *fill_vector(void *argument)
{
    const Share *share = argument;
    const HostVector *vector = share->job;
    for (int32_t k = share->first; k < share->end; k++) {
        const double imaginary = is_complex(vector->type) ? sin(2.0 * k) : 0;
        store(vector->type, vector->values, k, vector->ones ? 1 : make_number(cos(k), imaginary));
    }
    return NULL;
}

static strata_status write_rhs(strata_matrix *matrix, bool ones, strata_memory memory, void *b,
                               Arena *scratch)
{
    const Csr csr = matrix->pattern->csr;
    const int32_t length = ones ? csr.rows : csr.cols;
    const size_t bytes = value_bytes(matrix->type, length);
    const HostVector vector = {matrix->type, ones, arena_host(scratch, bytes)};
    TRY(arena_status(scratch));
    share_out(length, gallery_threads(length), fill_vector, &vector);
    if (ones) {
        return host_copy(matrix->context, b, vector.values, bytes);
    }
    const void *v = NULL;
    TRY(stage_input(scratch, STRATA_HOST, vector.values, bytes, &v));
    const size_t b_bytes = value_bytes(matrix->type, csr.rows);
    void *product = stage_output(scratch, memory, b, b_bytes);
    TRY(arena_status(scratch));
    TRY(matrix_apply(matrix, STRATA_PLAIN, 1, v, 0, product));
    return deliver_output(matrix->context, b, product, b_bytes);
}

strata_status strata_gallery_rhs(strata_matrix *matrix, const char *name, strata_memory memory,
                                 void *b)
{
    REQUIRE_GIVEN(matrix);
    const ProblemKind *kind = NULL;
    if (name != NULL) {
        TRY(gallery_find(name, &kind));
    }
    strata_context *context = matrix->context;
    TRY(check_values(context, memory, matrix->type, b, matrix->pattern->csr.rows, "b"));
    const bool ones = kind != NULL && kind->physics != NULL;
    Arena scratch = {.context = context};
    return ON_DEVICE(context,
                     arena_release(&scratch, write_rhs(matrix, ones, memory, b, &scratch)));
}
