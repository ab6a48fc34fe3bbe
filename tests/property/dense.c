#include "property/dense.h"

#include <math.h>

/* Each row has `width` elements. */
static Value **dense_rows(HostCsr csr, int32_t width)
{
    Value **rows = HOST_ARRAY(Value *, csr.rows);
    for (int32_t i = 0; i < csr.rows; i++) {
        rows[i] = HOST_ARRAY(Value, width);
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1]; e++) {
            rows[i][csr.columns[e]] = csr.values[e];
        }
    }
    return rows;
}

static void eliminate(Value *row, const Value *pivot_row, int32_t k, int32_t width)
{
    const Value multiplier = row[k] / pivot_row[k];
    for (int32_t j = k; j < width && multiplier != 0; j++) {
        row[j] -= multiplier * pivot_row[j];
    }
}

HostCsr inverse_of(HostCsr csr)
{
    const int32_t n = csr.rows;
    Value **rows = dense_rows(csr, 2 * n);
    for (int32_t i = 0; i < n; i++) {
        rows[i][n + i] = 1;
    }
    for (int32_t k = 0; k < n; k++) {
        for (int32_t i = k + 1; i < n; i++) {
            if (cabs(rows[i][k]) > cabs(rows[k][k])) {
                Value *larger = rows[i];
                rows[i] = rows[k];
                rows[k] = larger;
            }
        }
        if (rows[k][k] == 0) {
            return (HostCsr){0};
        }
        for (int32_t i = 0; i < n; i++) {
            if (i != k) {
                eliminate(rows[i], rows[k], k, 2 * n);
            }
        }
    }
    HostCsr inverse = empty_csr(n, n, (int64_t)n * n);
    for (int32_t i = 0; i < n; end_row(&inverse, i++)) {
        for (int32_t j = 0; j < n; j++) {
            append_entry(&inverse, j, rows[i][n + j] / rows[i][i]);
        }
    }
    return inverse;
}

double row_sum_norm(HostCsr csr)
{
    double largest = 0;
    for (int32_t i = 0; i < csr.rows; i++) {
        double sum = 0;
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1]; e++) {
            sum += cabs(csr.values[e]);
        }
        largest = fmax(largest, sum);
    }
    return largest;
}

int32_t negative_eigenvalues(HostCsr csr, double shift)
{
    Value **rows = dense_rows(csr, csr.rows);
    int32_t count = 0;
    for (int32_t k = 0; k < csr.rows; k++) {
        rows[k][k] += shift;
        count += creal(rows[k][k]) < 0;
        for (int32_t i = k + 1; i < csr.rows; i++) {
            eliminate(rows[i], rows[k], k, csr.rows);
        }
    }
    return count;
}

int64_t cholesky_entries(HostCsr pattern)
{
    const int64_t n = pattern.rows;
    bool *stored = HOST_ARRAY(bool, n *n);
    int64_t count = 0;
    for (int32_t i = 0; i < n; i++) {
        for (int32_t e = pattern.offsets[i]; e < pattern.offsets[i + 1]; e++) {
            stored[i * n + pattern.columns[e]] = true;
        }
        for (int32_t k = 0; k <= i; k++) {
            count += stored[i * n + k];
            for (int32_t j = k + 1; j < i && stored[i * n + k]; j++) {
                stored[i * n + j] |= stored[j * n + k];
            }
        }
    }
    return count;
}
