/* Bad arguments for making, reading and applying matrices. */
#include "arguments/faults.h"

/* The fields that CSR arrays and triplets share. */
#define ENTRIES(arrays) \
    GIVEN(arrays), READ(arrays), COUNT((arrays)->rows), COUNT((arrays)->cols), \
        COUNT((arrays)->nnz), DEVICE_ARRAY((arrays)->col_indices), DEVICE_ARRAY((arrays)->values), \
        WRONG((arrays)->values, (const char *)(arrays)->values + fixture.part_bytes / 2, \
              "is not aligned"), \
        TAG((arrays)->type, STRATA_C64), TAG((arrays)->index, STRATA_I64), TAG((arrays)->base, 1), \
        RESERVED((arrays)->reserved)

TEST(csr_arrays, EVERYWHERE)
{
    strata_context *context = fixture.context;
    strata_csr arrays = device_arrays(matrix_t());
    strata_csr *csr = &arrays;
    strata_matrix **matrix = handle_place();
    REFUSES(strata_matrix_create(context, csr, matrix), GIVEN(context), RESULT(matrix),
            ENTRIES(csr), DEVICE_ARRAY(csr->row_offsets), TAG(csr->memory, STRATA_DEVICE),
            WRONG(csr->block_size, -1, "is negative"), TAG(csr->block_layout, STRATA_ROW_MAJOR));
    ASSERT_MATRIX(keep_matrix(*matrix), matrix_t(), 0);

    const char *remedy = "strata_matrix_create";
    REFUSES(strata_matrix_borrow(context, csr, matrix), GIVEN(context), RESULT(matrix),
            ENTRIES(csr), DEVICE_ARRAY(csr->row_offsets), MISFIT(csr->memory, STRATA_HOST, remedy),
            MISFIT(csr->memory, bad_tag, remedy), MISFIT(csr->base, 1, remedy),
            MISFIT(csr->index, STRATA_I64, remedy), MISFIT(csr->block_size, 2, remedy),
            TAG(csr->block_layout, STRATA_ROW_MAJOR));
    ASSERT_MATRIX(keep_matrix(*matrix), matrix_t(), 0);
}

TEST(triplets, EVERYWHERE)
{
    strata_context *context = fixture.context;
    const int32_t zero = 0;
    strata_coo *coo = &(strata_coo){.size = sizeof *coo,
                                    .rows = 1,
                                    .cols = 1,
                                    .nnz = 1,
                                    .row_indices = upload(&zero, 1, sizeof zero),
                                    .col_indices = upload(&zero, 1, sizeof zero),
                                    .values = DEVICE_VECTOR(7),
                                    .type = fixture.type,
                                    .memory = STRATA_DEVICE};
    strata_matrix **matrix = handle_place();
    REFUSES(strata_matrix_assemble(context, coo, matrix), GIVEN(context), RESULT(matrix),
            ENTRIES(coo), DEVICE_ARRAY(coo->row_indices), TAG(coo->memory, STRATA_DEVICE));
    ASSERT_MATRIX(keep_matrix(*matrix), DENSE(1, 1, 7), 0);
}

TEST(new_values, EVERYWHERE)
{
    const strata_csr arrays = device_arrays(matrix_t());
    strata_matrix *borrowing = NULL;
    OK(strata_matrix_borrow(fixture.context, &arrays, &borrowing));
    keep_matrix(borrowing);
    strata_matrix *matrix = make_matrix(scaled_csr(matrix_t(), 2));
    strata_memory memory = STRATA_DEVICE;
    const void *values = arrays.values;
    REFUSES(strata_matrix_update(matrix, memory, values), GIVEN(matrix),
            MISFIT(matrix, borrowing, "strata_matrix_values_changed"), TAG(memory, STRATA_DEVICE),
            DEVICE_ARRAY(values));
    ASSERT_MATRIX(matrix, matrix_t(), 0);

    matrix = borrowing;
    REFUSES(strata_matrix_values_changed(matrix), GIVEN(matrix),
            MISFIT(matrix, oblong(), "strata_matrix_update"));

    const strata_matrix *source = make_matrix(scaled_csr(matrix_t(), 3));
    REFUSES(strata_matrix_update_from(matrix, source), GIVEN(matrix), GIVEN(source),
            MISFIT(source, oblong(), "pattern has changed"),
            MISFIT(source, t_in_another_context(), "another context"),
            MISFIT(source, t_of_another_type(), "another value type"));
    ASSERT_MATRIX(matrix, scaled_csr(matrix_t(), 3), 0);
}

