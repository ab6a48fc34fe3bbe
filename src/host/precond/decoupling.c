#include "precond/decoupling.h"

#include "common/contract/coupling_ops.h"
#include "core/arguments.h"
#include "matrix/facts.h"
#include "precond/precond.h"

#include <inttypes.h>
#include <strata/algebra.h>

enum { LARGEST_NODE = 32 };

static strata_status find_size(const PrecondSettings *settings, const strata_matrix *a,
                               int32_t *size)
{
    const int32_t rows = a->pattern->csr.rows;
    *size = (int32_t)settings->unknowns_per_node;
    TRY(*size == AUTO ? matrix_block_size(a, size) : STRATA_OK);
    if (*size < 2 || *size > LARGEST_NODE) {
        return FAIL(
            STRATA_ERROR_UNSUPPORTED,
            "CPR needs nodes of 2 to %d unknowns, but the block size is %d%s", LARGEST_NODE, *size,
            *size < 2 ? "; state it on the matrix, or as this CPR's unknowns_per_node" : "");
    }
    REQUIRE(settings->pressure < *size,
            "precond.pressure is %" PRId64 ", but a node has only %d unknowns, counting from 0",
            settings->pressure, *size);
    return check_count((int64_t)rows * *size, "the number of entries in the diagonal blocks");
}

/* A matrix with a row for each node, and ones where `shape` says. The caller destroys it, even
 * after a failure. */
static strata_status create_ones(const strata_matrix *a, NodeShape shape, strata_matrix **made)
{
    const int32_t rows = shape.nodes;
    const int32_t entries = rows * shape.length;
    TRY(matrix_new(a->context, a->type, rows, a->pattern->csr.cols, made));
    strata_matrix *matrix = *made;
    Pattern *pattern = matrix->pattern;
    matrix->base = a->base;
    matrix->values = arena_values(&matrix->arena, a->type, entries);
    TRY(arena_status(&matrix->arena));
    const NodeRows out = {shape, a->type, ARENA_ARRAY(&pattern->arena, int32_t, (size_t)rows + 1),
                          ARENA_ARRAY(&pattern->arena, int32_t, entries), matrix->values};
    TRY(arena_status(&pattern->arena));
    pattern->csr = (Csr){rows, pattern->csr.cols, entries, out.offsets, out.columns};
    TRY(a->context->backend->coupling->write_node_rows(a->context, out));
    return matrix_complete(matrix);
}

static strata_status create_injector(Decoupling *decoupling, const strata_matrix *a, int32_t nodes)
{
    strata_matrix *selector = NULL;
    strata_status status =
        create_ones(a, (NodeShape){nodes, decoupling->size, decoupling->pressure, 1}, &selector);
    status =
        status == STRATA_OK ? strata_matrix_transpose(selector, &decoupling->injector) : status;
    strata_matrix_destroy(selector);
    return status;
}

/* R's values are still all ones, so P times them marks the pressures. */
static strata_status create_diagonal(Decoupling *decoupling, Arena *arena, const strata_matrix *a)
{
    PrecondSettings settings = settings_default().precond;
    settings.kind = STRATA_PRECOND_JACOBI;
    settings.unknowns_per_node = decoupling->size;
    TRY(precond_analyze(a, &settings, NULL, &decoupling->diagonal));
    decoupling->pressure_marks = arena_values(arena, a->type, a->pattern->csr.rows);
    TRY(arena_status(arena));
    return matrix_apply(decoupling->injector, STRATA_PLAIN, 1, decoupling->weights->values, 0,
                        decoupling->pressure_marks);
}

strata_status decoupling_create(Decoupling *decoupling, strata_precond *precond,
                                const strata_matrix *a)
{
    TRY(find_size(&precond->settings, a, &decoupling->size));
    const int32_t size = decoupling->size;
    const int32_t nodes = a->pattern->csr.rows / size;
    decoupling->pressure = (int32_t)precond->settings.pressure;
    TRY(create_ones(a, (NodeShape){nodes, size, 0, size}, &decoupling->weights));
    TRY(create_injector(decoupling, a, nodes));
    if (precond->settings.weights == WEIGHTS_DIAGONAL) {
        TRY(create_diagonal(decoupling, &precond->arena, a));
    }
    return decoupling_load(decoupling, a);
}

/* The pressure's row of D^-1 cancels the node's other unknowns: these are the quasi-IMPES weights.
 */
strata_status decoupling_load(const Decoupling *decoupling, const strata_matrix *a)
{
    if (decoupling->diagonal == NULL) {
        return STRATA_OK;
    }
    const Operator *inverse = &decoupling->diagonal->inverse;
    TRY(precond_update(decoupling->diagonal, a, false));
    TRY(inverse->apply(inverse, STRATA_TRANSPOSED,
                       (Columns){1, dense_vector(decoupling->pressure_marks),
                                 dense_vector(decoupling->weights->values)}));
    return matrix_values_written(decoupling->weights);
}

strata_status decoupling_check(const Decoupling *decoupling, strata_pivot_report *report)
{
    PrecondSettings used;
    return decoupling->diagonal != NULL ? precond_check(decoupling->diagonal, report, &used)
                                        : STRATA_OK;
}

void decoupling_release(const Decoupling *decoupling)
{
    strata_precond_destroy(decoupling->diagonal);
    strata_matrix_destroy(decoupling->weights);
    strata_matrix_destroy(decoupling->injector);
}
