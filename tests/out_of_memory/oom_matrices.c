/* Contexts, matrices, files and the gallery, with each allocation failing in turn. */
#include "host/io/market_files.h"
#include "out_of_memory/shortage.h"
#include "support/heap.h"
#include "support/solving.h"

/* The second takes the default allocator, which on the CPU is the heap. */
TEST_EACH(a_context_and_a_buffer, F64_ONLY, 2)
{
    const strata_context_options options =
        run == 0 ? allocator_options(fixture.allocator)
                 : (strata_context_options){.size = sizeof options, .backend = fixture.backend};
    while (next_shortage()) {
        strata_context *context = NULL;
        ATTEMPT_TO_MAKE(context, keep_context, strata_context_create, &options);
        void *buffer = NULL;
        ATTEMPT_TO_MAKE(buffer, (void), strata_buffer_create, context, 8);
        double value = 7;
        OK(strata_buffer_copy(context, 8, STRATA_HOST, &value, STRATA_DEVICE, buffer));
        OK(strata_buffer_copy(context, 8, STRATA_DEVICE, buffer, STRATA_HOST, &value));
        strata_buffer_destroy(context, buffer);
        note_values(VECTOR(value), 1);
    }
}

TEST(the_message_gives_the_size, F64_ONLY)
{
    fixture.allocator->failing_request = fixture.allocator->requests + 1;
    void *buffer = NULL;
    FAILS(strata_buffer_create(fixture.context, 12345, &buffer), STRATA_ERROR_OUT_OF_MEMORY,
          "12345 bytes");
}

static HostCsr unsymmetric(void)
{
    return DENSE(3, 4, 1, 2, 0, 3, 0, 4, 5, 0, 6, 0, 0, 7);
}

static HostCsr with_repeats(void)
{
    const HostCsr csr = unsymmetric();
    csr.columns[0] = 3;
    return csr;
}

static void note_both_ways(strata_matrix *matrix)
{
    const strata_csr view = view_of(matrix);
    note_matrix(matrix);
    note_values(matrix_result(matrix, STRATA_TRANSPOSED, cosines(view.rows)), view.cols);
}

TEST_EACH(copied_arrays, F64_ONLY, 4)
{
    const HostCsr csr = run < 2 ? unsymmetric() : with_repeats();
    strata_csr arrays = run % 2 == 0 ? host_arrays(csr) : device_arrays(csr);
    arrays.transposed_use = 1;
    const void *doubled = to_typed(scaled_csr(csr, 2).values, csr.nnz);
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_create, fixture.context, &arrays);
        const HostCsr before = read_back(matrix);
        if (FALLS_SHORT(strata_matrix_update(matrix, STRATA_HOST, doubled))) {
            ASSERT_MATRIX(matrix, before, 0);
            OK(strata_matrix_update(matrix, STRATA_HOST, doubled));
        }
        note_both_ways(matrix);
    }
}

TEST_EACH(borrowed_arrays_or_none, F64_ONLY, 2)
{
    strata_csr arrays = device_arrays(run == 0 ? matrix_t() : empty_csr(3, 3, 0));
    arrays.row_offsets = run == 0 ? arrays.row_offsets : NULL;
    arrays.transposed_use = 1;
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_borrow, fixture.context, &arrays);
        note_both_ways(matrix);
    }
}

TEST(a_borrower_that_takes_values_of_its_own, F64_ONLY)
{
    const strata_csr arrays = device_arrays(matrix_t());
    const strata_matrix *source = make_matrix(scaled_csr(matrix_t(), 2));
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        OK(strata_matrix_borrow(fixture.context, &arrays, &matrix));
        if (FALLS_SHORT(strata_matrix_update_from(keep_matrix(matrix), source))) {
            ASSERT_MATRIX(matrix, matrix_t(), 0);
            OK(strata_matrix_update_from(matrix, source));
        }
        note_matrix(matrix);
    }
}

