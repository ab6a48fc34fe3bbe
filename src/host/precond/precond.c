/* What all preconditioners share: their life, their arguments and their pivot reports. */
#include "precond/precond.h"

#include "core/arguments.h"
#include "core/trace.h"
#include "core/transfer.h"

#include <inttypes.h>
#include <string.h>

static const PrecondMethods *const methods_by_kind[] = {
    [STRATA_PRECOND_NONE] = &identity_methods, [STRATA_PRECOND_JACOBI] = &jacobi_methods,
    [STRATA_PRECOND_ILU] = &ilu_methods,       [STRATA_PRECOND_IC] = &ic_methods,
    [STRATA_PRECOND_DILU] = &dilu_methods,     [STRATA_PRECOND_CHEBYSHEV] = &chebyshev_methods,
    [STRATA_PRECOND_AMG] = &multigrid_methods,
};

enum { LAST_KIND = sizeof methods_by_kind / sizeof(const PrecondMethods *) - 1, MAX_SWEEPS = 100 };

/* A positive definite matrix is diagonally dominant, once scaled, at a shift of its longest row's
 * length. In practice far less is enough, and each step past that costs iterations. */
static const double first_grown_shift = 0.004;
static const double shift_growth = 2;
static const double last_grown_shift = 1e3;

const char *strata_precond_name(strata_precond_kind kind)
{
    return (unsigned)kind <= LAST_KIND ? methods_by_kind[kind]->name : NULL;
}

/* Sets of kinds. */
enum {
    FILLED = 1 << STRATA_PRECOND_ILU | 1 << STRATA_PRECOND_IC,
    FACTORS = FILLED | 1 << STRATA_PRECOND_DILU,
    PIVOTED = FACTORS | 1 << STRATA_PRECOND_JACOBI,
};

#define OPTION(field) \
    #field, offsetof(strata_precond_options, field), sizeof((strata_precond_options){0}.field)

/* The kinds that each option applies to. One that is not here applies to all. */
static const struct {
    const char *name;
    size_t offset;
    size_t bytes;
    unsigned kinds;
} option_scopes[] = {
    {OPTION(shift), PIVOTED},
    {OPTION(relative_shift), PIVOTED},
    {OPTION(pivot_threshold), PIVOTED},
    {OPTION(insert_diagonal), PIVOTED},
    {OPTION(fill), FILLED},
    {OPTION(fill_limit), FILLED},
    {OPTION(grow_shift), FACTORS},
    {OPTION(multicolor), FACTORS},
    {OPTION(sweeps), FACTORS},
    {OPTION(store_f32), FACTORS | 1 << STRATA_PRECOND_CHEBYSHEV | 1 << STRATA_PRECOND_AMG},
    {OPTION(relaxation), 1 << STRATA_PRECOND_DILU},
    {OPTION(degree), 1 << STRATA_PRECOND_CHEBYSHEV},
    {OPTION(unknowns_per_node), 1 << STRATA_PRECOND_AMG},
};

static strata_status check_scopes(strata_precond_kind kind, const strata_precond_options *options)
{
    const int64_t unset = 0;
    for (size_t k = 0; k < sizeof option_scopes / sizeof *option_scopes; k++) {
        const char *field = (const char *)options + option_scopes[k].offset;
        REQUIRE((option_scopes[k].kinds & 1U << kind) != 0 ||
                    memcmp(field, &unset, option_scopes[k].bytes) == 0,
                "the option %s does not apply to %s", option_scopes[k].name,
                methods_by_kind[kind]->title);
    }
    return STRATA_OK;
}

static strata_status check_shifts(double shift, double relative_shift)
{
    REQUIRE(isfinite(shift), "shift is %g; it must be finite", shift);
    REQUIRE(isfinite(relative_shift), "relative_shift is %g; it must be finite", relative_shift);
    return STRATA_OK;
}

static strata_status check_options(const strata_precond_options *options)
{
    TRY(check_shifts(options->shift, options->relative_shift));
    REQUIRE(isfinite(options->pivot_threshold) && options->pivot_threshold >= 0,
            "pivot_threshold is %g; it must be finite and not negative", options->pivot_threshold);
    REQUIRE(options->fill >= 0, "fill is %" PRId64 "; it must not be negative", options->fill);
    REQUIRE(options->fill_limit >= 0, "fill_limit is %" PRId64 "; it must not be negative",
            options->fill_limit);
    REQUIRE(options->sweeps >= 0 && options->sweeps <= MAX_SWEEPS,
            "sweeps is %d; it must be from 0 to %d", options->sweeps, MAX_SWEEPS);
    REQUIRE(options->relaxation >= 0 && options->relaxation <= 1,
            "relaxation is %g; it must be from 0 to 1", options->relaxation);
    return check_count(options->block_width, "block_width");
}

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    if (precond->methods->needs_diagonal && precond->options.insert_diagonal) {
        TRY(pattern_split(precond->pattern));
        precond->inserted = precond->pattern->missing_diagonals;
    } else if (precond->methods->needs_diagonal) {
        TRY(pattern_require_diagonal(precond->pattern, precond->base, precond->methods->title));
    }
    precond->log = ARENA_ARRAY(&precond->arena, PivotLog, 1);
    TRY(arena_status(&precond->arena));
    return precond->methods->analyze(precond, matrix);
}

