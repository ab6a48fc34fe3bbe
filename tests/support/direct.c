#include "support/direct.h"

#include "support/orders.h"

#include <math.h>

strata_direct_info factor_info(const strata_precond *precond)
{
    strata_direct_info info = {.size = sizeof info};
    OK(strata_direct_get_info(precond, &info));
    return info;
}

HostCsr with_rows_shuffled(HostCsr csr)
{
    return host_permute(csr, random_order(csr.rows), NULL);
}

HostCsr saddle_point(int32_t edge, int32_t constraints)
{
    const HostCsr grid = diffusion(edge, 1, 1);
    const int32_t n = grid.rows + constraints;
    HostCsr csr = empty_csr(n, n, grid.nnz + 6 * (int64_t)constraints);
    for (int32_t row = 0; row < grid.rows; row++) {
        for (int32_t e = grid.offsets[row]; e < grid.offsets[row + 1]; e++) {
            append_entry(&csr, grid.columns[e], grid.values[e]);
        }
        if (row / 3 < constraints) {
            append_entry(&csr, grid.rows + row / 3, value_of(row % 3 - 0.75, 0.5));
        }
        end_row(&csr, row);
    }
    for (int32_t k = 0; k < 3 * constraints; k++) {
        append_entry(&csr, k, value_of(k % 3 - 0.75, -0.5));
        if (k % 3 == 2) {
            end_row(&csr, grid.rows + k / 3);
        }
    }
    return csr;
}

HostCsr hollow_grid(int32_t edge, double diagonal, double lower)
{
    const int32_t n = edge * (edge + 2);
    HostCsr csr = empty_csr(n, n, 5 * (int64_t)n);
    for (int32_t row = 0; row < n; row++) {
        const int32_t columns[] = {row - edge, row % edge > 0 ? row - 1 : -1, row,
                                   row % edge < edge - 1 ? row + 1 : -1, row + edge};
        const Value values[] = {lower, lower, diagonal, 1, 1};
        for (int k = 0; k < COUNT_OF(columns); k++) {
            if (columns[k] >= 0 && columns[k] < n && values[k] != 0) {
                append_entry(&csr, columns[k], values[k]);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr arrow(int32_t n, int32_t hubs)
{
    HostCsr csr = empty_csr(n, n, (2 * (int64_t)hubs + 1) * n);
    for (int32_t row = 0; row < n; row++) {
        for (int32_t column = 0; column < (row < hubs ? n : hubs); column++) {
            append_entry(&csr, column,
                         column == row
                             ? n
                             : value_of(cos((double)row + column), sin((double)row - column) / 4));
        }
        if (row >= hubs) {
            append_entry(&csr, row, hubs + 1);
        }
        end_row(&csr, row);
    }
    return csr;
}

void check_exact(strata_precond *precond, strata_op op, HostCsr csr, double slack)
{
    const Value *b = host_product(csr, op, random_vector(csr.rows));
    ASSERT_CLOSE(host_product(csr, op, precond_result(precond, op, b, csr.rows)), b, csr.rows,
                 slack * fixture.tolerance);
}

strata_precond *factor_unmatched(HostCsr csr)
{
    strata_precond *precond =
        precond_from(make_matrix(csr), "precond=direct precond.matching=none");
    const strata_pivot_report report = report_of(precond);
    ASSERT_EQUAL(report.replaced_pivots, 0);
    return precond;
}
