/* Each public function refuses bad arguments by name. */
#include "support/objects.h"

#include <math.h>

/* Calls a constructor with a handle that is not NULL, and checks that the failure makes it NULL. */
#define NOT_MADE(Type, words, create, ...) \
    do { \
        Type *handle = host_bytes(1); \
        REFUSED(create(__VA_ARGS__, &handle), words); \
        ck_assert_ptr_null(handle); \
    } while (0)

#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define BLANK(Type) (&(Type){.size = sizeof(Type)})

static strata_matrix *in_another_context(void)
{
    strata_context *own = switch_context((strata_context_options){.backend = fixture.backend});
    strata_matrix *matrix = make_matrix(matrix_t());
    fixture.context = own;
    return matrix;
}

static strata_matrix *of_another_type(void)
{
    strata_csr arrays = host_arrays(matrix_t());
    arrays.type = STRATA_F32;
    arrays.values = (float[]){4, -1, -1, 4, -1, -1, 4};
    return create_matrix(arrays);
}

static strata_matrix *oblong(void)
{
    return make_matrix(DENSE(1, 2, 1, 1));
}

static void refuse_context(strata_context_options options, const char *words)
{
    options.size = sizeof options;
    NOT_MADE(strata_context, words, strata_context_create, &options);
}

TEST(contexts, F64_ONLY)
{
    REFUSED(strata_context_create(NULL, NULL), "context is NULL");
    NOT_MADE(strata_context, "sizeof", strata_context_create, &(strata_context_options){0});
    refuse_context((strata_context_options){.backend = bad_tag}, "backend");
    refuse_context((strata_context_options){.use_device = 1, .device = -1}, "device");
    refuse_context((strata_context_options){.device = 1}, "use_device");
    refuse_context(
        (strata_context_options){.allocate = allocator_options(fixture.allocator).allocate},
        "both");
    REFUSED(strata_context_get_info(NULL, BLANK(strata_context_info)), "context");
    REFUSED(strata_context_get_info(fixture.context, NULL), "info");
    REFUSED(strata_context_get_info(fixture.context, &(strata_context_info){0}), "sizeof");
    REFUSED(strata_context_reset_peak(NULL), "context");
    REFUSED(strata_context_synchronize(NULL), "context");
}

TEST(buffers, F64_ONLY)
{
    strata_context *context = fixture.context;
    double host = 0;
    NOT_MADE(void, "context", strata_buffer_create, NULL, 8);
    NOT_MADE(void, "bytes", strata_buffer_create, context, -1);
    REFUSED(strata_buffer_create(context, 8, NULL), "buffer");
    void *device = DEVICE_VECTOR(1);
    REFUSED(strata_buffer_copy(NULL, 8, STRATA_HOST, &host, STRATA_DEVICE, device), "context");
    REFUSED(strata_buffer_copy(context, -8, STRATA_HOST, &host, STRATA_DEVICE, device), "bytes");
    REFUSED(strata_buffer_copy(context, 8, bad_tag, &host, STRATA_DEVICE, device), "memory");
    REFUSED(strata_buffer_copy(context, 8, STRATA_HOST, NULL, STRATA_DEVICE, device), "source");
    REFUSED(strata_buffer_copy(context, 8, STRATA_HOST, &host, STRATA_DEVICE, NULL), "target");
    const int64_t held = bytes_held();
    strata_buffer_destroy(context, &host);
    strata_buffer_destroy(context, NULL);
    strata_buffer_destroy(NULL, NULL);
    ASSERT_EQUAL(bytes_held(), held);
}

