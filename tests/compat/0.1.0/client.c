/* A program for 0.1.0, which passes each of that release's structs. Never change it.
 * Set bits follow every struct, so a library that reads or writes past an old size is caught. */
#include <stdio.h>
#include <stdlib.h>
#include <strata/strata.h>
#include <string.h>

#define EXPECT(condition) expect((condition), #condition)
#define OK(call) EXPECT((call) == STRATA_OK)
#define NEW(Type, ...) ((Type *)guarded(&(Type){.size = sizeof(Type), __VA_ARGS__}, sizeof(Type)))
#define EMPTY(Type) ((Type *)guarded(&(Type){.size = sizeof(Type)}, sizeof(Type)))

enum { ROWS = 4, MOST_STRUCTS = 64, SLOT_BYTES = 1024 };

static _Alignas(8) unsigned char slots[MOST_STRUCTS][SLOT_BYTES];
static size_t sizes[MOST_STRUCTS];
static int used;

static const double b[ROWS] = {0, 0, 0, 5};

static void expect(int holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "expected %s\nThe latest error: %s\n", condition, strata_error_message());
        exit(EXIT_FAILURE);
    }
}

static void *guarded(const void *value, size_t bytes)
{
    EXPECT(used < MOST_STRUCTS);
    sizes[used] = bytes;
    return memcpy(memset(slots[used++], 0xFF, SLOT_BYTES), value, bytes);
}

static void check_guards(void)
{
    for (int k = 0; k < used; k++) {
        for (size_t byte = sizes[k]; byte < SLOT_BYTES; byte++) {
            EXPECT(slots[k][byte] == 0xFF);
        }
    }
}

static void check_solution(strata_solver *solver, strata_method method, strata_precond_kind kind)
{
    double x[ROWS];
    strata_solve_report *report = EMPTY(strata_solve_report);
    OK(strata_solver_solve(solver, STRATA_HOST, b, x, report));
    EXPECT(report->converged && report->reason == STRATA_REASON_CONVERGED);
    EXPECT(report->method == method && report->precond_kind == kind && *report->advice == '\0');
    for (int i = 0; i < ROWS; i++) {
        EXPECT(x[i] > i + 1 - 1e-6 && x[i] < i + 1 + 1e-6);
    }
    strata_solver_destroy(solver);
}

static int32_t count_calls(void *user, int64_t iteration, double relative_residual)
{
    *(int64_t *)user = iteration;
    return relative_residual < 0;
}

static void solve_with_each_kind(strata_matrix *a)
{
    for (strata_precond_kind kind = STRATA_PRECOND_NONE; kind <= STRATA_PRECOND_AMG; kind++) {
        const strata_method method =
            (strata_method)(STRATA_METHOD_CG + kind % STRATA_METHOD_MINRES);
        strata_precond *precond = NULL;
        strata_solver *solver = NULL;
        int64_t iterations = 0;
        OK(strata_precond_create(
            a, kind, NEW(strata_precond_options, .fill = kind == STRATA_PRECOND_ILU), &precond));
        OK(strata_solver_create(a, precond,
                                NEW(strata_solver_options, .method = method, .restart = 5,
                                    .monitor = count_calls, .user = &iterations),
                                &solver));
        check_solution(solver, method, kind);
        EXPECT(iterations > 0);
        strata_pivot_report *pivots = EMPTY(strata_pivot_report);
        OK(strata_precond_check(precond, pivots));
        EXPECT(pivots->failed_row == -1 &&
               (kind != STRATA_PRECOND_ILU || pivots->factor_nnz == 10));
        strata_multigrid_info *levels = EMPTY(strata_multigrid_info);
        EXPECT((strata_multigrid_get_info(precond, levels) == STRATA_OK) ==
               (kind == STRATA_PRECOND_AMG));
        EXPECT(kind != STRATA_PRECOND_AMG || (levels->rows[0] == ROWS && levels->nnz[0] == 10));
        strata_precond_destroy(precond);
    }
}

