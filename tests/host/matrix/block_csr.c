/* Block CSR in and out, and products by blocks. */
#include "support/node_blocks.h"

#include <math.h>

static strata_csr exported_blocks(const strata_matrix *matrix, int32_t size, strata_layout layout,
                                  strata_memory memory)
{
    strata_csr arrays = view_of(matrix);
    arrays.rows /= size;
    arrays.cols /= size;
    arrays.block_size = size;
    arrays.block_layout = layout;
    arrays.memory = memory;
    arrays.index = STRATA_I64;
    arrays.base = 1;
    OK(strata_matrix_count_blocks(matrix, size, &arrays.nnz));
    const int64_t counts[] = {arrays.rows + 1, arrays.nnz, arrays.nnz * size * size};
    void *room[3];
    for (int k = 0; k < 3; k++) {
        room[k] = memory == STRATA_HOST ? HOST_ARRAY(Value, counts[k])
                                        : device_array(counts[k], sizeof(Value));
    }
    OK(strata_matrix_export_blocks(matrix, size, layout, STRATA_I64, 1, memory, room[0], room[1],
                                   room[2]));
    arrays.row_offsets = room[0];
    arrays.col_indices = room[1];
    arrays.values = room[2];
    return arrays;
}

TEST_EACH(unsorted_and_repeated_blocks_are_summed, EVERYWHERE, 2)
{
    const Value values[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 30, 40};
    strata_matrix *matrix = create_matrix((strata_csr){.size = sizeof(strata_csr),
                                                       .rows = 1,
                                                       .cols = 2,
                                                       .nnz = 3,
                                                       .row_offsets = (const int32_t[]){0, 3},
                                                       .col_indices = (const int32_t[]){1, 0, 1},
                                                       .values = to_typed(values, COUNT_OF(values)),
                                                       .type = fixture.type,
                                                       .block_size = 2,
                                                       .block_layout = (strata_layout)run});
    const HostCsr wanted = run == STRATA_ROW_MAJOR ? DENSE(2, 4, 5, 6, 11, 22, 7, 8, 33, 44)
                                                   : DENSE(2, 4, 5, 7, 11, 33, 6, 8, 22, 44);
    ASSERT_MATRIX(matrix, wanted, 0);
    ASSERT_EQUAL(view_of(matrix).block_size, 0);
    OK(strata_matrix_update(matrix, STRATA_DEVICE, to_device(scaled(values, -2, 12), 12)));
    ASSERT_MATRIX(matrix, scaled_csr(wanted, -2), 0);
}