#define REFUSE_FIELD(create, good, field, value) \
    do { \
        __typeof__(good) arrays = (good); \
        arrays.field = (value); \
        NOT_MADE(strata_matrix, #field, create, fixture.context, &arrays); \
    } while (0)

TEST_EACH(csr_arrays, F64_ONLY, 2)
{
    strata_status (*create)(strata_context *, const strata_csr *, strata_matrix **) =
        run == 0 ? strata_matrix_create : strata_matrix_borrow;
    strata_csr good = device_arrays(matrix_t());
    REFUSED(create(fixture.context, &good, NULL), "matrix");
    NOT_MADE(strata_matrix, "context", create, NULL, &good);
    NOT_MADE(strata_matrix, "csr", create, fixture.context, NULL);
    REFUSE_FIELD(create, good, size, 0);
    REFUSE_FIELD(create, good, rows, -1);
    REFUSE_FIELD(create, good, cols, -1);
    REFUSE_FIELD(create, good, nnz, -1);
    REFUSE_FIELD(create, good, row_offsets, NULL);
    REFUSE_FIELD(create, good, col_indices, NULL);
    REFUSE_FIELD(create, good, values, NULL);
    REFUSE_FIELD(create, good, values, (const char *)good.values + 4);
    REFUSE_FIELD(create, good, type, bad_tag);
    REFUSE_FIELD(create, good, index, bad_tag);
    REFUSE_FIELD(create, good, base, 2);
    strata_matrix *matrix = NULL;
    good.cols = (int64_t)INT32_MAX + 1;
    FAILS(create(fixture.context, &good, &matrix), STRATA_ERROR_OVERFLOW, "cols");
}

TEST(arrays_that_cannot_be_borrowed, F64_ONLY)
{
    strata_csr forms[] = {host_arrays(matrix_t()), device_arrays(matrix_t()),
                          device_arrays(matrix_t())};
    forms[1].base = 1;
    forms[2].index = STRATA_I64;
    for (int k = 0; k < COUNT_OF(forms); k++) {
        NOT_MADE(strata_matrix, "strata_matrix_create", strata_matrix_borrow, fixture.context,
                 &forms[k]);
    }
}

TEST(triplets, F64_ONLY)
{
    const int32_t zero = 0;
    strata_coo good = {.size = sizeof good,
                       .rows = 1,
                       .cols = 1,
                       .nnz = 1,
                       .row_indices = &zero,
                       .col_indices = &zero,
                       .values = VECTOR(1)};
    REFUSED(strata_matrix_assemble(fixture.context, &good, NULL), "matrix");
    NOT_MADE(strata_matrix, "context", strata_matrix_assemble, NULL, &good);
    NOT_MADE(strata_matrix, "coo", strata_matrix_assemble, fixture.context, NULL);
    REFUSE_FIELD(strata_matrix_assemble, good, size, -8);
    REFUSE_FIELD(strata_matrix_assemble, good, row_indices, NULL);
    REFUSE_FIELD(strata_matrix_assemble, good, memory, bad_tag);
}

TEST(matrices, F64_ONLY)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    double *x = DEVICE_VECTOR(1, 2, 3, 4, 5, 6);
    REFUSED(strata_matrix_update(NULL, STRATA_DEVICE, x), "matrix");
    REFUSED(strata_matrix_update(matrix, bad_tag, x), "memory");
    REFUSED(strata_matrix_update(matrix, STRATA_HOST, NULL), "values");
    REFUSED(strata_matrix_values_changed(NULL), "matrix");
    REFUSED(strata_matrix_view(NULL, BLANK(strata_csr)), "matrix");
    REFUSED(strata_matrix_view(matrix, NULL), "view");
    REFUSED(strata_matrix_export(NULL, STRATA_I32, 0, STRATA_HOST, NULL, NULL, NULL), "matrix");
    REFUSED(strata_matrix_export(matrix, bad_tag, 0, STRATA_HOST, NULL, NULL, NULL), "index");
    REFUSED(strata_matrix_export(matrix, STRATA_I32, -1, STRATA_HOST, NULL, NULL, NULL), "base");
    REFUSED(strata_matrix_export(matrix, STRATA_I32, 0, bad_tag, NULL, NULL, NULL), "memory");
    REFUSED(strata_matrix_diagonal(NULL, STRATA_I32, 0, STRATA_DEVICE, NULL, x), "matrix");
    REFUSED(strata_matrix_diagonal(matrix, STRATA_I32, 0, STRATA_DEVICE, NULL, (char *)x + 1),
            "aligned");
    REFUSED(strata_matrix_inspect(NULL, BLANK(strata_matrix_properties)), "matrix");
    REFUSED(strata_matrix_inspect(matrix, NULL), "properties");
    REFUSED(strata_matrix_apply(NULL, STRATA_PLAIN, 1, x, 0, x + 3), "matrix");
    REFUSED(strata_matrix_apply(matrix, bad_tag, 1, x, 0, x + 3), "op");
    REFUSED(strata_matrix_apply(matrix, STRATA_PLAIN, 1, NULL, 0, x), "x is NULL");
    REFUSED(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, NULL), "y is NULL");
    REFUSED(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, x), "overlap");
    REFUSED(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x + 2, 0, x), "overlap");
    OK(strata_matrix_apply(matrix, STRATA_PLAIN, 1, x, 0, x + 3));
    ASSERT_VECTOR(x, 1, 2, 3, 2, 4, 10);
}

