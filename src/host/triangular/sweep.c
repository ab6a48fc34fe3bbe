/* A sparse triangular solve, or sweep, as a public object. kernels/sweep/sweep.h has the method. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/matrix.h"
#include "triangular/substitution.h"

#include <strata/sweep.h>

struct strata_sweep {
    Arena arena;
    int32_t base;
    void *snapshot;
    PivotLog *log;
    Substitution substitution;
};

static strata_status analyze(strata_sweep *sweep, const strata_matrix *matrix, strata_triangle side,
                             const strata_sweep_options *options)
{
    Pattern *pattern = matrix->pattern;
    Substitution *substitution = &sweep->substitution;
    substitution->arena = &sweep->arena;
    substitution->pattern = pattern_retain(pattern);
    if (!options->unit_diagonal) {
        TRY(pattern_require_diagonal(pattern, matrix->base, "a sweep whose diagonal is not unit"));
    }
    TRY(schedule_find(&sweep->arena, pattern, side, &substitution->schedule));

    sweep->base = matrix->base;
    sweep->snapshot = arena_values(&sweep->arena, matrix->type, pattern->csr.nnz);
    sweep->log = ARENA_ARRAY(&sweep->arena, PivotLog, 1);
    TRY(arena_status(&sweep->arena));
    substitution->system = (TriangularSystem){.type = matrix->type,
                                              .triangle = pattern_triangle(pattern, side),
                                              .unit_diagonal = options->unit_diagonal != 0,
                                              .values = sweep->snapshot,
                                              .log = sweep->log,
                                              .stored = matrix->type};
    TRY(substitution_prepare(substitution, STRATA_PLAIN, options->block_width));
    if (options->transposed_use) {
        TRY(substitution_prepare(substitution, STRATA_TRANSPOSED, options->block_width));
    }
    return strata_sweep_update(sweep, matrix);
}

strata_status strata_sweep_create(const strata_matrix *matrix, strata_triangle triangle,
                                  const strata_sweep_options *options, strata_sweep **sweep)
{
    TRACE("sweep analyze");
    REQUIRE_GIVEN(sweep);
    *sweep = NULL;
    TRY(matrix_require_square(matrix, "a sweep"));
    TRY(check_tag(triangle, STRATA_UPPER, "triangle"));
    strata_sweep_options chosen;
    TRY(READ_STRUCT(options, &chosen));
    TRY(check_count(chosen.block_width, "block_width"));

    void *memory = NULL;
    TRY(context_new_object(matrix->context, sizeof(strata_sweep), &memory));
    strata_sweep *made = memory;
    made->arena.context = matrix->context;
    const strata_status status =
        ON_DEVICE(matrix->context, analyze(made, matrix, triangle, &chosen));
    if (status != STRATA_OK) {
        strata_sweep_destroy(made);
        return status;
    }
    *sweep = made;
    return STRATA_OK;
}

void strata_sweep_destroy(strata_sweep *sweep)
{
    if (sweep != NULL) {
        arena_release(&sweep->arena, STRATA_OK);
        pattern_release(sweep->substitution.pattern);
        context_free_object(sweep->arena.context, sweep);
    }
}

static strata_status take_values(strata_sweep *sweep, const strata_matrix *matrix)
{
    TRACE("sweep update");
    strata_context *context = sweep->arena.context;
    const TriangularSystem *system = &sweep->substitution.system;
    TRY(matrix_require_like(matrix, system->type, sweep->substitution.pattern));
    TRY(device_copy(context, sweep->snapshot, matrix->values,
                    value_bytes(system->type, system->triangle.csr.nnz)));
    TRY(device_fill(context, sweep->log, PIVOT_LOG_CLEAR, sizeof *sweep->log));
    if (!system->unit_diagonal) {
        TRY(context->backend->triangular->find_zero_diagonal(
            context, system->type, system->triangle, sweep->snapshot, sweep->log));
    }
    return substitution_load(&sweep->substitution);
}

strata_status strata_sweep_enqueue_update(strata_sweep *sweep, const strata_matrix *matrix)
{
    REQUIRE_GIVEN(sweep);
    return ON_DEVICE(sweep->arena.context, take_values(sweep, matrix));
}

strata_status strata_sweep_check(strata_sweep *sweep)
{
    REQUIRE_GIVEN(sweep);
    strata_context *context = sweep->arena.context;
    PivotLog log = {0};
    TRY(ON_DEVICE(context, host_copy(context, &log, sweep->log, sizeof log)));
    if (pivot_log_failed(log)) {
        return FAIL_AT_ROW(STRATA_ERROR_PIVOT, log.first_failed_row,
                           "zero diagonal in %s: the entry is 0 or too small to invert",
                           row_name(log.first_failed_row, sweep->base).text);
    }
    return STRATA_OK;
}

strata_status strata_sweep_update(strata_sweep *sweep, const strata_matrix *matrix)
{
    REQUIRE_GIVEN(sweep);
    strata_context *context = sweep->arena.context;
    TRY(ON_DEVICE(context, context_refuse_capture(context, "an update that waits")));
    TRY(strata_sweep_enqueue_update(sweep, matrix));
    return strata_sweep_check(sweep);
}

/* alpha T^-H b is the conjugate of conj(alpha) T^-T conj(b). */
static strata_status solve(strata_sweep *sweep, strata_op op, SweepVectors vectors)
{
    Substitution *substitution = &sweep->substitution;
    if (op != STRATA_CONJUGATE_TRANSPOSED) {
        return substitution_solve(substitution, op, vectors);
    }
    strata_context *context = sweep->arena.context;
    const ValueOps *ops = context->backend->values;
    const strata_type type = substitution->system.type;
    const int32_t rows = substitution->pattern->csr.rows;
    const SweepVectors in_place = {vectors.columns, conjugate(vectors.alpha), vectors.x, vectors.x};
    TRY(substitution_prepare(substitution, STRATA_TRANSPOSED, vectors.columns));
    TRY(ops->conjugate(context, type, rows, vectors.columns, vectors.b, vectors.x));
    TRY(substitution_solve(substitution, STRATA_TRANSPOSED, in_place));
    return ops->conjugate(context, type, rows, vectors.columns, vectors.x, vectors.x);
}

