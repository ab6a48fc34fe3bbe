/* Index arrays that describe no matrix: the error names the row or the entry. */
#include "support/objects.h"

/* T in 64-bit indices, for a test to damage. */
typedef struct {
    int64_t offsets[4];
    int64_t columns[7];
    int32_t base;
} Indices;

static const Indices whole = {{0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2}, 0};

static const void *placed(const int64_t *indices, int64_t count, strata_index index,
                          strata_memory memory)
{
    int32_t *narrow = HOST_ARRAY(int32_t, count);
    for (int64_t k = 0; k < count; k++) {
        narrow[k] = (int32_t)indices[k];
    }
    const void *host = index == STRATA_I64 ? (const void *)indices : narrow;
    return memory == STRATA_HOST
               ? host
               : upload(host, count, index == STRATA_I64 ? sizeof(int64_t) : sizeof(int32_t));
}

/* In each memory, and in each width that can hold the indices. */
static void check_refused(Indices indices, strata_status status, int64_t row, const char *words)
{
    for (int form = 0; form < (status == STRATA_ERROR_OVERFLOW ? 2 : 4); form++) {
        describe("form %d", form);
        strata_csr arrays = form % 2 == 0 ? host_arrays(matrix_t()) : device_arrays(matrix_t());
        arrays.index = form < 2 ? STRATA_I64 : STRATA_I32;
        arrays.base = indices.base;
        arrays.row_offsets = placed(indices.offsets, 4, arrays.index, arrays.memory);
        arrays.col_indices = placed(indices.columns, 7, arrays.index, arrays.memory);
        strata_matrix *matrix = NULL;
        FAILS(strata_matrix_create(fixture.context, &arrays, &matrix), status, words);
        ASSERT_EQUAL(strata_error_row(), row);
        ASSERT_EQUAL(strata_error_line(), -1);
        ck_assert_ptr_null(matrix);
    }
}

static Indices with_offset(int k, int64_t offset)
{
    Indices indices = whole;
    indices.offsets[k] = offset;
    return indices;
}

static Indices with_column(int k, int64_t column)
{
    Indices indices = whole;
    indices.columns[k] = column;
    return indices;
}

TEST(the_wrong_base, F64_ONLY)
{
    check_refused((Indices){{1, 3, 6, 8}, {1, 2, 1, 2, 3, 2, 3}, 0}, STRATA_ERROR_STRUCTURE, 0,
                  "base is 0");
    check_refused((Indices){{0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2}, 1}, STRATA_ERROR_STRUCTURE, 0,
                  "base is 1");
    check_refused((Indices){{1, 3, 6, 8}, {1, 2, 1, 2, 3, 0, 3}, 1}, STRATA_ERROR_STRUCTURE, 2,
                  "entry 6 of col_indices, in row 3 (counting from 1)");
}

TEST(offsets_that_fall_or_miss_the_end, F64_ONLY)
{
    check_refused(with_offset(2, 1), STRATA_ERROR_STRUCTURE, 1, "before it starts");
    check_refused(with_offset(1, -1), STRATA_ERROR_STRUCTURE, 0, "before it starts");
    check_refused(with_offset(1, 2000000000), STRATA_ERROR_STRUCTURE, 0, "nnz = 7");
    check_refused(with_offset(3, 6), STRATA_ERROR_STRUCTURE, 2, "nnz = 7");
    check_refused(with_offset(3, 8), STRATA_ERROR_STRUCTURE, 2, "nnz = 7");
}

TEST(columns_out_of_range, F64_ONLY)
{
    check_refused(with_column(4, 3), STRATA_ERROR_STRUCTURE, 1, "entry 4");
    check_refused(with_column(0, -1), STRATA_ERROR_STRUCTURE, 0, "entry 0");
    check_refused(with_column(6, INT32_MIN), STRATA_ERROR_STRUCTURE, 2, "entry 6");
}

/* Cut to 32 bits, each of these would be right. */
TEST(indices_that_do_not_fit, F64_ONLY)
{
    const int64_t wrap = (int64_t)1 << 32;
    check_refused(with_column(3, wrap + 1), STRATA_ERROR_OVERFLOW, 1, "4294967297");
    check_refused(with_offset(2, wrap + 5), STRATA_ERROR_OVERFLOW, 1, "4294967301");
}

TEST(the_first_of_many_faults_is_named, F64_ONLY)
{
    const HostCsr csr = tridiagonal(100000, -1, 4, -1);
    for (int32_t row = 40001; row < csr.rows; row += 7) {
        csr.columns[csr.offsets[row] + 1] = row - 1;
    }
    strata_csr arrays = device_arrays(csr);
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_borrow(fixture.context, &arrays, &matrix), STRATA_ERROR_STRUCTURE,
          "unsorted or repeated");
    ASSERT_EQUAL(strata_error_row(), 40001);
    arrays.cols = 777;
    FAILS(strata_matrix_borrow(fixture.context, &arrays, &matrix), STRATA_ERROR_STRUCTURE,
          "is 777");
    ASSERT_EQUAL(strata_error_row(), 776);
}

TEST(empty_rows_do_not_confuse_the_search_for_the_row, F64_ONLY)
{
    strata_csr arrays = host_arrays(DENSE(6, 2, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0));
    arrays.cols = 1;
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_create(fixture.context, &arrays, &matrix), STRATA_ERROR_STRUCTURE, "row 4");
}

TEST(triplets_out_of_range, F64_ONLY)
{
    strata_coo coo = {.size = sizeof coo,
                      .rows = 3,
                      .cols = 3,
                      .nnz = 3,
                      .row_indices = (int32_t[]){2, 3, 0},
                      .col_indices = (int32_t[]){1, 1, 3},
                      .values = to_typed(VECTOR(1, 2, 3), 3)};
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_assemble(fixture.context, &coo, &matrix), STRATA_ERROR_STRUCTURE,
          "entry 1 of row_indices");
    coo.rows = 4;
    FAILS(strata_matrix_assemble(fixture.context, &coo, &matrix), STRATA_ERROR_STRUCTURE,
          "entry 2 of col_indices");
    ASSERT_EQUAL(strata_error_row(), 0);

    const int64_t fitting[] = {0, 1, 2};
    const int64_t wrapping[] = {0, (INT64_C(1) << 32) + 1, 2};
    coo.index = STRATA_I64;
    for (int k = 0; k < 2; k++) {
        coo.row_indices = k == 0 ? wrapping : fitting;
        coo.col_indices = k == 0 ? fitting : wrapping;
        FAILS(strata_matrix_assemble(fixture.context, &coo, &matrix), STRATA_ERROR_OVERFLOW,
              k == 0 ? "entry 1 of row_indices" : "entry 1 of col_indices");
    }
}

TEST(an_update_with_another_pattern_changes_nothing, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(DENSE(3, 3, 2, 0, 0, 2, 2, 0, 0, 0, 2));
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_ILU);
    const HostCsr others[] = {matrix_t(), tridiagonal(4, 0, 1, 0),
                              DENSE(3, 3, 1, 0, 0, 0, 1, 1, 0, 0, 1),
                              DENSE(3, 3, 1, 0, 0, 0, 1, 0, 0, 1, 1)};
    for (int k = 0; k < COUNT_OF(others); k++) {
        REFUSED(strata_sweep_update(sweep, make_matrix(others[k])), "pattern has changed");
        REFUSED(strata_precond_update(precond, make_matrix(others[k])), "pattern has changed");
    }
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(2, 6, 6), 3), 1, 2, 3);
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(2, 6, 6), 3), 1, 2, 3);
}
