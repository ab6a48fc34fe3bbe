/* C = alpha op(A) op(B). The values make every sum exact, so any order gives the same bits. */
#include "property/forms.h"

#include <math.h>

enum { MOST_PRODUCTS = 150000 };

/* Empties the rows of A that would take the product past what the host's definition does quickly.
 */
static Factors within_budget(HostCsr a, HostCsr b)
{
    bool *kept = HOST_ARRAY(bool, a.nnz);
    int64_t products = 0;
    for (int32_t e = 0; e < a.nnz; e++) {
        products += b.offsets[a.columns[e] + 1] - b.offsets[a.columns[e]];
        kept[e] = products <= MOST_PRODUCTS;
    }
    return (Factors){selection(a, kept), b};
}

static void check_product(Factors factors)
{
    /* A transpose has an offset for each column. */
    const strata_op op_a = random_op();
    const strata_op op_b = factors.b.cols < 100000 ? random_op() : STRATA_PLAIN;
    const Value alpha = exact_factor();
    const bool pattern_first = one_in(4) || cimag(alpha) != 0;
    note("ops %d %d, alpha %g%+gi%s", op_a, op_b, creal(alpha), cimag(alpha),
         pattern_first ? ", pattern" : "");
    const HostCsr a = host_op(op_a, factors.a);
    const HostCsr b = host_op(op_b, factors.b);
    const Input left = hand_over(a);
    const Input right = hand_over(b);
    strata_matrix *c =
        pattern_first
            ? MADE(strata_matrix_multiply_pattern, op_a, left.matrix, op_b, right.matrix)
            : MADE(strata_matrix_multiply, creal(alpha), op_a, left.matrix, op_b, right.matrix);
    const HostCsr wanted = host_multiply(1, factors.a, factors.b);
    ASSERT_MATRIX(c, scaled_csr(wanted, pattern_first ? 0 : alpha), 0);

    if (cimag(alpha) != 0) {
        OK(strata_matrix_multiply_update_complex(c, &alpha, left.matrix, right.matrix));
        ASSERT_MATRIX(c, scaled_csr(wanted, alpha), 0);
    }
    OK(strata_matrix_multiply_update(c, -0.5, renewed(left, scaled_csr(a, 2)),
                                     renewed(right, scaled_csr(b, -4))));
    ASSERT_MATRIX(c, scaled_csr(wanted, 4), 0);
}

static Factors draw_any_factors(void)
{
    const HostCsr a = draw_any_matrix();
    return within_budget(a, draw_rows(a.cols, random_size(20000)));
}

PROPERTY(any_two_matrices_multiply_as_defined, EVERYWHERE, 25)
{
    check_product(draw_any_factors());
}

PROPERTY(short_rows_multiply_as_defined, EVERYWHERE, 20)
{
    const int32_t rows = random_size(1500);
    const int32_t inner = random_size(1500);
    const int32_t cols = random_size(1500);
    const HostCsr a = draw_matrix((Shape){rows, inner, 3 + random_below(8), 12, 6000});
    check_product(within_budget(a, draw_matrix((Shape){inner, cols, random_size(17), 99, 20000})));
}

/* As in multigrid. The GPU gives such rows to groups of 4, 8 or 16 lanes. */
PROPERTY(many_rows_times_short_ones_multiply_as_defined, EVERYWHERE, 6)
{
    const int32_t rows = (1 << 14) + random_size(60000);
    const int32_t inner = 100 + random_size(2000);
    const int32_t cols = 20 + random_size(400);
    const HostCsr a = draw_matrix((Shape){rows, inner, 10 + random_size(40), 600, 6000});
    const int32_t usual = (4 << seed % 3) - random_below(2);
    check_product(within_budget(a, draw_matrix((Shape){inner, cols, usual, 170, 40000})));
}

/* From 2^16 rows on, each of the GPU's warps takes several of those that are too long to merge. */
PROPERTY(many_rows_times_long_ones_multiply_as_defined, EVERYWHERE, 3)
{
    const int32_t rows = (1 << (16 + seed % 3)) + random_size(9000);
    const int32_t inner = 20 + random_size(200);
    const HostCsr a = draw_matrix((Shape){rows, inner, 2 + random_below(4), 12, 900});
    int32_t *lengths = HOST_ARRAY(int32_t, inner);
    for (int32_t row = 0; row < inner; row++) {
        lengths[row] = 100 + random_below(60);
    }
    check_product(within_budget(
        a, with_exact_values(csr_with_lengths(inner, 200 + random_size(300), lengths))));
}

