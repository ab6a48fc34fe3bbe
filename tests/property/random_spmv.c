/* y = alpha op(A) x + beta y, for vectors and blocks. The values make every sum exact. */
#include "property/forms.h"

#include <math.h>

typedef struct {
    strata_op op;
    int32_t inputs;
    int32_t outputs;
    Value alpha;
    Value beta;
} Call;

static Call draw_call(HostCsr csr)
{
    Call call = {.op = random_op()};
    call.inputs = call.op == STRATA_PLAIN ? csr.cols : csr.rows;
    call.outputs = csr.rows + csr.cols - call.inputs;
    call.alpha = exact_factor();
    call.beta = one_in(3) ? 0 : exact_factor();
    note("op %d, alpha %g%+gi, beta %g%+gi", call.op, creal(call.alpha), cimag(call.alpha),
         creal(call.beta), cimag(call.beta));
    return call;
}

static bool is_real(Call call)
{
    return cimag(call.alpha) == 0 && cimag(call.beta) == 0;
}

/* With beta = 0, y must not be read. */
static Value *draw_y(Call call)
{
    return call.beta != 0 ? exact_values(call.outputs) : filled(NAN, call.outputs);
}

static Value *result_of(Call call, HostCsr csr, const Value *x, const Value *y)
{
    Value *result = host_product(csr, call.op, x);
    for (int32_t k = 0; k < call.outputs; k++) {
        result[k] = call.alpha * result[k] + (call.beta != 0 ? call.beta * y[k] : 0);
    }
    return result;
}

static void check_vector(strata_matrix *matrix, HostCsr csr)
{
    const Call call = draw_call(csr);
    const Value *x = exact_values(call.inputs);
    const Value *before = draw_y(call);
    void *y = to_device(before, call.outputs);
    const void *given = to_device(x, call.inputs);
    OK(is_real(call)
           ? strata_matrix_apply(matrix, call.op, creal(call.alpha), given, creal(call.beta), y)
           : strata_matrix_apply_complex(matrix, call.op, &call.alpha, given, &call.beta, y));
    ASSERT_CLOSE(to_host(y, call.outputs), result_of(call, csr, x, before), call.outputs, 0);
}

/* A block amid padding, at any alignment. */
typedef struct {
    int64_t leading;
    int64_t row_step;
    int64_t column_step;
    int64_t start;
    int64_t extent;
    Value *elements;
} Block;

static Block draw_block(strata_layout layout, int32_t rows, int32_t width, bool aligned,
                        double padding)
{
    const bool by_rows = layout == STRATA_ROW_MAJOR;
    const int64_t run = by_rows ? width : rows;
    Block block = {.leading = aligned ? (run + 3) / 4 * 4 : run + random_below(4)};
    block.row_step = by_rows ? block.leading : 1;
    block.column_step = by_rows ? 1 : block.leading;
    /* An upload starts one element into its allocation. */
    block.start = aligned ? 3 : random_below(4);
    block.extent = block.start + block.leading * (by_rows ? rows : width) + 1;
    block.elements = filled(padding, block.extent);
    return block;
}

static void set_column(Block block, int32_t column, const Value *values, int32_t rows)
{
    for (int32_t row = 0; row < rows; row++) {
        block.elements[block.start + row * block.row_step + column * block.column_step] =
            values[row];
    }
}

static void *first_element(Block block, void *device)
{
    return (char *)device + (size_t)block.start * fixture.value_bytes;
}

static void check_block(strata_matrix *matrix, HostCsr csr)
{
    const Call call = draw_call(csr);
    const bool aligned = one_in(2);
    const strata_layout layout = one_in(aligned ? 5 : 2) ? STRATA_COLUMN_MAJOR : STRATA_ROW_MAJOR;
    const int32_t width = aligned && !one_in(5) ? 4 + 4 * random_below(10) : random_size(70);
    const Block x = draw_block(layout, call.inputs, width, aligned, NAN);
    const Block y = draw_block(layout, call.outputs, width, aligned && !one_in(8), 0.25);
    note("%d wide, layout %d, ld %d and %d", width, layout, (int)x.leading, (int)y.leading);
    Block wanted = y;
    wanted.elements = scaled(y.elements, 1, y.extent);
    for (int32_t column = 0; column < width; column++) {
        const Value *of_x = exact_values(call.inputs);
        const Value *of_y = draw_y(call);
        set_column(x, column, of_x, call.inputs);
        set_column(y, column, of_y, call.outputs);
        set_column(wanted, column, result_of(call, csr, of_x, of_y), call.outputs);
    }
    void *given = upload(to_typed(x.elements, x.extent), x.extent, fixture.value_bytes);
    void *result = upload(to_typed(y.elements, y.extent), y.extent, fixture.value_bytes);
    const void *in = first_element(x, given);
    void *out = first_element(y, result);
    OK(is_real(call)
           ? strata_matrix_apply_block(matrix, call.op, layout, width, creal(call.alpha), in,
                                       x.leading, creal(call.beta), out, y.leading)
           : strata_matrix_apply_block_complex(matrix, call.op, layout, width, &call.alpha, in,
                                               x.leading, &call.beta, out, y.leading));
    ASSERT_CLOSE(to_host(result, y.extent), wanted.elements, y.extent, 0);
}

PROPERTY(a_vector_gets_the_defined_product, EVERYWHERE, 100)
{
    check_before_and_after_an_update(check_vector);
}

PROPERTY(each_column_of_a_block_gets_it_too, EVERYWHERE, 50)
{
    check_before_and_after_an_update(check_block);
}
