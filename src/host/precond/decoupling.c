#include "precond/decoupling.h"

#include "common/contract/coupling_ops.h"
#include "core/arguments.h"
#include "core/transfer.h"
#include "matrix/facts.h"

#include <inttypes.h>
#include <strata/algebra.h>

static strata_status find_size(const PrecondSettings *settings, const strata_matrix *a,
                               int32_t *size)
{
    const int32_t rows = a->pattern->csr.rows;
    *size = (int32_t)settings->unknowns_per_node;
    TRY(*size == AUTO ? matrix_block_size(a, size) : STRATA_OK);
    REQUIRE(rows % *size == 0, "unknowns_per_node is %d, which does not divide the %d rows", *size,
            rows);
    if (*size < 2 || *size > LARGEST_INVERTED_BLOCK) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "CPR needs nodes of 2 to %d unknowns, but the block size is %d%s",
                    LARGEST_INVERTED_BLOCK, *size,
                    *size < 2 ? "; state it on the matrix, or as this CPR's unknowns_per_node"
                              : "");
    }
    REQUIRE(settings->pressure < *size,
            "precond.pressure is %" PRId64 ", but a node has only %d unknowns, counting from 0",
            settings->pressure, *size);
    return check_count((int64_t)rows * *size, "the number of entries in the diagonal blocks");
}

/* The caller destroys it, even after a failure. */
static strata_status create_ones(const strata_matrix *a, NodeShape shape, strata_matrix **made)
{
    const int32_t rows = shape_rows(shape);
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
        create_ones(a, (NodeShape){nodes, decoupling->size, 1, decoupling->pressure, 1}, &selector);
    status =
        status == STRATA_OK ? strata_matrix_transpose(selector, &decoupling->injector) : status;
    strata_matrix_destroy(selector);
    return status;
}

strata_status decoupling_create(Decoupling *decoupling, strata_precond *precond,
                                const strata_matrix *a)
{
    TRY(find_size(&precond->settings, a, &decoupling->size));
    const int32_t size = decoupling->size;
    const int32_t nodes = a->pattern->csr.rows / size;
    decoupling->pressure = (int32_t)precond->settings.pressure;
    decoupling->weighs_by_diagonal = precond->settings.weights == WEIGHTS_DIAGONAL;
    decoupling->log = ARENA_ARRAY(&precond->arena, PivotLog, 1);
    TRY(arena_status(&precond->arena));
    TRY(create_ones(a, (NodeShape){nodes, size, size, 0, size}, &decoupling->inverse));
    TRY(create_ones(a, (NodeShape){nodes, size, 1, 0, size}, &decoupling->weights));
    TRY(create_injector(decoupling, a, nodes));
    return decoupling_load(decoupling, a);
}

/* The pressure's row of D^-1 cancels the node's other unknowns: these are the quasi-IMPES weights.
 */
strata_status decoupling_load(const Decoupling *decoupling, const strata_matrix *a)
{
    const BlockInversion work = {
        .a = sparse_of(a),
        .size = decoupling->size,
        .inverses = decoupling->inverse->values,
        .kept_row = decoupling->pressure,
        .kept = decoupling->weighs_by_diagonal ? decoupling->weights->values : NULL,
        .log = decoupling->log};
    TRY(device_fill(a->context, work.log, PIVOT_LOG_CLEAR, sizeof *work.log));
    TRY(a->context->backend->coupling->invert_blocks(a->context, work));
    TRY(matrix_values_written(decoupling->inverse));
    return matrix_values_written(decoupling->weights);
}

strata_status decoupling_check(const Decoupling *decoupling, strata_pivot_report *report)
{
    const strata_matrix *inverse = decoupling->inverse;
    PivotLog log = {0};
    TRY(host_copy(inverse->context, &log, decoupling->log, sizeof log));
    if (!pivot_log_failed(log)) {
        return STRATA_OK;
    }
    const int64_t node = log.first_failed_row;
    report->failed_row = node * decoupling->size;
    return FAIL_AT_ROW(STRATA_ERROR_PIVOT, report->failed_row,
                       "the diagonal block of node %" PRId64 ", which starts at %s, is singular or "
                       "holds a NaN or an Inf; use another preconditioner than CPR",
                       node + inverse->base, row_name(report->failed_row, inverse->base).text);
}

void decoupling_release(const Decoupling *decoupling)
{
    strata_matrix_destroy(decoupling->inverse);
    strata_matrix_destroy(decoupling->weights);
    strata_matrix_destroy(decoupling->injector);
}
