#include "precond/pivots.h"

#include "core/arguments.h"
#include "core/transfer.h"

#include <inttypes.h>

/* The relative shifts that grow_shift tries. A shift of the longest row's length makes any scaled
 * positive definite matrix diagonally dominant. In practice far less is enough, and more costs
 * iterations. */
static const double first_grown_shift = 0.004;
static const double shift_growth = 2;
static const double last_grown_shift = 1e3;

static strata_status clear_log(const strata_precond *precond)
{
    const Pivots *pivots = precond->state;
    return device_fill(precond->context, pivots->log, PIVOT_LOG_CLEAR, sizeof *pivots->log);
}

strata_status pivots_reconfigure(strata_precond *precond)
{
    Pivots *pivots = precond->state;
    pivots->next_shift = precond->settings.relative_shift;
    if (precond->settings.relative_threshold > 0 && pivots->row_maxima == NULL) {
        pivots->row_maxima = ARENA_ARRAY(&precond->arena, double, precond->pattern->csr.rows);
    }
    return arena_status(&precond->arena);
}

strata_status pivots_create(strata_precond *precond)
{
    Pivots *pivots = precond->state;
    if (pivots->diagonal_is_matched || pivots->block_size > 0) {
        pivots->inserted = 0;
    } else if (precond->settings.insert_diagonal) {
        TRY(pattern_split(precond->pattern));
        pivots->inserted = precond->pattern->missing_diagonals;
    } else {
        TRY(pattern_require_diagonal(precond->pattern, precond->base,
                                     precond_title(precond->settings.kind)));
    }
    pivots->log = ARENA_ARRAY(&precond->arena, PivotLog, 1);
    TRY(pivots_reconfigure(precond));
    /* A first update that is captured in a graph may be checked before the graph has run. */
    return clear_log(precond);
}

strata_status pivots_begin_update(strata_precond *precond, const strata_matrix *matrix,
                                  PivotRule *rule)
{
    Pivots *pivots = precond->state;
    const PrecondSettings *settings = &precond->settings;
    *rule = (PivotRule){.shift = make_number(settings->absolute_shift, settings->imaginary_shift),
                        .relative_shift = pivots->next_shift,
                        .threshold = settings->pivot_threshold,
                        .relative_threshold = settings->relative_threshold,
                        .replaces_pivots =
                            settings->pivot_threshold > 0 || settings->relative_threshold > 0,
                        .must_be_positive = pivots->must_be_positive};
    pivots->used_shift = pivots->next_shift;
    if (settings->relative_threshold > 0) {
        rule->row_maxima = pivots->row_maxima;
        TRY(precond->context->backend->values->row_maxima(precond->context, sparse_of(matrix),
                                                          pivots->row_maxima));
    }
    return clear_log(precond);
}

static strata_status read_pivot(const strata_precond *precond, int32_t row,
                                strata_pivot_report *report)
{
    const Pivots *pivots = precond->state;
    int32_t position = row;
    if (pivots->positions != NULL) {
        TRY(host_copy(precond->context, &position, pivots->positions + row, sizeof position));
    }
    AnyScalar copy = {0};
    TRY(host_copy(precond->context, &copy,
                  (const char *)pivots->values + value_bytes(precond->type, position),
                  value_bytes(precond->type, 1)));
    const Number pivot = load(precond->type, &copy, 0);
    report->failed_pivot = real_part(pivot);
    report->failed_pivot_imaginary = imaginary_part(pivot);
    return STRATA_OK;
}

static strata_status read_report(const strata_precond *precond, strata_pivot_report *report)
{
    const Pivots *pivots = precond->state;
    PivotLog log = {0};
    TRY(host_copy(precond->context, &log, pivots->log, sizeof log));
    report->factor_nnz = pivots->factor_nnz;
    report->relative_shift = pivots->used_shift;
    report->inserted_diagonals = pivots->inserted;
    report->replaced_pivots = (int64_t)log.replaced_less_one + 1;
    report->failed_row = -1;
    if (!pivot_log_failed(log)) {
        return STRATA_OK;
    }
    int32_t row = (int32_t)log.first_failed_row;
    if (pivots->rows != NULL) {
        TRY(host_copy(precond->context, &row, pivots->rows + row, sizeof row));
    }
    report->failed_row = pivots->block_size > 0 ? row - row % pivots->block_size : row;
    return read_pivot(precond, (int32_t)log.first_failed_row, report);
}

static Number failed_pivot(const strata_pivot_report *report)
{
    return make_number(report->failed_pivot, report->failed_pivot_imaginary);
}

static strata_status report_failure(const strata_precond *precond, int64_t row, Number pivot)
{
    const strata_type type = precond->type;
    const Pivots *pivots = precond->state;
    const char *fault = pivot == 0 ? "zero" : "vanishing";
    const char *remedy = precond_has_setting(precond->settings.kind, "precond.relative_shift")
                             ? "shift the diagonal, or use another preconditioner"
                             : "use another preconditioner, such as ILU with a pivot threshold";
    if (!is_finite(type, pivot)) {
        fault = "non-finite";
        remedy = "the matrix holds a NaN or an Inf, or the elimination overflowed";
    } else if (real_part(pivot) < 0 && pivots->must_be_positive) {
        fault = "negative";
    } else if (precond_stored_type(precond) != precond->type &&
               is_finite(type, over(type, 1, pivot))) {
        fault = "badly scaled";
        remedy = "the factors pass the range of f32, so scale the matrix or leave out store_f32";
    }
    const char *title = precond_title(precond->settings.kind);
    if (pivots->block_size > 0) {
        return FAIL_AT_ROW(
            STRATA_ERROR_PIVOT, row,
            "%s pivot in the %sdiagonal block of node %" PRId64
            ", which starts at %s: %s met %s there; %s",
            fault, pivot == 0 ? "singular " : "", row / pivots->block_size + precond->base,
            row_name(row, precond->base).text, title, number_text(type, pivot).text, remedy);
    }
    return FAIL_AT_ROW(STRATA_ERROR_PIVOT, row, "%s pivot in %s: %s met %s there; %s", fault,
                       row_name(row, precond->base).text, title, number_text(type, pivot).text,
                       remedy);
}

strata_status pivots_check(strata_precond *precond, strata_pivot_report *report)
{
    TRY(read_report(precond, report));
    return report->failed_row >= 0
               ? report_failure(precond, report->failed_row, failed_pivot(report))
               : STRATA_OK;
}

static strata_status try_shift(strata_precond *precond, const strata_matrix *matrix, double shift,
                               strata_pivot_report *report)
{
    Pivots *pivots = precond->state;
    pivots->next_shift = shift;
    TRY(precond->kind->update(precond, matrix));
    return read_report(precond, report);
}

/* If no shift helps, the fault to report is the one that the caller's own shift meets. */
strata_status pivots_grow_shift(strata_precond *precond, const strata_matrix *matrix)
{
    if (!precond->settings.grow_shift) {
        return precond->kind->update(precond, matrix);
    }
    const double given = precond->settings.relative_shift;
    strata_pivot_report report = {0};
    TRY(try_shift(precond, matrix, given, &report));
    while (report.failed_row >= 0 && is_finite(precond->type, failed_pivot(&report)) &&
           report.relative_shift < last_grown_shift) {
        const double larger = fmax(shift_growth * report.relative_shift, first_grown_shift);
        TRY(try_shift(precond, matrix, larger, &report));
    }
    const bool none_helped = report.failed_row >= 0 && report.relative_shift != given;
    return none_helped ? try_shift(precond, matrix, given, &report) : STRATA_OK;
}