TEST(levels, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    REFUSED(strata_levels_create(matrix, STRATA_LOWER, NULL), "levels");
    NOT_MADE(strata_levels, "matrix", strata_levels_create, NULL, STRATA_LOWER);
    NOT_MADE(strata_levels, "square", strata_levels_create, oblong(), STRATA_LOWER);
    NOT_MADE(strata_levels, "triangle", strata_levels_create, matrix, bad_tag);
    strata_levels *made = NULL;
    OK(strata_levels_create(matrix, STRATA_LOWER, &made));
    REFUSED(strata_levels_view(keep_levels(made), NULL), "view");
    REFUSED(strata_levels_view(NULL, BLANK(strata_levels_arrays)), "levels");
}

TEST(sweeps, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    REFUSED(strata_sweep_create(matrix, STRATA_LOWER, NULL, NULL), "sweep");
    NOT_MADE(strata_sweep, "matrix", strata_sweep_create, NULL, STRATA_LOWER, NULL);
    NOT_MADE(strata_sweep, "square", strata_sweep_create, oblong(), STRATA_LOWER, NULL);
    NOT_MADE(strata_sweep, "triangle", strata_sweep_create, matrix, bad_tag, NULL);
    NOT_MADE(strata_sweep, "block_width", strata_sweep_create, matrix, STRATA_LOWER,
             SIZED(strata_sweep_options, .block_width = -1));

    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    REFUSED(strata_sweep_update(NULL, matrix), "sweep");
    REFUSED(strata_sweep_update(sweep, NULL), "matrix");
    REFUSED(strata_sweep_update(sweep, in_another_context()), "context");
    REFUSED(strata_sweep_enqueue_update(NULL, matrix), "sweep");
    REFUSED(strata_sweep_enqueue_update(sweep, of_another_type()), "type");
    REFUSED(strata_sweep_check(NULL), "sweep");

    double *b = to_device(filled(1, 16), 16);
    double *x = b + 8;
    REFUSED(strata_sweep_apply(NULL, STRATA_PLAIN, 1, b, x), "sweep");
    REFUSED(strata_sweep_apply(sweep, bad_tag, 1, b, x), "op");
    REFUSED(strata_sweep_apply(sweep, STRATA_PLAIN, 1, NULL, x), "b is NULL");
    REFUSED(strata_sweep_apply(sweep, STRATA_PLAIN, 1, b, NULL), "x is NULL");
    REFUSED(strata_sweep_apply(sweep, STRATA_PLAIN, 1, b, b + 1), "overlap");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, bad_tag, 2, 1, b, 3, x, 3), "layout");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_ROW_MAJOR, -1, 1, b, 3, x, 3),
            "width");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_ROW_MAJOR, 2, 1, b, 1, x, 2),
            "dimension of b");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, b, 3, x, 2),
            "dimension of x");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, b, INT64_MAX,
                                     x, 3),
            "dimension of b");
    REFUSED(strata_sweep_apply_block(sweep, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, b, 3, b, 4),
            "overlap");
    ASSERT_CLOSE(to_host(b, 16), filled(1, 16), 16, 0);
}

TEST_EACH(making_preconditioners, F64_ONLY, 2)
{
    strata_status (*create)(const strata_matrix *, strata_precond_kind,
                            const strata_precond_options *, strata_precond **) =
        run == 0 ? strata_precond_create : strata_precond_analyze;
    const strata_matrix *matrix = make_matrix(matrix_t());
    const strata_precond_kind kind = STRATA_PRECOND_ILU;
    REFUSED(create(matrix, kind, NULL, NULL), "precond");
    NOT_MADE(strata_precond, "matrix", create, NULL, kind, NULL);
    NOT_MADE(strata_precond, "square", create, oblong(), kind, NULL);
    NOT_MADE(strata_precond, "kind", create, matrix, bad_tag, NULL);
    NOT_MADE(strata_precond, "shift", create, matrix, kind,
             SIZED(strata_precond_options, .shift = NAN));
    NOT_MADE(strata_precond, "relative_shift", create, matrix, kind,
             SIZED(strata_precond_options, .relative_shift = INFINITY));
    NOT_MADE(strata_precond, "pivot_threshold", create, matrix, kind,
             SIZED(strata_precond_options, .pivot_threshold = -1));
    NOT_MADE(strata_precond, "block_width", create, matrix, kind,
             SIZED(strata_precond_options, .block_width = -1));
}

