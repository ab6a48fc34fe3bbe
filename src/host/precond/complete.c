#include "precond/complete.h"

#include "common/direct/symmetry.h"
#include "core/arguments.h"
#include "core/transfer.h"
#include "direct/inertia.h"
#include "matrix/inspect.h"
#include "precond/precond.h"
#include "settings/parse.h"

static strata_status choose_form(const strata_matrix *matrix, const PrecondSettings *settings,
                                 const ValueStatistics *known, FactorForm *form)
{
    *form =
        settings->augmented ? FACTOR_LDL : (FactorForm)(settings->kind - STRATA_PRECOND_CHOLESKY);
    if (settings->kind != STRATA_PRECOND_DIRECT || settings->augmented) {
        return STRATA_OK;
    }
    ValueStatistics statistics;
    TRY(matrix_statistics(matrix, known, &statistics));
    *form = lacks_symmetry(&statistics) ? FACTOR_LU : FACTOR_LDL;
    return STRATA_OK;
}

strata_status complete_analyze(strata_precond *precond, const strata_matrix *matrix)
{
    FactorForm form = FACTOR_LU;
    TRY(choose_form(matrix, &precond->settings, precond->statistics, &form));
    TRY(multifrontal_analyze(&precond->arena, matrix, form, &precond->settings, precond->state));
    TRY(complete_update(precond, matrix));
    return complete_check(precond, &(strata_pivot_report){0});
}

strata_status complete_update(strata_precond *precond, const strata_matrix *matrix)
{
    return multifrontal_factor(precond->state, sparse_of(matrix));
}

strata_status complete_apply(strata_precond *precond, strata_op op, Columns columns)
{
    return multifrontal_solve(precond->state, op, columns);
}

typedef struct {
    const char *fault;
    const char *cause;
} Diagnosis;

static Diagnosis diagnose(const strata_precond *precond, const Factors *factors, Number pivot)
{
    const bool is_cholesky = factors->form == FACTOR_CHOLESKY;
    if (!is_finite(precond->type, pivot)) {
        return (Diagnosis){
            "non-finite",
            precond->was_updated && !is_cholesky
                ? "unless the matrix holds a NaN or an Inf, its new values have spoiled the "
                  "matching, so make the preconditioner again"
                : "the matrix holds a NaN or an Inf, or the elimination overflowed"};
    }
    if (factors->form != FACTOR_LU && fabs(imaginary_part(pivot)) >= DBL_MIN) {
        return (Diagnosis){
            "complex", is_cholesky ? "the matrix is not Hermitian, so use direct"
                                   : "the matrix is neither Hermitian nor symmetric, so use lu"};
    }
    return (Diagnosis){real_part(pivot) < 0 ? "negative" : "zero",
                       is_cholesky ? "the matrix is not positive definite, so use ldl"
                                   : "that row is all zeros"};
}

/* Reports the bad pivot in the caller's numbering and scale. */
static strata_status report_failure(const strata_precond *precond, int32_t place,
                                    strata_pivot_report *report)
{
    const Factors *factors = &((const Multifrontal *)precond->state)->factors;
    int32_t row = 0;
    int32_t column = 0;
    const strata_type type = working_type(factors);
    AnyScalar kept = {0};
    double scales[2] = {0};
    TRY(host_copy(precond->context, &row, factors->of_rows.order + place, sizeof row));
    TRY(host_copy(precond->context, &column, factors->of_columns.order + place, sizeof column));
    TRY(host_copy(precond->context, &kept, (const char *)factors->pivots + value_bytes(type, place),
                  value_bytes(type, 1)));
    TRY(host_copy(precond->context, &scales[0], factors->of_rows.scales + row, sizeof *scales));
    TRY(host_copy(precond->context, &scales[1], factors->of_columns.scales + column,
                  sizeof *scales));
    row %= factors->size;
    report->failed_row = row;
    const Number pivot = load(type, &kept, 0);
    const Number unscaled = pivot / scales[0] / scales[1];
    report->failed_pivot = isnan(real_part(pivot)) ? NAN : real_part(unscaled);
    report->failed_pivot_imaginary = isnan(imaginary_part(pivot)) ? NAN : imaginary_part(unscaled);
    const Number shown = make_number(report->failed_pivot, report->failed_pivot_imaginary);
    const Diagnosis diagnosis = diagnose(precond, factors, pivot);
    return FAIL_AT_ROW(STRATA_ERROR_PIVOT, row, "%s pivot in %s: %s met %s there; %s",
                       diagnosis.fault, row_name(row, precond->base).text,
                       precond_title(precond->settings.kind), number_text(type, shown).text,
                       diagnosis.cause);
}

