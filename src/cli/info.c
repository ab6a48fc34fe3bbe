/* strata info: a matrix's shape, symmetry, norm and depth. */
#include "progress.h"
#include "report.h"
#include "types.h"

static Outcome count_levels(const strata_matrix *matrix, strata_triangle triangle, int64_t *count)
{
    strata_levels *levels = NULL;
    CALL(strata_levels_create(matrix, triangle, &levels));
    strata_levels_arrays view = {.size = sizeof view};
    const strata_status status = strata_levels_view(levels, &view);
    strata_levels_destroy(levels);
    *count = view.count;
    return outcome_of(status);
}

static Outcome run_info(Invocation *invocation)
{
    strata_csr view;
    STEP(load_matrix(invocation, 0, &view));
    const strata_matrix *matrix = invocation->matrices[0];
    progress_phase("analysing the matrix");
    strata_matrix_properties properties = {.size = sizeof properties};
    CALL(strata_matrix_inspect(matrix, &properties));
    int64_t levels_lower = -1;
    int64_t levels_upper = -1;
    if (view.rows == view.cols) {
        STEP(count_levels(matrix, STRATA_LOWER, &levels_lower));
        STEP(count_levels(matrix, STRATA_UPPER, &levels_upper));
    }

    Report report = report_begin(invocation);
    report_count(&report, "rows", view.rows);
    report_count(&report, "cols", view.cols);
    report_count(&report, "nnz", view.nnz);
    report_type(&report, invocation);
    report_flag(&report, "symmetric", properties.symmetric != 0);
    if (has_complex_type(invocation)) {
        report_flag(&report, "hermitian", properties.hermitian != 0);
    }
    report_count(&report, "missing_diagonals", properties.missing_diagonals);
    report_number(&report, "frobenius_norm", properties.frobenius_norm);
    report_count(&report, "levels_lower", levels_lower);
    report_count(&report, "levels_upper", levels_upper);
    return report_end(&report);
}

const Command info_command = {
    .name = "info",
    .operands = "MATRIX",
    .operand_count = 1,
    .summary = "Describe a matrix: its shape, symmetry, norm and levels.",
    .run = run_info,
};