TEST(using_preconditioners, F64_ONLY)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_precond *analysed =
        analyze_precond(matrix, STRATA_PRECOND_ILU, (strata_precond_options){0});
    REFUSED(strata_precond_update(NULL, matrix), "precond");
    REFUSED(strata_precond_update(ilu, NULL), "matrix");
    REFUSED(strata_precond_update(ilu, of_another_type()), "type");
    REFUSED(strata_precond_enqueue_update(NULL, matrix), "precond");
    REFUSED(strata_precond_enqueue_update(ilu, in_another_context()), "context");
    REFUSED(strata_precond_check(NULL, NULL), "precond");
    REFUSED(strata_precond_check(ilu, &(strata_pivot_report){0}), "report->size");
    REFUSED(strata_precond_check(analysed, NULL), "strata_precond_update");
    REFUSED(strata_precond_set_shift(NULL, 0, 0), "precond");
    REFUSED(strata_precond_set_shift(ilu, 0, NAN), "relative_shift");

    double *b = DEVICE_VECTOR(2, 4, 10, 0);
    REFUSED(strata_precond_apply(NULL, STRATA_PLAIN, b, b), "precond");
    REFUSED(strata_precond_apply(ilu, bad_tag, b, b), "op");
    REFUSED(strata_precond_apply(ilu, STRATA_PLAIN, b + 1, b), "overlap");
    REFUSED(strata_precond_apply_block(ilu, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 1, b, 2, b, 2),
            "dimension");
    REFUSED(strata_precond_apply_block(ilu, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 1, NULL, 3, b, 3),
            "b is NULL");
    OK(strata_precond_apply(ilu, STRATA_PLAIN, b, b));
    ASSERT_VECTOR(b, 1, 2, 3, 0);
}

TEST(factors, F64_ONLY)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_precond *ic = make_precond(matrix, STRATA_PRECOND_IC);
    REFUSED(strata_precond_extract_factor(ilu, STRATA_LOWER, NULL), "factor");
    NOT_MADE(strata_matrix, "precond", strata_precond_extract_factor, NULL, STRATA_LOWER);
    NOT_MADE(strata_matrix, "triangle", strata_precond_extract_factor, ilu, bad_tag);
    NOT_MADE(strata_matrix, "only a lower", strata_precond_extract_factor, ic, STRATA_UPPER);
    NOT_MADE(strata_matrix, "no triangular", strata_precond_extract_factor,
             make_precond(matrix, STRATA_PRECOND_JACOBI), STRATA_LOWER);
    REFUSED(strata_precond_refresh_factor(NULL, matrix), "precond");
    REFUSED(strata_precond_refresh_factor(ilu, NULL), "factor");
    REFUSED(strata_precond_refresh_factor(ilu, matrix), "did not come from");
    REFUSED(strata_precond_refresh_factor(ilu, make_factor(ic, STRATA_LOWER)), "did not come from");
}

static void refuse_solver(strata_solver_options options, const char *words)
{
    options.size = sizeof options;
    NOT_MADE(strata_solver, words, strata_solver_create, make_matrix(matrix_t()), NULL, &options);
}

TEST(solvers, F64_ONLY)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    const strata_precond_kind kind = STRATA_PRECOND_JACOBI;
    REFUSED(strata_solver_create(matrix, NULL, NULL, NULL), "solver");
    NOT_MADE(strata_solver, "matrix", strata_solver_create, NULL, NULL, NULL);
    NOT_MADE(strata_solver, "square", strata_solver_create, oblong(), NULL, NULL);
    NOT_MADE(strata_solver, "contexts", strata_solver_create, matrix,
             make_precond(in_another_context(), kind), NULL);
    NOT_MADE(strata_solver, "types", strata_solver_create, matrix,
             make_precond(of_another_type(), kind), NULL);
    NOT_MADE(strata_solver, "rows", strata_solver_create, matrix,
             make_precond(make_matrix(DENSE(1, 1, 1)), kind), NULL);
    refuse_solver((strata_solver_options){.method = bad_tag}, "method");
    refuse_solver((strata_solver_options){.rtol = -1}, "rtol");
    refuse_solver((strata_solver_options){.atol = NAN}, "atol");
    refuse_solver((strata_solver_options){.max_iterations = -1}, "max_iterations");
    refuse_solver((strata_solver_options){.restart = 1001}, "restart");

    strata_solver *solver =
        make_solver(matrix, analyze_precond(matrix, kind, (strata_precond_options){0}),
                    (strata_solver_options){0});
    strata_solve_report *report = BLANK(strata_solve_report);
    double b[6] = {2, 4, 10};
    REFUSED(strata_solver_solve(NULL, STRATA_HOST, b, b + 3, report), "solver");
    REFUSED(strata_solver_solve(solver, bad_tag, b, b + 3, report), "memory");
    REFUSED(strata_solver_solve(solver, STRATA_HOST, NULL, b, report), "b is NULL");
    REFUSED(strata_solver_solve(solver, STRATA_HOST, b, NULL, report), "x is NULL");
    REFUSED(strata_solver_solve(solver, STRATA_HOST, b, b, report), "overlap");
    REFUSED(strata_solver_solve(solver, STRATA_HOST, b, b + 3, NULL), "report");
    REFUSED(strata_solver_solve(solver, STRATA_HOST, b, b + 3, report), "strata_precond_update");
}