strata_status complete_check(strata_precond *precond, strata_pivot_report *report)
{
    const Multifrontal *solver = precond->state;
    FrontLog log = {0};
    TRY(host_copy(precond->context, &log, solver->factors.log, sizeof log));
    report->factor_nnz = solver->factors.form == FACTOR_LU
                             ? solver->info.entries
                             : 2 * solver->info.entries - solver->nodes;
    report->replaced_pivots = log.replaced;
    return log.failure != 0 ? report_failure(precond, (int32_t)~log.failure, report) : STRATA_OK;
}

/* The fill is not known before the analysis, so this assumes that of a three-dimensional mesh. */
PrecondCost complete_cost(MatrixProfile matrix, const PrecondSettings *settings)
{
    (void)settings;
    return (PrecondCost){
        .set_up = costs.complete_set_up + costs.complete_set_up_per_entry * matrix.entries +
                  costs.complete_set_up_per_squared_row * matrix.rows * matrix.rows,
        .apply = costs.complete_apply + costs.complete_apply_products * product_cost(matrix),
        .gain = INFINITY,
        .least_iterations = 2};
}

strata_status strata_direct_get_info(const strata_precond *precond, strata_direct_info *info)
{
    REQUIRE_GIVEN(precond);
    REQUIRE_GIVEN(info);
    REQUIRE(precond->kind->is_complete, "precond is %s, which is no complete factorization",
            precond_title(precond->settings.kind));
    const Multifrontal *solver = precond->state;
    strata_direct_info result = solver->info;
    FrontLog log = {0};
    TRY(ON_DEVICE(precond->context,
                  host_copy(precond->context, &log, solver->factors.log, sizeof log)));
    const bool is_hermitian = !is_complex(solver->type) || found_hermitian(&solver->factors, &log);
    if (may_have_inertia(solver) && is_hermitian && log.failure == 0) {
        bool is_sure = false;
        if (log.replaced == 0) {
            TRY(ON_DEVICE(precond->context,
                          inertia_confirm(solver, precond->pattern->csr, &is_sure)));
        }
        result.negative_eigenvalues = log.negative;
        result.positive_eigenvalues = solver->nodes - result.negative_eigenvalues;
        result.inertia_is_sure = is_sure;
    }
    return WRITE_STRUCT(info, &result);
}

static strata_status predict(const strata_matrix *matrix, const PrecondSettings *settings,
                             Multifrontal *solver)
{
    FactorForm form = FACTOR_LU;
    TRY(choose_form(matrix, settings, NULL, &form));
    return multifrontal_analyze(NULL, matrix, form, settings, solver);
}

strata_status strata_direct_predict(const strata_matrix *matrix, const char *settings,
                                    strata_direct_info *info)
{
    TRY(matrix_require_square(matrix, "a factorization"));
    REQUIRE_GIVEN(settings);
    REQUIRE_GIVEN(info);
    PrecondSettings parsed = settings_default().precond;
    TRY(precond_settings_parse(settings, &parsed));
    REQUIRE(parsed.kind != AUTO && precond_kind(&parsed)->is_complete,
            "settings must name cholesky, ldl, lu or direct as the precond");
    Multifrontal solver;
    TRY(ON_DEVICE(matrix->context, predict(matrix, &parsed, &solver)));
    return WRITE_STRUCT(info, &solver.info);
}