/* Appends a row of A with `ways` entries, and as many rows of B, whose union is `length` columns.
 */
static void append_planned_row(Factors *factors, int32_t row, int32_t ways, int32_t length,
                               int32_t products)
{
    const int32_t cols = factors->b.cols;
    const int32_t width = (int32_t)fmin(cols, length * ANY_OF(1, 2, 16, 32, 1e6, 1e6));
    HostCsr target = empty_csr(1, cols, length);
    append_spread(&target, length, (int32_t)(ANY_OF(0, 0.5, 1) * (cols - width)), width);
    const int32_t extra = (int32_t)fmin(length, fmax(products - length, 0) / ways);
    HostCsr *b = &factors->b;
    for (int32_t way = 0; way < ways; way++) {
        /* Every column goes to one row of B in turn, and to others by chance. */
        HostCsr chance = empty_csr(1, length, extra);
        append_spread(&chance, extra, 0, length);
        for (int32_t own = way, k = 0; own < length || k < extra;) {
            const int32_t next = k < extra && chance.columns[k] < own ? chance.columns[k] : own;
            append_entry(b, target.columns[next], 0);
            k += k < extra && chance.columns[k] == next;
            own += own == next ? ways : 0;
        }
        append_entry(&factors->a, b->rows, 0);
        end_row(b, b->rows++);
    }
    end_row(&factors->a, row);
}

/* Rows of A and of C have lengths at the edges of the GPU's bins, and B is as wide as each needs.
 */
PROPERTY(planned_rows_multiply_as_defined, EVERYWHERE, 30)
{
    enum { MOST_ROWS = 12, MOST_WAYS = 4100, LONGEST = 9000 };
    static const int32_t widths[] = {LONGEST, 1 << 18, 1 << 19, 1 << 20, 1 << 23};
    const int32_t cols = widths[seed % COUNT_OF(widths)] + random_below(2);
    const int32_t rows = 1 + random_below(MOST_ROWS);
    Factors factors = {empty_csr(rows, 0, (int64_t)rows * MOST_WAYS),
                       empty_csr(rows * MOST_WAYS, cols, MOST_PRODUCTS + (int64_t)rows * LONGEST)};
    factors.b.rows = 0;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t ways = (int32_t)fmax(1, random_size(one_in(4) ? MOST_WAYS : 70));
        const int32_t length = random_size(LONGEST);
        const int32_t most = one_in(8) ? MOST_PRODUCTS / 2 : random_size(LONGEST);
        append_planned_row(&factors, row, ways, length,
                           (int32_t)fmin(most, MOST_PRODUCTS - factors.b.nnz));
    }
    factors.a.cols = factors.b.rows;
    note("%d x %d times %d columns, %d entries", rows, factors.a.cols, cols, factors.b.nnz);
    check_product((Factors){with_exact_values(factors.a), with_exact_values(factors.b)});
}

PROPERTY(the_transpose_of_a_product_reverses_it, EVERYWHERE, 15)
{
    const Factors factors = draw_any_factors();
    const strata_matrix *a = make_matrix(factors.a);
    const strata_matrix *b = make_matrix(factors.b);
    ASSERT_MATRIX(MADE(strata_matrix_multiply, 1, STRATA_TRANSPOSED, b, STRATA_TRANSPOSED, a),
                  read_back(MADE(strata_matrix_transpose, product_of(a, b))), 0);
}

PROPERTY(a_product_distributes_over_a_sum, EVERYWHERE, 10)
{
    const Factors factors = draw_any_factors();
    const HostCsr other = within_budget(draw_rows(factors.a.rows, factors.a.cols), factors.b).a;
    const strata_matrix *first = make_matrix(factors.a);
    const strata_matrix *second = make_matrix(other);
    const strata_matrix *b = make_matrix(factors.b);
    ASSERT_MATRIX(product_of(sum_of(first, second), b),
                  read_back(sum_of(product_of(first, b), product_of(second, b))), 0);
}