TEST(gallery_problems, F64_ONLY)
{
    strata_context *context = fixture.context;
    REFUSED(strata_gallery_create(context, "band", 9, STRATA_F64, NULL), "matrix");
    NOT_MADE(strata_matrix, "context", strata_gallery_create, NULL, "band", 9, STRATA_F64);
    NOT_MADE(strata_matrix, "name", strata_gallery_create, context, NULL, 9, STRATA_F64);
    NOT_MADE(strata_matrix, "type", strata_gallery_create, context, "band", 9, bad_tag);
    strata_matrix *matrix = make_matrix(matrix_t());
    double b[3];
    REFUSED(strata_gallery_rhs(NULL, NULL, STRATA_HOST, b), "matrix");
    REFUSED(strata_gallery_rhs(matrix, "nonesuch", STRATA_HOST, b), "nonesuch");
    REFUSED(strata_gallery_rhs(matrix, NULL, bad_tag, b), "memory");
    REFUSED(strata_gallery_rhs(matrix, NULL, STRATA_HOST, NULL), "b is NULL");
    ck_assert_ptr_null(strata_gallery_name(-1));
}

TEST(files, ONCE)
{
    const char *path = "no-such-folder/a.mtx";
    REFUSED(strata_matrix_read(fixture.context, path, STRATA_F64, NULL), "matrix");
    NOT_MADE(strata_matrix, "context", strata_matrix_read, NULL, path, STRATA_F64);
    NOT_MADE(strata_matrix, "path", strata_matrix_read, fixture.context, NULL, STRATA_F64);
    NOT_MADE(strata_matrix, "type", strata_matrix_read, fixture.context, path, bad_tag);
    const strata_matrix *matrix = make_matrix(matrix_t());
    REFUSED(strata_matrix_write(NULL, path, NULL), "matrix");
    REFUSED(strata_matrix_write(matrix, NULL, NULL), "path");
    REFUSED(strata_matrix_write(matrix, path, SIZED(strata_file_options, .field = bad_tag)),
            "field");
    FAILS(strata_matrix_write(matrix, path, SIZED(strata_file_options, .reserved = 1)),
          STRATA_ERROR_UNSUPPORTED, "reserved");
    double value = 0;
    REFUSED(strata_vector_read(NULL, STRATA_F64, 1, &value), "path");
    REFUSED(strata_vector_read(path, STRATA_F64, -1, &value), "length");
    REFUSED(strata_vector_read(path, STRATA_F64, 1, NULL), "values");
    REFUSED(strata_vector_write(NULL, STRATA_F64, 1, &value), "path");
    REFUSED(strata_vector_write(path, bad_tag, 1, &value), "type");
    REFUSED(strata_vector_write(path, STRATA_F64, 1, NULL), "values");
}

TEST(names_end_where_their_values_do, ONCE)
{
    ck_assert_str_eq(strata_status_name(STRATA_ERROR_OUT_OF_MEMORY), "out of memory");
    ck_assert_str_eq(strata_status_name(-bad_tag), "unknown status");
    ck_assert_str_eq(strata_precond_kind_name(STRATA_PRECOND_IC), "ic");
    ck_assert_str_eq(strata_method_name(STRATA_METHOD_AUTO), "auto");
    ck_assert_str_eq(strata_method_name(STRATA_METHOD_BICGSTAB), "bicgstab");
    ck_assert_str_eq(strata_reason_name(STRATA_REASON_ITERATION_LIMIT), "iteration_limit");
    for (int tag = -bad_tag; tag <= bad_tag; tag += 2 * bad_tag) {
        ck_assert(strata_precond_kind_name(tag) == NULL && strata_method_name(tag) == NULL &&
                  strata_reason_name(tag) == NULL);
    }
}
