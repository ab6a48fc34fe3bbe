#include "support/entries.h"

#include <stdlib.h>

HostCsr selection(HostCsr csr, const bool *kept)
{
    HostCsr chosen = empty_csr(csr.rows, csr.cols, csr.nnz);
    for (int32_t row = 0, e = 0; row < csr.rows; end_row(&chosen, row++)) {
        for (; e < csr.offsets[row + 1]; e++) {
            if (kept[e]) {
                append_entry(&chosen, csr.columns[e], csr.values[e]);
            }
        }
    }
    return chosen;
}

HostCsr diagonals(HostCsr csr, int32_t lowest, int32_t highest)
{
    const Triplet *entries = triplets_of(csr, 0);
    bool *kept = HOST_ARRAY(bool, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        const int32_t distance = entries[e].column - entries[e].row;
        kept[e] = distance >= lowest && distance <= highest;
    }
    return selection(csr, kept);
}

HostCsr mirror_lower(HostCsr csr)
{
    return host_add(1, with_real_diagonal(diagonals(csr, INT32_MIN, 0)), 1,
                    host_op(last_op(), diagonals(csr, INT32_MIN, -1)));
}

HostCsr mirror_lower_unconjugated(HostCsr csr)
{
    return host_add(1, diagonals(csr, INT32_MIN, 0), 1,
                    host_op(STRATA_TRANSPOSED, diagonals(csr, INT32_MIN, -1)));
}

HostCsr identity(int32_t n)
{
    return tridiagonal(n, 0, 1, 0);
}

static int by_column(const void *first, const void *second)
{
    return *(const int32_t *)first - *(const int32_t *)second;
}

int32_t place_of(HostCsr csr, int32_t row, int32_t column)
{
    const int32_t *found =
        bsearch(&column, csr.columns + csr.offsets[row],
                (size_t)(csr.offsets[row + 1] - csr.offsets[row]), sizeof column, by_column);
    return found != NULL ? (int32_t)(found - csr.columns) : -1;
}

Value value_at(HostCsr csr, int32_t row, int32_t column)
{
    const int32_t place = place_of(csr, row, column);
    return place >= 0 ? csr.values[place] : 0;
}
