#include "core/problem.h"

#include "applications/applications.h"
#include "core/block_shapes.h"
#include "core/gallery.h"
#include "core/vector.h"
#include "peer/sparse.h"
#include "shapes/shapes.h"

#include <inttypes.h>

/* More than the peer holds at once, in factors and in GMRES's basis. */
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

/* `imaginary` may be NULL. */
static bool upload_values(Scope *scope, const double *real, const double *imaginary, int64_t count,
                          void **values)
{
    const Space space = {scope->device, count};
    TRY(scope_allocate(scope, value_bytes(space.device, count), values));
    if (!is_complex(space.device)) {
        return vector_upload(space, real, *values);
    }
    Scope scratch = {.device = space.device};
    double *parts = scope_host(&scratch, (size_t)count * sizeof(double[2]));
    for (int64_t k = 0; k < count; k++) {
        parts[2 * k] = real[k];
        parts[2 * k + 1] = imaginary != NULL ? imaginary[k] : 0;
    }
    const bool sent = vector_upload(space, parts, *values);
    scope_unwind(&scratch, 0);
    return sent;
}

static bool upload_matrix(Scope *scope, const Application *host, Operand *a)
{
    const int64_t nnz = host->offsets[host->rows];
    void *offsets = NULL;
    void *columns = NULL;
    void *values = NULL;
    TRY(upload_indices(scope, host->offsets, host->rows + 1, &offsets));
    TRY(upload_indices(scope, host->columns, nnz, &columns));
    TRY(upload_values(scope, host->values, host->imaginary, nnz, &values));
    a->csr = (strata_csr){.size = sizeof a->csr,
                          .rows = host->rows,
                          .cols = host->rows,
                          .nnz = nnz,
                          .row_offsets = offsets,
                          .col_indices = columns,
                          .values = values,
                          .type = scope->device->type,
                          .index = STRATA_I32,
                          .memory = STRATA_DEVICE};
    return operand_borrow(scope, a);
}

static bool upload_application(Scope *scope, const Application *host, Problem *problem)
{
    if (host->imaginary != NULL && !is_complex(scope->device)) {
        return FAIL("%s is complex; give --type c128 or c64", problem->source.name);
    }
    const int64_t nodes = host->rows / host->block_size;
    TRY(upload_matrix(scope, host, &problem->a));
    TRY(upload_values(scope, host->b, NULL, host->rows, &problem->b));
    problem->facts.block_size = host->block_size > 1 ? host->block_size : 0;
    if (host->fields != NULL) {
        TRY(upload_indices(scope, host->fields, host->rows, &problem->facts.fields));
    }
    if (host->schur != NULL) {
        TRY(upload_matrix(scope, host->schur, &problem->facts.schur));
    }
    return host->coordinates == NULL ||
           upload_values(scope, host->coordinates, NULL, DIMENSIONS * nodes,
                         &problem->facts.coordinates);
}

static bool refuse_size(const Source *source)
{
    return FAIL("%s cannot be made at size %" PRId64 ": it is below 2, or too large", source->name,
                source->size);
}

static bool load_application(Scope *scope, Problem *problem)
{
    const Source *source = &problem->source;
    Application host;
    const bool loaded = application_create(source->name, source->size, 0, &host)
                            ? upload_application(scope, &host, problem)
                            : refuse_size(source);
    application_free(&host);
    return loaded;
}

/* Strata owns the arrays, as it does the gallery's. */
static bool make_shape(const Device *device, const Source *source, strata_matrix **matrix)
{
    Scope scratch = {.device = device};
    Application host;
    Operand staged = {0};
    const bool made = shape_create(source->name, source->size, &host)
                          ? upload_matrix(&scratch, &host, &staged) &&
                                SUCCEEDS(strata_matrix_create(device->context, &staged.csr, matrix))
                          : refuse_size(source);
    application_free(&host);
    scope_unwind(&scratch, 0);
    return made;
}

/* A file, a shape, a block shape, or one of the gallery. */
static bool load_through_strata(Scope *scope, Problem *problem)
{
    const Device *device = scope->device;
    const Source *source = &problem->source;
    Operand *a = &problem->a;
    const char *gallery_name = NULL;
    if (source->is_shape) {
        TRY(make_shape(device, source, &a->matrix));
        scope_own(scope, a->matrix, release_matrix);
        TRY(turn_if_complex(device, a->matrix));
    } else if (source->nodes != NULL) {
        problem->facts.block_size = source->block_size;
        TRY(block_shape_create(device, source, &a->matrix));
        scope_own(scope, a->matrix, release_matrix);
    } else if (source->path != NULL) {
        TRY(strata_matrix_read(device->context, source->path, device->type, &a->matrix));
        scope_own(scope, a->matrix, release_matrix);
    } else {
        gallery_name = source->name;
        TRY(gallery_matrix(scope, source->name, source->size, &a->matrix));
    }
    a->csr = (strata_csr){.size = sizeof a->csr};
    TRY(strata_matrix_view(a->matrix, &a->csr));
    TRY(vector_zeros(scope, a->csr.rows, &problem->b));
    return SUCCEEDS(strata_gallery_rhs(a->matrix, gallery_name, STRATA_DEVICE, problem->b));
}

bool problem_load(Scope *scope, Source source, Problem *problem)
{
    *problem = (Problem){.source = source, .properties = {.size = sizeof problem->properties}};
    problem->records = scope_host(scope, sizeof *problem->records);
    problem->kept = scope_host(scope, sizeof *problem->kept);
    problem->kept->scope = scope;
    if (source.is_application) {
        TRY(load_application(scope, problem));
    } else {
        TRY(load_through_strata(scope, problem));
    }
    return SUCCEEDS(strata_matrix_inspect(problem->a.matrix, &problem->properties));
}

int64_t problem_matrix_bytes(const Problem *problem)
{
    const strata_csr *a = &problem->a.csr;
    const int64_t value = strata_type_bytes(a->type);
    return a->nnz * value + (a->nnz + a->rows + 1) * (int64_t)sizeof(int32_t);
}

bool problem_warm_pool(const Device *device, const Problem *problem)
{
    const size_t vector_bytes = value_bytes(device, problem->a.csr.rows + 1);
    return device_warm_pool(device, POOLED_MATRICES * (size_t)problem_matrix_bytes(problem) +
                                        POOLED_VECTORS * vector_bytes);
}

const char *problem_lacks(const Problem *problem, Needs needs)
{
    const strata_csr *a = &problem->a.csr;
    const strata_matrix_properties *properties = &problem->properties;
    if (a->nnz == 0) {
        return "the matrix has no entries";
    }
    if (needs == NEEDS_BLOCKS) {
        return problem->facts.block_size > 0 ? NULL : "the matrix has no block size";
    }
    if (needs >= NEEDS_SQUARE && a->rows != a->cols) {
        return "the matrix is not square";
    }
    if (needs == NEEDS_SQUARING) {
        return problem->source.square_overflows ? "the product has 2^31 entries or more" : NULL;
    }
    if (needs >= NEEDS_DIAGONAL && properties->missing_diagonals > 0) {
        return "diagonal entries are missing";
    }
    if (needs >= NEEDS_SYMMETRIC_POSITIVE && !properties->hermitian) {
        return a->type == STRATA_C128 || a->type == STRATA_C64 ? "the matrix is not Hermitian"
                                                               : "the matrix is not symmetric";
    }
    if (needs >= NEEDS_SYMMETRIC_POSITIVE && properties->positive_diagonals < a->rows) {
        return "the diagonal is not positive";
    }
    return NULL;
}
