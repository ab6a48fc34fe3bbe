#include "support/products.h"

void check_exactly(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b)
{
    strata_matrix *left = make_matrix(host_op(op_a, a));
    const strata_matrix *right = make_matrix(host_op(op_b, b));
    const HostCsr wanted = host_multiply(-2, a, b);
    strata_matrix *made[] = {MADE(strata_matrix_multiply, -2, op_a, left, op_b, right),
                             MADE(strata_matrix_multiply_pattern, op_a, left, op_b, right)};
    ASSERT_MATRIX(made[0], wanted, 0);
    HostCsr pattern = wanted;
    pattern.values = filled(0, wanted.nnz);
    ASSERT_MATRIX(made[1], pattern, 0);
    set_values(left, scaled_csr(host_op(op_a, a), 3));
    for (int k = 0; k < 2; k++) {
        const int64_t requests = allocations();
        OK(strata_matrix_multiply_update(made[k], 1, left, right));
        ASSERT_EQUAL(allocations(), requests);
        ASSERT_MATRIX(made[k], scaled_csr(wanted, -1.5), 0);
    }
}

void check_repeats(Factors factors)
{
    const strata_matrix *a = make_matrix(factors.a);
    const strata_matrix *b = make_matrix(factors.b);
    const HostCsr first = read_back(product_of(a, b));
    strata_matrix *again = product_of(a, b);
    for (int k = 0; k < 4; k++) {
        if (k > 0) {
            OK(strata_matrix_multiply_update(again, 1, a, b));
        }
        ASSERT_SAME_BYTES(read_back(again).values, first.values, sizeof(Value) * (size_t)first.nnz);
    }
    switch_to_cpu();
    ASSERT_MATRIX(product_of(make_matrix(factors.a), make_matrix(factors.b)), first,
                  fixture.tolerance);
}

static HostCsr broken_stencil(int32_t rows, Diagonals diagonals, int32_t mean_run)
{
    enum { EMPTY, LACKS_ONE, OUT_OF_LINE };
    HostCsr csr = empty_csr(rows, rows, (int64_t)rows * diagonals.count);
    const Value *values = random_vector((int64_t)rows * diagonals.count);
    for (int32_t row = 0; row < rows; row++) {
        const int32_t fault = row / 100 == 7 ? EMPTY : random_below(3 * mean_run);
        for (int32_t k = 0; k < diagonals.count && fault != EMPTY; k++) {
            const int32_t column = row - 2 + k / diagonals.width * diagonals.spacing +
                                   k % diagonals.width +
                                   (fault == OUT_OF_LINE && k + 1 == diagonals.count);
            if (column >= 0 && column < rows && (fault != LACKS_ONE || k != 1)) {
                append_entry(&csr, column, values[csr.nnz]);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

Factors broken_stencils(Diagonals a, Diagonals b)
{
    const int32_t rows = 1200000 / a.count;
    return (Factors){broken_stencil(rows, a, 60), broken_stencil(rows, b, 60 * a.count)};
}

static HostCsr with_room(HostCsr csr, int32_t rows, int32_t cols, int64_t more_entries)
{
    HostCsr larger = empty_csr(rows, cols, csr.nnz + more_entries);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            append_entry(&larger, csr.columns[e], csr.values[e]);
        }
        end_row(&larger, row);
    }
    return larger;
}

Factors made_large(Factors factors)
{
    enum { ROWS = 1 << 17, LENGTH = 8 };
    const int32_t inner = factors.b.rows + LENGTH;
    HostCsr a = with_room(factors.a, factors.a.rows + ROWS, inner, (int64_t)ROWS * LENGTH);
    HostCsr b = with_room(factors.b, inner, factors.b.cols, 0);
    for (int32_t row = factors.a.rows; row < a.rows; row++) {
        for (int32_t column = factors.b.rows; column < inner; column++) {
            append_entry(&a, column, 1);
        }
        end_row(&a, row);
    }
    for (int32_t row = factors.b.rows; row < inner; row++) {
        end_row(&b, row);
    }
    return (Factors){a, b};
}

Factors grouped_factors(int32_t b_length)
{
    enum { ROWS = 16500, INNER = 400, COLS = 150 };
    int32_t *lengths = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 0; row < INNER; row++) {
        lengths[row] = row % 50 == 0 ? 4 * b_length : b_length - row % 2;
    }
    const HostCsr b = csr_with_lengths(INNER, b_length > 8 ? COLS : COLS / 2, lengths);
    for (int32_t row = 0; row < ROWS; row++) {
        lengths[row] = row % 131;
    }
    return (Factors){csr_with_lengths(ROWS, INNER, lengths), b};
}

int64_t csr_bytes(int64_t rows, int64_t nnz)
{
    return nnz * (int64_t)(4 + fixture.value_bytes) + 4 * (rows + 1);
}

HostCsr product_within_scratch_limit(strata_op op_a, HostCsr a, strata_op op_b, HostCsr b)
{
    const strata_matrix *left = make_matrix(a);
    const strata_matrix *right = a.values == b.values ? left : make_matrix(b);
    OK(strata_context_reset_peak(fixture.context));
    const int64_t before = bytes_held();
    const strata_matrix *c = MADE(strata_matrix_multiply, 1, op_a, left, op_b, right);
    const int64_t c_bytes = csr_bytes(view_of(c).rows, view_of(c).nnz);
    const int64_t copies = (op_a != STRATA_PLAIN ? csr_bytes(a.cols, a.nnz) : 0) +
                           (op_b != STRATA_PLAIN ? csr_bytes(b.cols, b.nnz) : 0);
    ck_assert_int_le(peak_bytes() - before - c_bytes, (64 << 20) + c_bytes / 2 + copies);
    return read_back(c);
}