TEST(views_and_measurements, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_csr *view = BLANK(strata_csr);
    REFUSES(strata_matrix_view(matrix, view), GIVEN(matrix), GIVEN(view), SIZED(view));
    strata_matrix_properties *properties = BLANK(strata_matrix_properties);
    REFUSES(strata_matrix_inspect(matrix, properties), GIVEN(matrix), GIVEN(properties),
            SIZED(properties));
}

TEST(exports, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_index index = STRATA_I32;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *row_offsets = device_room(cosines(7), 7);
    void *col_indices = device_room(cosines(7), 7);
    void *values = device_room(cosines(7), 7);
    REFUSES(strata_matrix_export(matrix, index, base, memory, row_offsets, col_indices, values),
            GIVEN(matrix), INDEX_FORM(index, base, memory), OPTIONAL_ARRAY(row_offsets),
            OPTIONAL_ARRAY(col_indices), OPTIONAL_ARRAY(values), APART(col_indices, row_offsets),
            APART(values, row_offsets), APART(values, col_indices));

    int64_t block_size = 3;
    int64_t *blocks = HOST_ARRAY(int64_t, 1);
    REFUSES(strata_matrix_count_blocks(matrix, block_size, blocks), GIVEN(matrix),
            COUNT(block_size), MISFIT(block_size, 0, "does not divide"),
            MISFIT(block_size, 2, "does not divide"), GIVEN(blocks));
    strata_layout block_layout = STRATA_ROW_MAJOR;
    values = device_room(cosines(9), 9);
    REFUSES(strata_matrix_export_blocks(matrix, block_size, block_layout, index, base, memory,
                                        row_offsets, col_indices, values),
            GIVEN(matrix), COUNT(block_size), MISFIT(block_size, 2, "does not divide"),
            TAG(block_layout, STRATA_ROW_MAJOR), INDEX_FORM(index, base, memory),
            OPTIONAL_ARRAY(row_offsets), OPTIONAL_ARRAY(col_indices), OPTIONAL_ARRAY(values));
    ASSERT_VECTOR(values, 4, -1, 0, -1, 4, -1, 0, -1, 4);

    void *positions = row_offsets;
    REFUSES(strata_matrix_diagonal(matrix, index, base, memory, positions, values), GIVEN(matrix),
            INDEX_FORM(index, base, memory), OPTIONAL_ARRAY(positions), OPTIONAL_ARRAY(values),
            APART(values, positions));
    ASSERT_INDICES(positions, 0, 3, 6);
}

/* With beta = 1, a refused call that had written y would show. */
TEST(products_with_vectors, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_op op = STRATA_PLAIN;
    void *x = device_room(VECTOR(1, 2, 3, 1, 1, 1), 6);
    void *y = to_device(filled(0, 6), 6);
    REFUSES(strata_matrix_apply(matrix, op, 1, x, 1, y), GIVEN(matrix),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), DEVICE_ARRAY(x), DEVICE_ARRAY(y), APART(y, x),
            MISFIT(y, x, "overlap"), MISFIT(y, element(x, 2), "overlap"));

    strata_layout layout = STRATA_COLUMN_MAJOR;
    int64_t width = 2;
    int64_t ldx = 3;
    int64_t ldy = 3;
    REFUSES(strata_matrix_apply_block(matrix, op, layout, width, 1, x, ldx, 1, y, ldy),
            GIVEN(matrix), TAG(op, STRATA_CONJUGATE_TRANSPOSED),
            BLOCKS(layout, width, x, ldx, y, ldy), MISFIT(y, x, "overlap"));
    ASSERT_VECTOR(y, 4, 8, 20, 3, 2, 3);

    REFUSED(strata_matrix_apply_block(matrix, op, STRATA_ROW_MAJOR, 2, 1, x, 1, 1, y, 2),
            "dimension of x");
    OK(strata_matrix_apply(matrix, op, 1, x, 0, element(x, 3)));
    ASSERT_VECTOR(x, 1, 2, 3, 2, 4, 10);
}

