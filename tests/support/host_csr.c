#include "support/host_csr.h"

#include <math.h>

HostCsr empty_csr(int32_t rows, int32_t cols, int64_t capacity)
{
    return (HostCsr){.rows = rows,
                     .cols = cols,
                     .offsets = HOST_ARRAY(int32_t, rows + 1),
                     .columns = HOST_ARRAY(int32_t, capacity),
                     .values = HOST_ARRAY(Value, capacity)};
}

void append_entry(HostCsr *csr, int32_t column, Value value)
{
    csr->columns[csr->nnz] = column;
    csr->values[csr->nnz++] = value;
}

void end_row(HostCsr *csr, int32_t row)
{
    csr->offsets[row + 1] = csr->nnz;
}

HostCsr csr_from_dense(int32_t rows, int32_t cols, const Value *dense)
{
    HostCsr csr = empty_csr(rows, cols, (int64_t)rows * cols);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = 0; column < cols; column++, dense++) {
            if (*dense != 0) {
                append_entry(&csr, column, *dense);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr tridiagonal(int32_t n, Value below, Value diagonal, Value above)
{
    const Value bands[] = {below, diagonal, above};
    HostCsr csr = empty_csr(n, n, 3 * (int64_t)n);
    for (int32_t row = 0; row < n; row++) {
        for (int32_t column = row - 1; column <= row + 1; column++) {
            if (column >= 0 && column < n && bands[column - row + 1] != 0) {
                append_entry(&csr, column, bands[column - row + 1]);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr matrix_t(void)
{
    return tridiagonal(3, -1, 4, -1);
}

HostCsr kershaw(void)
{
    return DENSE(4, 4, 3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3);
}

HostCsr scaled_csr(HostCsr csr, Value factor)
{
    csr.values = scaled(csr.values, factor, csr.nnz);
    return csr;
}

HostCsr with_phases(HostCsr csr, double step)
{
    if (!fixture.is_complex) {
        return csr;
    }
    csr = scaled_csr(csr, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] *= cexp(I * step * (row - csr.columns[e]));
        }
    }
    csr.values = from_typed(to_typed(csr.values, csr.nnz), csr.nnz);
    return csr;
}

HostCsr with_real_diagonal(HostCsr csr)
{
    csr = scaled_csr(csr, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] = csr.columns[e] == row ? creal(csr.values[e]) : csr.values[e];
        }
    }
    return csr;
}

HostCsr csr_with_lengths(int32_t rows, int32_t cols, const int32_t *lengths)
{
    int64_t capacity = 0;
    for (int32_t row = 0; row < rows; row++) {
        capacity += lengths[row];
    }
    HostCsr csr = empty_csr(rows, cols, capacity);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t k = 0; k < lengths[row]; k++) {
            const int32_t stretch = cols / lengths[row];
            append_entry(&csr, k * stretch + random_below(stretch), random_value());
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr random_csr(int32_t rows, int32_t cols, int32_t max_length)
{
    int32_t *lengths = HOST_ARRAY(int32_t, rows);
    for (int32_t row = 0; row < rows; row++) {
        lengths[row] = (int32_t)fmin(cols, pow(random_unit(), 4) * (max_length + 1));
    }
    return csr_with_lengths(rows, cols, lengths);
}

strata_csr host_arrays(HostCsr csr)
{
    return (strata_csr){
        .size = sizeof(strata_csr),
        .rows = csr.rows,
        .cols = csr.cols,
        .nnz = csr.nnz,
        .row_offsets = csr.offsets,
        .col_indices = csr.columns,
        .values = to_typed(csr.values, csr.nnz),
        .type = fixture.type,
    };
}

strata_csr device_arrays(HostCsr csr)
{
    strata_csr arrays = host_arrays(csr);
    arrays.row_offsets = upload(csr.offsets, arrays.rows + 1, sizeof(int32_t));
    arrays.col_indices = upload(csr.columns, csr.nnz, sizeof(int32_t));
    arrays.values = upload(arrays.values, csr.nnz, fixture.value_bytes);
    arrays.memory = STRATA_DEVICE;
    return arrays;
}

strata_matrix *create_matrix(strata_csr arrays)
{
    strata_matrix *matrix = NULL;
    OK(strata_matrix_create(fixture.context, &arrays, &matrix));
    return keep_matrix(matrix);
}

strata_matrix *make_matrix(HostCsr csr)
{
    return create_matrix(host_arrays(csr));
}

void set_values(strata_matrix *matrix, HostCsr csr)
{
    OK(strata_matrix_update(matrix, STRATA_HOST, to_typed(csr.values, csr.nnz)));
}

strata_csr view_of(const strata_matrix *matrix)
{
    strata_csr view = {.size = sizeof view};
    OK(strata_matrix_view(matrix, &view));
    return view;
}

HostCsr read_back(const strata_matrix *matrix)
{
    const strata_csr view = view_of(matrix);
    HostCsr csr = empty_csr((int32_t)view.rows, (int32_t)view.cols, view.nnz);
    csr.nnz = (int32_t)view.nnz;
    OK(strata_matrix_export(matrix, STRATA_I32, 0, STRATA_HOST, csr.offsets, csr.columns,
                            csr.values));
    csr.values = from_typed(csr.values, csr.nnz);
    return csr;
}

Value *host_product(HostCsr csr, strata_op op, const Value *x)
{
    Value *y = HOST_ARRAY(Value, op == STRATA_PLAIN ? csr.rows : csr.cols);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            if (op == STRATA_PLAIN) {
                y[row] += csr.values[e] * x[csr.columns[e]];
            } else {
                y[csr.columns[e]] += under_op(op, csr.values[e]) * x[row];
            }
        }
    }
    return y;
}

void expect_matrix(HostCsr got, HostCsr wanted, double tolerance, const char *file, int line)
{
    ck_assert_msg(got.rows == wanted.rows && got.cols == wanted.cols && got.nnz == wanted.nnz,
                  "%s:%d: the matrix is %d x %d with %d entries, not %d x %d with %d [%s]", file,
                  line, got.rows, got.cols, got.nnz, wanted.rows, wanted.cols, wanted.nnz,
                  description());
    ck_assert_msg(memcmp(got.offsets, wanted.offsets, sizeof(int32_t) * ((size_t)got.rows + 1)) ==
                      0,
                  "%s:%d: the offsets differ [%s]", file, line, description());
    ck_assert_msg(memcmp(got.columns, wanted.columns, sizeof(int32_t) * (size_t)got.nnz) == 0,
                  "%s:%d: the columns differ [%s]", file, line, description());
    expect_close(got.values, wanted.values, got.nnz, tolerance, file, line);
}