/* Ends a constructor: keeps *precond if `status` is OK, and otherwise destroys it. */
static strata_status keep_if_ok(strata_precond **precond, strata_status status)
{
    if (status != STRATA_OK) {
        strata_precond_destroy(*precond);
        *precond = NULL;
    }
    return status;
}

strata_status strata_precond_analyze(const strata_matrix *matrix, strata_precond_kind kind,
                                     const strata_precond_options *options,
                                     strata_precond **precond)
{
    TRACE("precond analyze");
    REQUIRE_GIVEN(precond);
    *precond = NULL;
    TRY(matrix_require_square(matrix, "a preconditioner"));
    TRY(check_tag(kind, LAST_KIND, "kind"));
    strata_precond_options chosen;
    TRY(READ_STRUCT(options, &chosen));
    TRY(check_options(&chosen));
    TRY(check_scopes(kind, &chosen));

    strata_context *context = matrix->context;
    void *memory = NULL;
    TRY(context_new_object(context, sizeof(strata_precond), &memory));
    *precond = memory;
    **precond = (strata_precond){
        .context = context,
        .references = 1,
        .arena = {.context = context},
        .kind = kind,
        .methods = methods_by_kind[kind],
        .options = chosen,
        .relative_shift = chosen.relative_shift,
        .pattern = pattern_retain(matrix->pattern),
        .type = matrix->type,
        .base = matrix->base,
    };
    return keep_if_ok(precond, ON_DEVICE(context, analyze(*precond, matrix)));
}

strata_status strata_precond_create(const strata_matrix *matrix, strata_precond_kind kind,
                                    const strata_precond_options *options, strata_precond **precond)
{
    TRY(strata_precond_analyze(matrix, kind, options, precond));
    return (*precond)->has_values ? STRATA_OK
                                  : keep_if_ok(precond, strata_precond_update(*precond, matrix));
}

void strata_precond_destroy(strata_precond *precond)
{
    if (precond == NULL || --precond->references > 0) {
        return;
    }
    if (precond->methods->release != NULL) {
        precond->methods->release(precond);
    }
    factorization_release(&precond->factorization);
    arena_release(&precond->arena, STRATA_OK);
    pattern_release(precond->pattern);
    context_free_object(precond->context, precond);
}

PivotRule precond_pivot_rule(const strata_precond *precond)
{
    return (PivotRule){.shift = precond->options.shift,
                       .relative_shift = precond->relative_shift,
                       .threshold = precond->options.pivot_threshold,
                       .must_be_positive = precond->factorization.rule.cholesky};
}

strata_status strata_precond_set_shift(strata_precond *precond, double shift, double relative_shift)
{
    REQUIRE_GIVEN(precond);
    TRY(check_shifts(shift, relative_shift));
    TRY(check_scopes(precond->kind,
                     &(strata_precond_options){.shift = shift, .relative_shift = relative_shift}));
    precond->relative_shift = relative_shift;
    precond->options.shift = shift;
    precond->options.relative_shift = relative_shift;
    return STRATA_OK;
}

static strata_status require_like(const strata_precond *precond, const strata_matrix *matrix)
{
    return ON_DEVICE(precond->context,
                     matrix_require_like(matrix, precond->type, precond->pattern));
}

static strata_status take_values(strata_precond *precond, const strata_matrix *matrix)
{
    TRACE("precond update");
    TRY(device_fill(precond->context, precond->log, PIVOT_LOG_CLEAR, sizeof *precond->log));
    TRY(precond->methods->update(precond, matrix->values));
    precond->used_shift = precond->relative_shift;
    precond->has_values = true;
    return STRATA_OK;
}

strata_status strata_precond_enqueue_update(strata_precond *precond, const strata_matrix *matrix)
{
    REQUIRE_GIVEN(precond);
    TRY(require_like(precond, matrix));
    return ON_DEVICE(precond->context, take_values(precond, matrix));
}

strata_status precond_require_values(const strata_precond *precond)
{
    REQUIRE_GIVEN(precond);
    REQUIRE(precond->has_values,
            "the preconditioner is only analysed; call strata_precond_update first");
    return STRATA_OK;
}

/* *index = items[*index], where NULL items stand for the identity. */
static strata_status look_up(const strata_precond *precond, const int32_t *items, int32_t *index)
{
    return items != NULL ? host_copy(precond->context, index, items + *index, sizeof *index)
                         : STRATA_OK;
}

static strata_status read_pivot(const strata_precond *precond, int32_t row, double *pivot)
{
    int32_t position = row;
    TRY(look_up(precond, precond->pivot_positions, &position));
    union {
        float f32;
        double f64;
    } copy = {0};
    TRY(host_copy(precond->context, &copy,
                  (const char *)precond->pivots + value_bytes(precond->type, position),
                  value_bytes(precond->type, 1)));
    *pivot = precond->type == STRATA_F64 ? copy.f64 : copy.f32;
    return STRATA_OK;
}