static int32_t apply(void *user, const void *x, void *y)
{
    return strata_matrix_apply(user, STRATA_PLAIN, 1, x, 0, y) != STRATA_OK;
}

static void solve_by_callback(strata_context *context, strata_matrix *a)
{
    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free(
        context, STRATA_F64, NEW(strata_operator, .rows = ROWS, .apply = apply, .user = a), NULL,
        NULL, &solver));
    check_solution(solver, STRATA_METHOD_GMRES, STRATA_PRECOND_NONE);
}

static void use_a_triangle(const strata_matrix *a)
{
    strata_levels *levels = NULL;
    strata_levels_arrays *arrays = EMPTY(strata_levels_arrays);
    OK(strata_levels_create(a, STRATA_LOWER, &levels));
    OK(strata_levels_view(levels, arrays));
    EXPECT(arrays->count == ROWS && arrays->row_levels[3] == 3);
    strata_levels_destroy(levels);

    strata_sweep *sweep = NULL;
    double x[ROWS];
    OK(strata_sweep_create(a, STRATA_UPPER, NEW(strata_sweep_options, .unit_diagonal = 1), &sweep));
    OK(strata_sweep_apply(sweep, STRATA_PLAIN, 2, b, x));
    EXPECT(x[0] == 10);
    strata_sweep_destroy(sweep);
}

static strata_matrix *make_matrix(strata_context *context, const char *path)
{
    static const int32_t offsets[] = {1, 3, 6, 9, 11};
    static const int32_t rows[] = {1, 1, 2, 2, 2, 3, 3, 3, 4, 4};
    static const int32_t columns[] = {1, 2, 1, 2, 3, 2, 3, 4, 3, 4};
    static const double values[] = {2, -1, -1, 2, -1, -1, 2, -1, -1, 2};
    strata_matrix *parts[3] = {NULL};
    strata_matrix *a = NULL;
    OK(strata_matrix_create(context,
                            NEW(strata_csr, .rows = ROWS, .cols = ROWS, .nnz = 10,
                                .row_offsets = offsets, .col_indices = columns, .values = values,
                                .base = 1),
                            &parts[0]));
    OK(strata_matrix_assemble(context,
                              NEW(strata_coo, .rows = ROWS, .cols = ROWS, .nnz = 10,
                                  .row_indices = rows, .col_indices = columns, .values = values,
                                  .base = 1),
                              &parts[1]));
    OK(strata_matrix_add(3, STRATA_PLAIN, parts[0], -2, STRATA_TRANSPOSED, parts[1], &parts[2]));
    OK(strata_matrix_write(parts[2], path,
                           NEW(strata_file_options, .symmetry = STRATA_FILE_SYMMETRIC)));
    OK(strata_matrix_read(context, path, STRATA_F64, &a));
    for (int k = 0; k < 3; k++) {
        strata_matrix_destroy(parts[k]);
    }
    return a;
}

/* The argument is a path for a scratch file. */
int main(int count, char **arguments)
{
    EXPECT(count == 2);
    strata_context *context = NULL;
    OK(strata_context_create(NEW(strata_context_options, .backend = STRATA_BACKEND_CPU), &context));
    strata_matrix *a = make_matrix(context, arguments[1]);

    strata_context_info *info = EMPTY(strata_context_info);
    strata_csr *view = EMPTY(strata_csr);
    strata_matrix_properties *properties = EMPTY(strata_matrix_properties);
    OK(strata_context_get_info(context, info));
    OK(strata_matrix_view(a, view));
    OK(strata_matrix_inspect(a, properties));
    EXPECT(info->backend == STRATA_BACKEND_CPU && info->current_bytes > 0);
    EXPECT(view->nnz == 10 && view->type == STRATA_F64 && ((const double *)view->values)[1] == -1);
    EXPECT(properties->symmetric && properties->positive_diagonals == ROWS);

    solve_with_each_kind(a);
    solve_by_callback(context, a);
    use_a_triangle(a);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    check_guards();
    return EXIT_SUCCESS;
}