TEST(products_with_complex_factors, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_op op = STRATA_PLAIN;
    const void *alpha = VECTOR(1);
    const void *beta = VECTOR(1);
    void *x = device_room(VECTOR(1, 2, 3, 1, 1, 1), 6);
    void *y = to_device(filled(0, 6), 6);
    REFUSES(strata_matrix_apply_complex(matrix, op, alpha, x, beta, y), GIVEN(matrix),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), GIVEN(alpha), GIVEN(beta), DEVICE_ARRAY(x),
            DEVICE_ARRAY(y), APART(y, x));

    strata_layout layout = STRATA_COLUMN_MAJOR;
    int64_t width = 2;
    int64_t ldx = 3;
    int64_t ldy = 3;
    REFUSES(
        strata_matrix_apply_block_complex(matrix, op, layout, width, alpha, x, ldx, beta, y, ldy),
        GIVEN(matrix), TAG(op, STRATA_CONJUGATE_TRANSPOSED), GIVEN(alpha), GIVEN(beta),
        BLOCKS(layout, width, x, ldx, y, ldy));
    ASSERT_VECTOR(y, 4, 8, 20, 3, 2, 3);
}

/* A bit for each element of a column-major block of two columns. */
static uint64_t elements_of(int first, int rows, int leading)
{
    const uint64_t column = (UINT64_C(1) << rows) - 1;
    return (column | column << leading) << first;
}

TEST(blocks_in_one_array_are_refused_just_if_they_share_an_element, EVERYWHERE)
{
    enum { ROWS = 2, COLS = 3, X_FIRST = 20, LENGTH = 60 };
    strata_matrix *matrix = make_matrix(csr_from_dense(ROWS, COLS, VECTOR(1, 2, 3, 4, 5, 6)));
    const void *array = to_device(filled(0, LENGTH), LENGTH);
    for (int leading = COLS; leading <= 2 * (ROWS + COLS); leading++) {
        for (int y_first = 0; y_first <= 2 * X_FIRST; y_first++) {
            const strata_status status = strata_matrix_apply_block(
                matrix, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, element(array, X_FIRST), leading,
                0, element(array, y_first), leading);
            if (elements_of(X_FIRST, COLS, leading) & elements_of(y_first, ROWS, leading)) {
                REFUSED(status, "overlap");
            } else {
                OK(status);
            }
        }
    }
}

TEST(gallery_problems, EVERYWHERE)
{
    strata_context *context = fixture.context;
    const char *name = "poisson3d";
    int64_t size = 1;
    strata_type type = fixture.type;
    strata_matrix **matrix = handle_place();
    REFUSES(strata_gallery_create(context, name, size, type, matrix), GIVEN(context), GIVEN(name),
            MISFIT(name, "grid", "aniso2d, convdiff3d"), MISFIT(name, "", "has no"),
            WRONG(size, -1, "is negative"), TAG(type, STRATA_C64), RESULT(matrix),
            FAULT(size, 675, .status = STRATA_ERROR_OVERFLOW, .words = "past the limit"));
    ASSERT_MATRIX(keep_matrix(*matrix), DENSE(1, 1, 6), 0);
    for (int64_t k = 0; strata_gallery_name(k) != NULL; k++) {
        FAILS(strata_gallery_create(context, strata_gallery_name(k), INT64_MAX, type, matrix),
              STRATA_ERROR_OVERFLOW, "past the limit");
    }
}

TEST(gallery_right_sides, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    const char *name = "poisson3d";
    strata_memory memory = STRATA_DEVICE;
    void *b = device_nans(3);
    REFUSES(strata_gallery_rhs(matrix, name, memory, b), GIVEN(matrix),
            MISFIT(name, "nonesuch", "nonesuch"), TAG(memory, STRATA_DEVICE), DEVICE_ARRAY(b));
    ASSERT_VECTOR(b, 1, 1, 1);
}