static strata_status read_report(const strata_precond *precond, strata_pivot_report *report)
{
    PivotLog log = {0};
    TRY(host_copy(precond->context, &log, precond->log, sizeof log));
    const Pattern *factors = precond->factorization.pattern;
    report->factor_entries = factors != NULL ? factors->csr.nnz : 0;
    report->relative_shift = precond->used_shift;
    report->inserted = precond->inserted;
    report->replaced = (int64_t)log.replaced_less_one + 1;
    report->failed_row = -1;
    if (!pivot_log_failed(log)) {
        return STRATA_OK;
    }
    int32_t row = (int32_t)log.first_failed_row;
    TRY(read_pivot(precond, row, &report->failed_pivot));
    TRY(look_up(precond, precond->factorization.colouring.order, &row));
    report->failed_row = row;
    return STRATA_OK;
}

static strata_status report_failure(const strata_precond *precond, int64_t row, double pivot)
{
    const char *fault = pivot == 0 ? "zero" : "vanishing";
    const char *remedy = "shift the diagonal, or use another preconditioner";
    if (!isfinite(pivot)) {
        fault = "non-finite";
        remedy = "the matrix holds a NaN or an Inf, or the elimination overflowed";
    } else if (pivot < 0 && precond->factorization.rule.cholesky) {
        fault = "negative";
    } else if (precond->options.store_f32 && precond->type == STRATA_F64 && isfinite(1 / pivot)) {
        fault = "badly scaled";
        remedy = "the factors pass the range of f32, so scale the matrix or leave out store_f32";
    }
    return FAIL_AT_ROW(STRATA_ERROR_PIVOT, row, "%s pivot in %s: %s met %g there; %s", fault,
                       row_name(row, precond->base).text, precond->methods->title, pivot, remedy);
}

strata_status strata_precond_check(strata_precond *precond, strata_pivot_report *report)
{
    TRACE("precond check");
    TRY(precond_require_values(precond));
    strata_pivot_report result = {0};
    TRY(ON_DEVICE(precond->context, read_report(precond, &result)));
    if (report != NULL) {
        TRY(WRITE_STRUCT(report, &result));
    }
    return result.failed_row >= 0 ? report_failure(precond, result.failed_row, result.failed_pivot)
                                  : STRATA_OK;
}

static strata_status try_shift(strata_precond *precond, const strata_matrix *matrix, double shift,
                               strata_pivot_report *report)
{
    precond->relative_shift = shift;
    TRY(take_values(precond, matrix));
    return read_report(precond, report);
}

/* If no shift helps, the fault to report is the one that the caller's own shift meets. */
static strata_status grow_shift(strata_precond *precond, const strata_matrix *matrix)
{
    const double given = precond->options.relative_shift;
    strata_pivot_report report = {0};
    TRY(try_shift(precond, matrix, given, &report));
    while (report.failed_row >= 0 && isfinite(report.failed_pivot) &&
           report.relative_shift < last_grown_shift) {
        const double larger = fmax(shift_growth * report.relative_shift, first_grown_shift);
        TRY(try_shift(precond, matrix, larger, &report));
    }
    const bool was_in_vain = report.failed_row >= 0 && report.relative_shift != given;
    return was_in_vain ? try_shift(precond, matrix, given, &report) : STRATA_OK;
}

strata_status strata_precond_update(strata_precond *precond, const strata_matrix *matrix)
{
    REQUIRE_GIVEN(precond);
    strata_context *context = precond->context;
    TRY(ON_DEVICE(context, context_refuse_capture(context, "an update that waits")));
    TRY(require_like(precond, matrix));
    TRY(ON_DEVICE(context, precond->options.grow_shift ? grow_shift(precond, matrix)
                                                       : take_values(precond, matrix)));
    return strata_precond_check(precond, NULL);
}

strata_status strata_precond_apply_block(strata_precond *precond, strata_op op,
                                         strata_layout layout, int64_t columns, const void *b,
                                         int64_t ldb, void *x, int64_t ldx)
{
    TRACE("precond apply");
    TRY(precond_require_values(precond));
    TRY(check_tag(op, STRATA_TRANSPOSED, "op"));
    const int32_t rows = precond->pattern->csr.rows;
    SweepVectors vectors = {.columns = (int32_t)columns, .alpha = 1};
    TRY(check_in_place_pair(
        precond->context, precond->type, (BlockArgument){"b", b, layout, rows, columns, ldb},
        (BlockArgument){"x", x, layout, rows, columns, ldx}, &vectors.b, &vectors.x));
    return ON_DEVICE(precond->context, precond->methods->apply(precond, op, vectors));
}

strata_status strata_precond_apply(strata_precond *precond, strata_op op, const void *b, void *x)
{
    return strata_precond_apply_block(precond, op, STRATA_ROW_MAJOR, 1, b, 1, x, 1);
}