TEST(triplets_in_any_order, F64_ONLY)
{
    const strata_coo coo = {.size = sizeof coo,
                            .rows = 2,
                            .cols = 3,
                            .nnz = 4,
                            .row_indices = (const int64_t[]){2, 1, 2, 1},
                            .col_indices = (const int64_t[]){3, 2, 3, 1},
                            .values = to_typed(VECTOR(1, 2, 3, 4), 4),
                            .index = STRATA_I64,
                            .base = 1,
                            .transposed_use = 1};
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_assemble, fixture.context, &coo);
        note_both_ways(matrix);
    }
}

/* The update comes between the failure and the next try, so half a transpose would be stale. */
TEST_EACH(a_first_transposed_product, F64_ONLY, 2)
{
    const HostCsr csr = unsymmetric();
    const void *x = to_device(cosines(6), 6);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(scaled_csr(csr, 3));
        void *y = to_device(filled(1, 8), 8);
        if (FALLS_SHORT(run == 0
                            ? strata_matrix_apply(matrix, STRATA_TRANSPOSED, 1, x, 0, y)
                            : strata_matrix_apply_block(matrix, STRATA_TRANSPOSED, STRATA_ROW_MAJOR,
                                                        2, 1, x, 2, 0, y, 2))) {
            ASSERT_CLOSE(to_host(y, 8), filled(1, 8), 8, 0);
        }
        set_values(matrix, csr);
        note_both_ways(matrix);
    }
}

TEST_EACH(exports_and_measurements, F64_ONLY, 2)
{
    const strata_index index = (strata_index)run;
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(unsymmetric());
        struct {
            strata_matrix_properties properties;
            int64_t offsets[4], columns[7], positions[3];
            double values[7], diagonal[3];
        } out = {.properties.size = sizeof out.properties};
        ATTEMPT(strata_matrix_inspect(matrix, &out.properties));
        ATTEMPT(strata_matrix_export(matrix, index, run, STRATA_HOST, out.offsets, out.columns,
                                     out.values));
        ATTEMPT(
            strata_matrix_diagonal(matrix, index, run, STRATA_HOST, out.positions, out.diagonal));
        note_bytes(&out, sizeof out);
    }
}

TEST_EACH(gallery_problems_and_their_right_sides, F64_ONLY, 4)
{
    static const char *const names[] = {"poisson3d", "mesh-shuffled", "powerlaw", "mesh"};
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_gallery_create, fixture.context, names[run], 4,
                        STRATA_F64);
        double *b = HOST_ARRAY(double, view_of(matrix).rows);
        ATTEMPT(strata_gallery_rhs(matrix, names[run], STRATA_HOST, b));
        note_matrix(matrix);
        note_values(from_typed(b, view_of(matrix).rows), view_of(matrix).rows);
    }
}

TEST(the_gallery_does_without_threads, F64_ONLY)
{
    const HostCsr wanted = real_gallery_csr("aniso2d", 65);
    heap.lacks_threads = true;
    expect_matrix(real_gallery_csr("aniso2d", 65), wanted, 0, __FILE__, __LINE__);
}

TEST(a_gallery_problem_that_takes_threads, F64_ONLY)
{
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        while (FALLS_SHORT_OR_COPES(
            strata_gallery_create(fixture.context, "aniso2d", 65, STRATA_F64, &matrix))) {
            ck_assert_ptr_null(matrix);
        }
        note_matrix(keep_matrix(matrix));
    }
}

static const char *const file_names[] = {"a.mtx", "a.mtx.gz"};

/* The reader's arrays grow twice for these entries, and again for their mirror images. */
TEST_EACH(reading_a_matrix, F64_ONLY, 3)
{
    const char *path = scratch_path(file_names[run % 2]);
    const strata_file_options options = {.size = sizeof options, .symmetry = STRATA_FILE_SYMMETRIC};
    if (run < 2) {
        OK(strata_matrix_write(make_matrix(tridiagonal(1100, -1, 4, -1)), path, &options));
    } else {
        save_text(file_names[0], SYMMETRIC "3 3 2\n2 1 1\n2 3 2\n");
    }
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_read, fixture.context, path, STRATA_F64);
        note_matrix(matrix);
    }
}