TEST(unsorted_blocks_with_no_repeats_are_put_in_order, EVERYWHERE)
{
    const Value values[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const strata_matrix *matrix =
        create_matrix((strata_csr){.size = sizeof(strata_csr),
                                   .rows = 1,
                                   .cols = 2,
                                   .nnz = 2,
                                   .row_offsets = (const int32_t[]){0, 2},
                                   .col_indices = (const int32_t[]){1, 0},
                                   .values = to_typed(values, COUNT_OF(values)),
                                   .type = fixture.type,
                                   .block_size = 2,
                                   .block_layout = STRATA_ROW_MAJOR});
    ASSERT_MATRIX(matrix, DENSE(2, 4, 5, 6, 1, 2, 7, 8, 3, 4), 0);
}

TEST(an_export_pads_partly_filled_blocks, EVERYWHERE)
{
    const strata_matrix *matrix =
        make_matrix(DENSE(4, 4, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 4));
    const strata_csr arrays = exported_blocks(matrix, 2, STRATA_ROW_MAJOR, STRATA_HOST);
    ASSERT_EQUAL(arrays.nnz, 3);
    ASSERT_SAME_BYTES(arrays.row_offsets, ((const int64_t[]){1, 3, 4}), 3 * sizeof(int64_t));
    ASSERT_SAME_BYTES(arrays.col_indices, ((const int64_t[]){1, 2, 2}), 3 * sizeof(int64_t));
    ASSERT_VALUES(from_typed(arrays.values, 12), 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 3, 4);
}

TEST_EACH(blocks_go_out_and_come_back, EVERYWHERE, 8)
{
    const int32_t sizes[] = {2, 3, 8, 19};
    const int32_t size = sizes[run % 4];
    const HostCsr full = blocks_on(random_graph(60, 30, false), size);
    const strata_csr arrays = exported_blocks(make_matrix(with_holes(full, 7, false)), size,
                                              (strata_layout)(run / 4), (strata_memory)(run % 2));
    const strata_matrix *matrix = create_matrix(arrays);
    ASSERT_MATRIX(matrix, with_holes(full, 7, true), 0);
    int64_t stated = 0;
    OK(strata_matrix_get_block_size(matrix, &stated));
    ASSERT_EQUAL(stated, size);
}

TEST_EACH(any_matrix_has_a_block_form, EVERYWHERE, 3)
{
    const int32_t size = 2 + 3 * run;
    const HostCsr csr = random_csr(120, 200, 150);
    strata_matrix *matrix =
        create_matrix(exported_blocks(make_matrix(csr), size, STRATA_COLUMN_MAJOR, STRATA_DEVICE));
    const Value *x = random_vector(csr.cols);
    ASSERT_CLOSE(matrix_result(matrix, STRATA_PLAIN, x), host_product(csr, STRATA_PLAIN, x),
                 csr.rows, fixture.tolerance);
}

TEST(a_matrix_of_no_blocks_is_zero, EVERYWHERE)
{
    strata_matrix *matrix = create_matrix((strata_csr){
        .size = sizeof(strata_csr), .rows = 1, .cols = 1, .type = fixture.type, .block_size = 3});
    ASSERT_VALUES(matrix_result(matrix, STRATA_PLAIN, VECTOR(1, 2, 3)), 0, 0, 0);
    ASSERT_EQUAL(exported_blocks(matrix, 3, STRATA_ROW_MAJOR, STRATA_DEVICE).nnz, 0);
}

/* Full blocks, a few partly filled ones, and too many of those for the block kernels. */
TEST_EACH(products_go_by_blocks_of_each_size, KERNELS, 24)
{
    const int32_t size = 2 + run % 8;
    const int32_t periods[] = {INT32_MAX, 100 * size * size, 5};
    const HostCsr csr =
        with_holes(blocks_on(random_graph(701, 90, false), size), periods[run / 8], false);
    strata_matrix *matrix = matrix_of_blocks(csr, size);
    const Value *x = random_vector(csr.rows);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        const Value *product = host_product(csr, op, x);
        ASSERT_CLOSE(matrix_result(matrix, op, x), product, csr.rows, fixture.tolerance);
        void *y = to_device(product, csr.rows);
        OK(strata_matrix_apply(matrix, op, 2, to_device(x, csr.rows), -3, y));
        ASSERT_CLOSE(to_host(y, csr.rows), scaled(product, -1, csr.rows), csr.rows,
                     10 * fixture.tolerance);
    }
    solve_well(matrix, "method=bicgstab precond=none", csr, x);
}

/* It is large enough to be searched for blocks, and for a solver's dot product to take two kernels.
 */
TEST(an_absent_entry_meets_no_nan, KERNELS)
{
    const HostCsr csr = with_holes(blocks_on(random_graph(30000, 0, true), 3), 1009, false);
    strata_matrix *matrix = make_matrix(csr);
    Value *x = random_vector(csr.rows);
    solve_well(matrix, "method=bicgstab precond=none", csr, x);
    for (int32_t row = 0; row < csr.rows; row += 40) {
        x[row] = NAN;
    }
    ASSERT_CLOSE(matrix_result(matrix, STRATA_PLAIN, x), host_product(csr, STRATA_PLAIN, x),
                 csr.rows, fixture.tolerance);
}

TEST(block_csr_past_a_limit_is_refused, ONCE)
{
    strata_csr arrays = {.size = sizeof arrays, .rows = 1 << 30, .cols = 1, .block_size = 2};
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_create(fixture.context, &arrays, &matrix), STRATA_ERROR_OVERFLOW,
          "rows times block_size");
    arrays =
        (strata_csr){.size = sizeof arrays, .rows = 1, .cols = 1, .nnz = 1, .block_size = 1 << 16};
    FAILS(strata_matrix_create(fixture.context, &arrays, &matrix), STRATA_ERROR_OVERFLOW,
          "values in the blocks");
}
