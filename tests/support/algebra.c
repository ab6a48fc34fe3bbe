#include "support/algebra.h"

#include <stdlib.h>

Triplet *triplets_of(HostCsr csr, int64_t extra)
{
    Triplet *triplets = HOST_ARRAY(Triplet, csr.nnz + extra);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            triplets[e] = (Triplet){row, csr.columns[e], csr.values[e]};
        }
    }
    return triplets;
}

static int by_place(const void *first, const void *second)
{
    const Triplet *a = first;
    const Triplet *b = second;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

HostCsr csr_from_triplets(int32_t rows, int32_t cols, Triplet *triplets, int64_t count)
{
    qsort(triplets, (size_t)count, sizeof *triplets, by_place);
    HostCsr csr = empty_csr(rows, cols, count);
    int64_t k = 0;
    for (int32_t row = 0; row < rows; row++) {
        for (; k < count && triplets[k].row == row; k++) {
            if (k > 0 && by_place(&triplets[k - 1], &triplets[k]) == 0) {
                csr.values[csr.nnz - 1] += triplets[k].value;
            } else {
                append_entry(&csr, triplets[k].column, triplets[k].value);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr host_op(strata_op op, HostCsr a)
{
    if (op == STRATA_PLAIN) {
        return a;
    }
    Triplet *triplets = triplets_of(a, 0);
    for (int32_t e = 0; e < a.nnz; e++) {
        triplets[e] =
            (Triplet){triplets[e].column, triplets[e].row, under_op(op, triplets[e].value)};
    }
    return csr_from_triplets(a.cols, a.rows, triplets, a.nnz);
}

HostCsr host_multiply(Value alpha, HostCsr a, HostCsr b)
{
    int64_t count = 0;
    for (int32_t e = 0; e < a.nnz; e++) {
        count += b.offsets[a.columns[e] + 1] - b.offsets[a.columns[e]];
    }
    const Triplet *entries = triplets_of(a, 0);
    Triplet *products = HOST_ARRAY(Triplet, count);
    Triplet *next = products;
    for (const Triplet *entry = entries; entry < entries + a.nnz; entry++) {
        for (int32_t f = b.offsets[entry->column]; f < b.offsets[entry->column + 1]; f++) {
            *next++ = (Triplet){entry->row, b.columns[f], alpha * entry->value * b.values[f]};
        }
    }
    return csr_from_triplets(a.rows, b.cols, products, count);
}

HostCsr host_add(Value alpha, HostCsr a, Value beta, HostCsr b)
{
    Triplet *both = triplets_of(scaled_csr(a, alpha), b.nnz);
    memcpy(both + a.nnz, triplets_of(scaled_csr(b, beta), 0), sizeof *both * (size_t)b.nnz);
    return csr_from_triplets(a.rows, a.cols, both, (int64_t)a.nnz + b.nnz);
}

HostCsr with_integers(HostCsr csr)
{
    csr.values = HOST_ARRAY(Value, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        const int32_t real = random_below(15) - 7;
        csr.values[e] = value_of(real, fixture.is_complex ? random_below(7) - 3 : 0);
    }
    return csr;
}

/* Each column becomes a run of neighbours. */
static HostCsr with_runs(HostCsr csr, int32_t run_length)
{
    HostCsr wide = empty_csr(csr.rows, csr.cols * run_length, (int64_t)csr.nnz * run_length);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t k = csr.offsets[row] * run_length; k < csr.offsets[row + 1] * run_length;
             k++) {
            append_entry(&wide, csr.columns[k / run_length] * run_length + k % run_length,
                         random_value());
        }
        end_row(&wide, row);
    }
    return wide;
}

strata_matrix *latest_made;

strata_matrix *keep_made(strata_status status, const char *call)
{
    expect_status(status, STRATA_OK, NULL, call, __FILE__, __LINE__);
    return keep_matrix(latest_made);
}

strata_matrix *product_of(const strata_matrix *a, const strata_matrix *b)
{
    return MADE(strata_matrix_multiply, 1, STRATA_PLAIN, a, STRATA_PLAIN, b);
}

strata_matrix *sum_of(const strata_matrix *a, const strata_matrix *b)
{
    return MADE(strata_matrix_add, 1, STRATA_PLAIN, a, 1, STRATA_PLAIN, b);
}

Factors product_shape(int index)
{
    static const struct {
        const char *name;
        int32_t rows, inner, cols, longest_in_a, longest_in_b, run_length;
    } shapes[PRODUCT_SHAPES] = {
        {"merged rows alone", 700, 300, 200, 9, 10, 1},
        {"merged and hashed rows", 500, 400, 3000, 40, 30, 1},
        {"packed words", 200, 300, 150, 70, 20, 7},
        {"rows of B with an entry or none", 60, 2000, 40, 1500, 2, 1},
        {"many products in few places", 30, 700, 900, 600, 300, 1},
        {"rows too scattered for a warp's directory", 300, 200, 100000, 30, 90, 1},
        {"a small window, and pieces", 24, 400, 20000, 300, 900, 1},
        {"a large window", 24, 400, 500000, 300, 900, 1},
        {"two windows of packed words", 16, 200, 200000, 150, 500, 5},
        {"a block's hash, and many windows", 60, 300, 6000000, 150, 400, 1},
        {"a block's hash of packed words", 30, 200, 900000, 100, 150, 11},
        {"several rows for each warp", 70000, 500, 300, 12, 3, 1},
        {"a matrix times a prolongator", 3000, 2000, 40, 90, 6, 1},
        {"a restriction times that", 900, 3000, 70, 300, 20, 1},
    };
    describe("%s", shapes[index].name);
    const HostCsr a =
        random_csr(shapes[index].rows, shapes[index].inner, shapes[index].longest_in_a);
    const HostCsr b = random_csr(a.cols, shapes[index].cols, shapes[index].longest_in_b);
    return (Factors){a, with_runs(b, shapes[index].run_length)};
}

Value *times_m(Factors m, strata_op op, const Value *x)
{
    return op == STRATA_PLAIN ? host_product(m.a, op, host_product(m.b, op, x))
                              : host_product(m.b, op, host_product(m.a, op, x));
}
