#include "core/block_shapes.h"

#include "core/gallery.h"
#include "core/vector.h"

static const double off_diagonal = 0.05;

const Source block_shapes[] = {
    {.name = "blocks2", .nodes = "grid3d-7", .size = 100, .block_size = 2},
    {.name = "blocks3", .nodes = "grid3d-7", .size = 100, .block_size = 3},
    {.name = "blocks5", .nodes = "grid3d-7", .size = 64, .block_size = 5},
    {.name = "blocks3-27", .nodes = "grid3d-27", .size = 64, .block_size = 3},
    {.name = "blocks8", .nodes = "grid3d-7", .size = 48, .block_size = 8},
    {0},
};

static bool build(Scope *scratch, const Source *source, strata_matrix **matrix)
{
    const Device *device = scratch->device;
    strata_matrix *nodes = NULL;
    TRY(gallery_matrix(scratch, source->nodes, source->size, &nodes));
    strata_csr csr = {.size = sizeof csr};
    TRY(strata_matrix_view(nodes, &csr));

    const int64_t size = source->block_size;
    const int64_t count = csr.nnz * size * size;
    const int64_t parts = part_count(device, 1);
    double *scalars = scope_host(scratch, (size_t)(parts * csr.nnz) * sizeof(double));
    double *blocks = scope_host(scratch, (size_t)(parts * count) * sizeof(double));
    TRY(vector_download((Space){device, csr.nnz}, csr.values, scalars));
    double *next = blocks;
    for (int64_t e = 0; e < csr.nnz; e++) {
        for (int64_t i = 0; i < size; i++) {
            for (int64_t j = 0; j < parts * size; j++) {
                *next++ = scalars[parts * e + j % parts] * (i == j / parts ? 1 : off_diagonal);
            }
        }
    }
    void *values = NULL;
    TRY(scope_allocate(scratch, value_bytes(device, count), &values));
    TRY(vector_upload((Space){device, count}, blocks, values));
    csr.values = values;
    csr.block_size = source->block_size;
    return SUCCEEDS(strata_matrix_create(device->context, &csr, matrix));
}

bool block_shape_create(const Device *device, const Source *source, strata_matrix **matrix)
{
    Scope scratch = {.device = device};
    const bool built = build(&scratch, source, matrix);
    scope_unwind(&scratch, 0);
    return built;
}
