/* Bad arguments for reading and writing files. */
#include "arguments/faults.h"
#include "host/io/market_files.h"

#define PATH(path) \
    GIVEN(path), FAULT(path, "", .status = STRATA_ERROR_FILE, .words = "No such file"), \
        FAULT(path, scratch_path("absent/a.mtx"), .status = STRATA_ERROR_FILE, \
              .words = "No such file"), \
        FAULT(path, scratch_path("."), .status = STRATA_ERROR_FILE, .words = "Is a directory")

TEST(writing_a_matrix, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    const char *path = scratch_path("a.mtx");
    strata_file_options *options = &(strata_file_options){
        .size = sizeof *options, .format = STRATA_FILE_ARRAY, .symmetry = STRATA_FILE_SYMMETRIC};
    REFUSES(strata_matrix_write(matrix, path, options), SQUARE(matrix), PATH(path), READ(options),
            TAG(options->format, STRATA_FILE_ARRAY), TAG(options->field, STRATA_FILE_PATTERN),
            MISFIT(options->field, STRATA_FILE_PATTERN, "cannot be an array"),
            TAG(options->symmetry, STRATA_FILE_FROM_VALUES), RESERVED(options->reserved));
    ASSERT_EQUAL(scratch_file_count(), 1);
}

TEST(reading_a_matrix, EVERYWHERE)
{
    strata_context *context = fixture.context;
    const char *path = save_text("a.mtx", ARRAY "1 1\n7\n");
    strata_type type = fixture.type;
    strata_matrix **matrix = handle_place();
    REFUSES(strata_matrix_read(context, path, type, matrix), GIVEN(context), PATH(path),
            TAG(type, STRATA_C64), RESULT(matrix));
    ASSERT_MATRIX(keep_matrix(*matrix), DENSE(1, 1, 7), 0);
}

TEST(reading_a_system, EVERYWHERE)
{
    strata_context *context = fixture.context;
    const char *path = save_text("a.mtx", ARRAY "1 1\n7\n");
    strata_type type = fixture.type;
    strata_matrix **matrix = handle_place();
    void **b = handle_place();
    void **guess = handle_place();
    REFUSES(strata_system_read(context, path, type, 0, matrix, b, guess), GIVEN(context),
            PATH(path), TAG(type, STRATA_C64), RESULT(matrix));
    ASSERT_MATRIX(keep_matrix(*matrix), DENSE(1, 1, 7), 0);
}

TEST(writing_and_reading_a_vector, CPU_ONLY)
{
    const char *path = scratch_path("b.mtx");
    strata_type type = fixture.type;
    int64_t length = 2;
    void *values = to_typed(VECTOR(1, 2), 2);
    REFUSES(strata_vector_write(path, type, length, values), PATH(path), TAG(type, STRATA_C64),
            COUNT(length), GIVEN(values), ALIGNED(values));
    values = to_typed(VECTOR(0, 0), 2);
    REFUSES(strata_vector_read(path, type, length, values), PATH(path), TAG(type, STRATA_C64),
            COUNT(length), MISFIT(length, 1, "vector of length 1"), GIVEN(values), ALIGNED(values));
    ASSERT_VALUES(from_typed(values, 2), 1, 2);
}

TEST(writing_and_reading_a_block, EVERYWHERE)
{
    const char *path = save_text("block.mtx", "");
    strata_type type = fixture.type;
    {
        int64_t rows = 2;
        int64_t width = 3;
        const void *values = to_typed(VECTOR(1, 2, 3, 4, 5, 6), 6);
        REFUSES(strata_block_write(path, type, rows, width, values), PATH(path),
                TAG(type, STRATA_C64), COUNT(rows), COUNT(width), GIVEN(values), ALIGNED(values),
                FAULT(width, INT32_MAX, .status = STRATA_ERROR_OVERFLOW, .words = "element count"));
    }
    strata_context *context = fixture.context;
    int64_t most_values = 6;
    int64_t *rows = &(int64_t){0};
    int64_t *width = &(int64_t){0};
    void **values = handle_place();
    REFUSES(strata_block_read(context, path, type, most_values, rows, width, values),
            GIVEN(context), PATH(path), TAG(type, STRATA_C64), COUNT(most_values),
            MISFIT(most_values, 5, "limit of 5 values"), GIVEN(rows), GIVEN(width), RESULT(values));
    ASSERT_EQUAL(*rows, 2);
    ASSERT_EQUAL(*width, 3);
    ASSERT_VECTOR(*values, 1, 2, 3, 4, 5, 6);
    strata_buffer_destroy(context, *values);
}
