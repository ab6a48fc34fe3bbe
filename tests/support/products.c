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
    for (int k = 0; k < 3; k++) {
        ASSERT_SAME_BYTES(read_back(again).values, first.values, sizeof(Value) * (size_t)first.nnz);
        OK(strata_matrix_multiply_update(again, 1, a, b));
    }
    switch_to_cpu();
    ASSERT_MATRIX(product_of(make_matrix(factors.a), make_matrix(factors.b)), first,
                  fixture.tolerance);
}

int64_t peak_bytes(void)
{
    strata_context_info info = {.size = sizeof info};
    OK(strata_context_get_info(fixture.context, &info));
    return info.peak_bytes;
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
