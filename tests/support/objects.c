#include "support/objects.h"

strata_levels_arrays make_levels(const strata_matrix *matrix, strata_triangle side)
{
    strata_levels *levels = NULL;
    OK(strata_levels_create(matrix, side, &levels));
    strata_levels_arrays view = {.size = sizeof view};
    OK(strata_levels_view(keep_levels(levels), &view));
    return view;
}

strata_sweep *make_sweep(const strata_matrix *matrix, strata_triangle side,
                         strata_sweep_options options)
{
    options.size = sizeof options;
    strata_sweep *sweep = NULL;
    OK(strata_sweep_create(matrix, side, &options, &sweep));
    return keep_sweep(sweep);
}

strata_precond *make_precond(const strata_matrix *matrix, strata_precond_kind kind)
{
    strata_precond *precond = NULL;
    OK(strata_precond_create(matrix, kind, NULL, &precond));
    return keep_precond(precond);
}

strata_precond *make_precond_with(const strata_matrix *matrix, strata_precond_kind kind,
                                  strata_precond_options options)
{
    strata_precond *precond = analyze_precond(matrix, kind, options);
    OK(strata_precond_update(precond, matrix));
    return precond;
}

strata_precond *precond_from(const strata_matrix *matrix, const char *settings)
{
    strata_precond *precond = NULL;
    OK(strata_precond_create_from_settings(matrix, settings, &precond));
    return keep_precond(precond);
}

strata_precond *analyze_precond(const strata_matrix *matrix, strata_precond_kind kind,
                                strata_precond_options options)
{
    options.size = sizeof options;
    strata_precond *precond = NULL;
    OK(strata_precond_analyze(matrix, kind, &options, &precond));
    return keep_precond(precond);
}

strata_pivot_report report_of(strata_precond *precond)
{
    strata_pivot_report report = {.size = sizeof report};
    OK(strata_precond_check(precond, &report));
    return report;
}

strata_matrix_properties properties_of(const strata_matrix *matrix)
{
    strata_matrix_properties properties = {.size = sizeof properties};
    OK(strata_matrix_inspect(matrix, &properties));
    return properties;
}

strata_matrix *make_factor(strata_precond *precond, strata_triangle side)
{
    strata_matrix *factor = NULL;
    OK(strata_precond_extract_factor(precond, side, &factor));
    return keep_matrix(factor);
}

strata_solver *make_solver(strata_matrix *matrix, strata_precond *precond,
                           strata_solver_options options)
{
    options.size = sizeof options;
    strata_solver *solver = NULL;
    OK(strata_solver_create(matrix, precond, &options, &solver));
    return keep_solver(solver);
}

Value *matrix_result(strata_matrix *matrix, strata_op op, const Value *x)
{
    const strata_csr view = view_of(matrix);
    const int64_t inputs = op == STRATA_PLAIN ? view.cols : view.rows;
    const int64_t outputs = op == STRATA_PLAIN ? view.rows : view.cols;
    void *y = device_nans(outputs);
    OK(strata_matrix_apply(matrix, op, 1, to_device(x, inputs), 0, y));
    return to_host(y, outputs);
}

Value *sweep_result(strata_sweep *sweep, strata_op op, const Value *b, int64_t n)
{
    void *x = device_nans(n);
    OK(strata_sweep_apply(sweep, op, 1, to_device(b, n), x));
    return to_host(x, n);
}

Value *precond_result(strata_precond *precond, strata_op op, const Value *b, int64_t n)
{
    void *x = device_nans(n);
    OK(strata_precond_apply(precond, op, to_device(b, n), x));
    return to_host(x, n);
}

const char *normal_form(const char *text)
{
    const char *form = NULL;
    OK(strata_settings_check(text, &form));
    return memcpy(HOST_ARRAY(char, strlen(form) + 1), form, strlen(form) + 1);
}