static strata_status check_and_solve(strata_sweep *sweep, strata_op op, strata_layout layout,
                                     int64_t width, Number alpha, const void *b, int64_t ldb,
                                     void *x, int64_t ldx)
{
    TRACE("sweep apply");
    REQUIRE_GIVEN(sweep);
    strata_context *context = sweep->arena.context;
    const TriangularSystem *system = &sweep->substitution.system;
    const int32_t rows = system->triangle.csr.rows;
    TRY(check_op(system->type, &op, "op"));
    TRY(check_factor(sweep->substitution.system.type, alpha, "alpha"));
    SweepVectors vectors = {.columns = (int32_t)width, .alpha = alpha};
    TRY(check_in_place_pair(
        context, system->type, (BlockArgument){"b", b, layout, rows, width, ldb},
        (BlockArgument){"x", x, layout, rows, width, ldx}, &vectors.b, &vectors.x));
    return ON_DEVICE(context, solve(sweep, op, vectors));
}

strata_status strata_sweep_apply_block(strata_sweep *sweep, strata_op op, strata_layout layout,
                                       int64_t width, double alpha, const void *b, int64_t ldb,
                                       void *x, int64_t ldx)
{
    return check_and_solve(sweep, op, layout, width, alpha, b, ldb, x, ldx);
}

strata_status strata_sweep_apply_block_complex(strata_sweep *sweep, strata_op op,
                                               strata_layout layout, int64_t width,
                                               const void *alpha, const void *b, int64_t ldb,
                                               void *x, int64_t ldx)
{
    Number factor = 0;
    TRY(read_factor(alpha, "alpha", &factor));
    return check_and_solve(sweep, op, layout, width, factor, b, ldb, x, ldx);
}

strata_status strata_sweep_apply(strata_sweep *sweep, strata_op op, double alpha, const void *b,
                                 void *x)
{
    return strata_sweep_apply_block(sweep, op, STRATA_ROW_MAJOR, 1, alpha, b, 1, x, 1);
}
