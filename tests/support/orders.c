#include "support/orders.h"

#include <math.h>

OrderMethod order_method(int index)
{
    OrderMethod methods[ORDER_METHODS] = {{"amd", "libsuitesparse-dev", false},
                                          {"dissection", "libscotch-dev", false}};
#ifdef STRATA_WITH_AMD
    methods[0].is_built = true;
#endif
#ifdef STRATA_WITH_SCOTCH
    methods[1].is_built = true;
#endif
    return methods[index];
}

int32_t *identity_order(int32_t n)
{
    int32_t *order = HOST_ARRAY(int32_t, n);
    for (int32_t k = 0; k < n; k++) {
        order[k] = k;
    }
    return order;
}

int32_t *random_order(int32_t n)
{
    int32_t *order = HOST_ARRAY(int32_t, n);
    for (int32_t k = 0; k < n; k++) {
        const int32_t other = random_below(k + 1);
        order[k] = order[other];
        order[other] = k;
    }
    return order;
}

static void check_permutation(const int32_t *order, int32_t n)
{
    bool *seen = HOST_ARRAY(bool, n);
    int32_t distinct = 0;
    for (int32_t k = 0; k < n && order[k] >= 0 && order[k] < n; k++) {
        distinct += !seen[order[k]];
        seen[order[k]] = true;
    }
    ASSERT_EQUAL(distinct, n);
}

int32_t *found_order(const strata_matrix *matrix, const char *method)
{
    const int32_t n = (int32_t)view_of(matrix).rows;
    int32_t *order = HOST_ARRAY(int32_t, n);
    OK(strata_matrix_find_order(matrix, method, STRATA_I32, 0, STRATA_HOST, order));
    check_permutation(order, n);
    return order;
}

static int32_t *places_in(const int32_t *order, int32_t n)
{
    int32_t *places = HOST_ARRAY(int32_t, n);
    for (int32_t k = 0; k < n; k++) {
        places[order != NULL ? order[k] : k] = k;
    }
    return places;
}

HostCsr host_permute(HostCsr a, const int32_t *rows, const int32_t *columns)
{
    const int32_t *row_places = places_in(rows, a.rows);
    const int32_t *column_places = places_in(columns, a.cols);
    Triplet *triplets = triplets_of(a, 0);
    for (int32_t e = 0; e < a.nnz; e++) {
        triplets[e].row = row_places[triplets[e].row];
        triplets[e].column = column_places[triplets[e].column];
    }
    return csr_from_triplets(a.rows, a.cols, triplets, a.nnz);
}

HostMatching found_matching(const strata_matrix *matrix)
{
    const int32_t n = (int32_t)view_of(matrix).rows;
    void *order = device_array(n, sizeof(int32_t));
    void *row_scales = device_nans(n);
    void *column_scales = device_nans(n);
    OK(strata_matrix_find_matching(matrix, STRATA_I32, 0, STRATA_DEVICE, order, row_scales,
                                   column_scales));
    const HostMatching matching = {download(order, n, sizeof(int32_t)), to_host(row_scales, n),
                                   to_host(column_scales, n)};
    check_permutation(matching.order, n);
    return matching;
}

Value *gathered(const Value *values, const int32_t *order, int32_t n)
{
    Value *result = HOST_ARRAY(Value, n);
    for (int32_t k = 0; k < n; k++) {
        result[k] = values[order[k]];
    }
    return result;
}

double check_matching(const strata_matrix *matrix)
{
    const HostCsr a = read_back(matrix);
    const HostMatching matching = found_matching(matrix);
    const double tolerance = fixture.is_wide ? 1e-9 : 1e-6;
    double logarithm = 0;
    double largest = 0;
    int32_t ones = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
            const double size = cabs(matching.row_scales[row] * cabs(a.values[e]) *
                                     matching.column_scales[a.columns[e]]);
            largest = fmax(largest, size);
            if (matching.order[a.columns[e]] == row) {
                logarithm += log10(cabs(a.values[e]));
                ones += fabs(size - 1) <= tolerance;
            }
        }
    }
    ASSERT_EQUAL(ones, a.rows);
    ck_assert_msg(largest <= 1 + tolerance, "an entry is %g [%s]", largest, description());
    return logarithm;
}
