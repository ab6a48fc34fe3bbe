/* Y = alpha op(A) X + beta Y. */
#include "support/algebra.h"

#include <math.h>

typedef struct {
    strata_op op;
    strata_layout layout;
    int32_t width;
    int32_t padding;
    bool aligned; /* To 16 bytes, which lets the GPU move several elements at once. */
    double beta;
} Form;

typedef struct {
    int64_t row_stride;
    int64_t column_stride;
    int64_t leading;
    int64_t extent;
    Value *host;
} Block;

/* Small integers, with `outside` in the padding. */
static Block new_block(Form form, int64_t rows, double outside)
{
    const bool by_rows = form.layout == STRATA_ROW_MAJOR;
    const int64_t length = by_rows ? form.width : rows;
    const int64_t leading = length + form.padding;
    const int64_t extent = leading * (by_rows ? rows : form.width);
    const Block block = {by_rows ? leading : 1, by_rows ? 1 : leading, leading, extent,
                         HOST_ARRAY(Value, extent)};
    for (int64_t k = 0; k < extent; k++) {
        block.host[k] =
            k % leading < length ? value_of(random_below(9) - 4, (double)(k % 7) - 3) : outside;
    }
    return block;
}

static void *place(Form form, Block block)
{
    char *memory = device_nans(block.extent + 4);
    memory += form.aligned ? -(uintptr_t)memory % 16 : 0;
    overwrite(memory, block.host, block.extent);
    return memory;
}

static void check_block_product(strata_matrix *matrix, HostCsr applied, Form form)
{
    describe("op %d, layout %d, %d columns, padding %d, aligned %d, beta %g", form.op, form.layout,
             form.width, form.padding, form.aligned, form.beta);
    const void *mark = defer_mark();
    const Block x = new_block(form, applied.cols, NAN);
    const Block y = new_block(form, applied.rows, 0.5);
    Value *wanted = scaled(y.host, 1, y.extent);
    for (int64_t row = 0; row < applied.rows; row++) {
        for (int64_t column = 0; column < form.width; column++) {
            const int64_t k = row * y.row_stride + column * y.column_stride;
            wanted[k] *= form.beta;
            y.host[k] = form.beta == 0 ? NAN : y.host[k];
            for (int32_t e = applied.offsets[row]; e < applied.offsets[row + 1]; e++) {
                wanted[k] -= 2 * applied.values[e] *
                             x.host[applied.columns[e] * x.row_stride + column * x.column_stride];
            }
        }
    }
    void *result = place(form, y);
    const void *input = place(form, x);
    const int64_t requests = allocations();
    OK(strata_matrix_apply_block(matrix, form.op, form.layout, form.width, -2, input, x.leading,
                                 form.beta, result, y.leading));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_CLOSE(to_host(result, y.extent), wanted, y.extent, 0);
    release_since(mark);
}

static const int32_t shapes[][3] = {{0, 0, 0},     {3, 0, 0},       {0, 3, 0},        {1, 1, 99},
                                    {2100, 70, 3}, {300, 200, 300}, {14, 6000, 40000}};

TEST_EACH(blocks_of_every_form, EVERYWHERE, COUNT_OF(shapes))
{
    static const int32_t widths[] = {0, 1, 2, 3, 4, 8, 12, 17, 24, 32, 33, 68};
    const HostCsr csr = with_integers(random_csr(shapes[run][0], shapes[run][1], shapes[run][2]));
    const HostCsr applied[] = {csr, host_op(STRATA_TRANSPOSED, csr), host_op(last_op(), csr)};
    strata_csr arrays = host_arrays(csr);
    arrays.transposed_use = 1;
    strata_matrix *matrix = create_matrix(arrays);
    for (int k = 0; k < 3 * COUNT_OF(widths); k++) {
        const bool packed = k % 3 == 0;
        const Form form = {.op = op_in_turn(random_below(4) == 0, k / 2),
                           .layout = k % 3 < 2 ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR,
                           .width = widths[k / 3],
                           .padding = random_below(2) * (packed ? 4 : 3),
                           .aligned = packed,
                           .beta = 3 * random_below(2)};
        check_block_product(matrix, applied[form.op], form);
    }
}

/* Long rows are shared between the GPU's blocks, which finish in any order. */
TEST_EACH(long_rows_repeat_their_bits, EVERYWHERE, 2)
{
    const int64_t width = run == 0 ? 1 : 8;
    const HostCsr csr = random_csr(20, 30000, 30000);
    strata_matrix *matrix = make_matrix(csr);
    const void *x = to_device(random_vector(width * csr.cols), width * csr.cols);
    const Value *first = NULL;
    for (int k = 0; k < 10; k++) {
        void *y = device_nans(width * csr.rows);
        OK(strata_matrix_apply_block(matrix, STRATA_PLAIN, STRATA_ROW_MAJOR, width, 1, x, width, 0,
                                     y, width));
        const Value *result = finite_values(to_host(y, width * csr.rows), width * csr.rows);
        first = k == 0 ? result : first;
        ASSERT_SAME_BYTES(result, first, sizeof(Value) * (size_t)(width * csr.rows));
    }
}