static void check_file_is_old(const char *path)
{
    ck_assert_str_eq(load_bytes(path, NULL), "old");
    ASSERT_EQUAL(scratch_file_count(), 1);
}

TEST_EACH(writing_a_matrix, F64_ONLY, COUNT_OF(file_names))
{
    const strata_matrix *matrix = make_matrix(unsymmetric());
    const strata_file_options options = {.size = sizeof options, .format = (strata_file_format)run};
    while (next_shortage()) {
        const char *path = save_text(file_names[run], "old");
        if (FALLS_SHORT(strata_matrix_write(matrix, path, &options))) {
            check_file_is_old(path);
            OK(strata_matrix_write(matrix, path, &options));
        }
        ASSERT_MATRIX(read_path(path), unsymmetric(), 0);
    }
}

TEST_EACH(writing_and_reading_a_vector, ONCE, COUNT_OF(file_names))
{
    while (next_shortage()) {
        const char *path = save_text(file_names[run], "old");
        if (FALLS_SHORT(strata_vector_write(path, STRATA_F64, 2, to_typed(VECTOR(1, 2), 2)))) {
            check_file_is_old(path);
            OK(strata_vector_write(path, STRATA_F64, 2, to_typed(VECTOR(1, 2), 2)));
        }
        double values[] = {7, 7};
        if (FALLS_SHORT(strata_vector_read(path, STRATA_F64, 2, values))) {
            ASSERT_VALUES(from_typed(values, 2), 7, 7);
            OK(strata_vector_read(path, STRATA_F64, 2, values));
        }
        ASSERT_VALUES(from_typed(values, 2), 1, 2);
    }
}

TEST(a_file_of_columns, F64_ONLY)
{
    while (next_shortage()) {
        const char *path = save_text("columns.mtx", "old");
        ATTEMPT(strata_block_write(path, STRATA_F64, 2, 2, to_typed(VECTOR(1, 2, 3, 4), 4)));
        int64_t rows = 0;
        int64_t width = 0;
        void *values = NULL;
        ATTEMPT(strata_block_read(fixture.context, path, STRATA_F64, 4, &rows, &width, &values));
        note_vector(values, rows * width);
        strata_buffer_destroy(fixture.context, values);
    }
}

/* In a complex type its real numbers are widened. */
TEST(a_file_with_a_right_side_and_a_guess, WIDE_ONLY)
{
    const char *path = save_text("system.mtx", GENERAL
                                 "%%AMGX rhs solution\n2 2 2\n1 1 4\n2 2 5\n2\n1\n3\n2\n8\n9\n");
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        void *b = NULL;
        void *guess = NULL;
        while (FALLS_SHORT(
            strata_system_read(fixture.context, path, fixture.type, 0, &matrix, &b, &guess))) {
            ck_assert(matrix == NULL && b == NULL && guess == NULL);
        }
        note_matrix(keep_matrix(matrix));
        note_vector(b, 2);
        note_vector(guess, 2);
        strata_buffer_destroy(fixture.context, b);
        strata_buffer_destroy(fixture.context, guess);
    }
}

TEST(a_matrix_with_coded_columns, GPU_ONLY | F64_ONLY)
{
    enum { ROWS = 350000 };
    const strata_csr arrays = device_arrays(tridiagonal(ROWS, -1, 3, -2));
    const void *x = to_device(cosines(ROWS), ROWS);
    void *y = device_nans(ROWS);
    while (next_shortage()) {
        strata_matrix *a = NULL;
        ATTEMPT_TO_MAKE(a, keep_matrix, strata_matrix_borrow, fixture.context, &arrays);
        OK(strata_matrix_apply(a, STRATA_PLAIN, 1, x, 0, y));
        note_vector(y, ROWS);
    }
}
