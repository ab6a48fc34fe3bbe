/* The numeric phase, and what became of its pivots. */
#include "core/arguments.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "precond/precond.h"

/* A positive definite matrix is diagonally dominant, once scaled, at a shift of its longest row's
 * length. In practice far less is enough, and each step past that costs iterations. */
static const double first_grown_shift = 0.004;
static const double shift_growth = 2;
static const double last_grown_shift = 1e3;

PivotRule precond_pivot_rule(const strata_precond *precond)
{
    return (PivotRule){.shift = precond->options.absolute_shift,
                       .relative_shift = precond->relative_shift,
                       .threshold = precond->options.pivot_threshold,
                       .must_be_positive = precond->factorization.rule.cholesky};
}

strata_status precond_clear_log(strata_precond *precond)
{
    return device_fill(precond->context, precond->log, PIVOT_LOG_CLEAR, sizeof *precond->log);
}

static strata_status require_like(const strata_precond *precond, const strata_matrix *matrix)
{
    return ON_DEVICE(precond->context,
                     matrix_require_like(matrix, precond->type, precond->pattern));
}

static strata_status take_values(strata_precond *precond, const strata_matrix *matrix)
{
    TRACE("precond update");
    TRY(precond_clear_log(precond));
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

static strata_status read_pivot(const strata_precond *precond, int32_t row, double *pivot)
{
    int32_t position = row;
    if (precond->pivot_positions != NULL) {
        TRY(host_copy(precond->context, &position, precond->pivot_positions + row,
                      sizeof position));
    }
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
    report->factor_nnz = factors != NULL ? factors->csr.nnz : 0;
    report->relative_shift = precond->used_shift;
    report->inserted_diagonals = precond->inserted;
    report->replaced_pivots = (int64_t)log.replaced_less_one + 1;
    report->failed_row = -1;
    if (!pivot_log_failed(log)) {
        return STRATA_OK;
    }
    report->failed_row = log.first_failed_row;
    return read_pivot(precond, (int32_t)log.first_failed_row, &report->failed_pivot);
}

static strata_status report_failure(const strata_precond *precond, int64_t row, double pivot)
{
    const char *fault = pivot == 0 ? "zero" : "vanishing";
    const char *remedy = precond_takes_shifts(precond->kind)
                             ? "shift the diagonal, or use another preconditioner"
                             : "use another preconditioner, such as ILU with a pivot threshold";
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
