/* Matrices in every accepted form: making, updating, exporting and measuring them. */
#include "support/index_form.h"
#include "support/solving.h"

#include <math.h>

static void check_arrays(Form form, strata_csr arrays, HostCsr csr)
{
    check_placed(form, arrays.row_offsets, encoded(form, csr.offsets, csr.rows + 1), csr.rows + 1,
                 index_width(form));
    check_placed(form, arrays.col_indices, encoded(form, csr.columns, csr.nnz), csr.nnz,
                 index_width(form));
    check_placed(form, arrays.values, to_typed(csr.values, csr.nnz), csr.nnz, fixture.value_bytes);
}

TEST_EACH(t_in_every_form, EVERYWHERE, INDEX_FORMS)
{
    const HostCsr spellings[] = {
        matrix_t(),
        {3, 3, 7, (int32_t[]){0, 2, 5, 7}, (int32_t[]){0, 1, 1, 0, 2, 2, 1},
         (Value[]){4, -1, 4, -1, -1, 4, -1}},
        {3, 3, 8, (int32_t[]){0, 2, 6, 8}, (int32_t[]){0, 1, 0, 1, 1, 2, 1, 2},
         (Value[]){4, -1, -1, 1, 3, -1, -1, 4}},
    };
    const Form form = form_of(run);
    for (int k = 0; k < COUNT_OF(spellings); k++) {
        const strata_csr arrays = arrays_in(form, spellings[k]);
        strata_matrix *matrix = create_matrix(arrays);
        ASSERT_MATRIX(matrix, matrix_t(), 0);
        ASSERT_VALUES(precond_result(make_precond(matrix, STRATA_PRECOND_ILU), STRATA_PLAIN,
                                     VECTOR(2, 4, 10), 3),
                      1, 2, 3);
        check_arrays(form, arrays, spellings[k]);
        OK(strata_matrix_update(
            matrix, form.memory,
            placed_values(form.memory, scaled_csr(spellings[k], 2).values, spellings[k].nnz)));
        ASSERT_MATRIX(matrix, scaled_csr(matrix_t(), 2), 0);
    }
}

/* The same matrix with each entry cut into one, two or four equal parts, in shuffled rows. */
static HostCsr scrambled(HostCsr csr)
{
    HostCsr result = empty_csr(csr.rows, csr.cols, 4 * (int64_t)csr.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t first = result.nnz;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int parts = 1 << random_below(3);
            for (int part = 0; part < parts; part++) {
                const int32_t other = first + random_below(result.nnz - first + 1);
                append_entry(&result, result.columns[other], result.values[other]);
                result.columns[other] = csr.columns[e];
                result.values[other] = csr.values[e] / parts;
            }
        }
        end_row(&result, row);
    }
    return result;
}

static HostCsr random_shape(int number)
{
    static const int32_t shapes[INDEX_FORMS][3] = {
        {33, 31, 31},      {1025, 513, 40},   {1, 9000, 99999},   {5000, 1, 20},
        {40, 70000, 9000}, {20000, 20000, 9}, {513, 1 << 24, 60}, {32, 32, 3}};
    return random_csr(shapes[number][0], shapes[number][1], shapes[number][2]);
}

TEST_EACH(scrambled_rows_are_put_in_order, EVERYWHERE, INDEX_FORMS)
{
    const Form form = form_of(run);
    const HostCsr csr = random_shape(run);
    const HostCsr given = scrambled(csr);
    strata_matrix *matrix = create_matrix(arrays_in(form, given));
    ASSERT_MATRIX(matrix, csr, fixture.tolerance);
    OK(strata_matrix_update(matrix, form.memory,
                            placed_values(form.memory, scaled_csr(given, -2).values, given.nnz)));
    ASSERT_MATRIX(matrix, scaled_csr(csr, -2), fixture.tolerance);
}

/* `triplets.offsets` holds each entry's row. */
static strata_matrix *assembled(Form form, HostCsr triplets)
{
    const strata_coo coo = {.size = sizeof coo,
                            .rows = triplets.rows,
                            .cols = triplets.cols,
                            .nnz = triplets.nnz,
                            .row_indices = placed_indices(form, triplets.offsets, triplets.nnz),
                            .col_indices = placed_indices(form, triplets.columns, triplets.nnz),
                            .values = placed_values(form.memory, triplets.values, triplets.nnz),
                            .type = fixture.type,
                            .index = form.index,
                            .memory = form.memory,
                            .base = form.base};
    strata_matrix *matrix = NULL;
    OK(strata_matrix_assemble(fixture.context, &coo, &matrix));
    return keep_matrix(matrix);
}

static HostCsr shuffled_triplets(HostCsr csr)
{
    HostCsr result = empty_csr(csr.rows, csr.cols, csr.nnz);
    result.offsets = HOST_ARRAY(int32_t, csr.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t other = random_below(e + 1);
            result.offsets[e] = result.offsets[other];
            append_entry(&result, result.columns[other], result.values[other]);
            result.offsets[other] = row;
            result.columns[other] = csr.columns[e];
            result.values[other] = csr.values[e];
        }
    }
    return result;
}

TEST_EACH(triplets_are_assembled_and_reassembled, EVERYWHERE, INDEX_FORMS)
{
    const Form form = form_of(INDEX_FORMS - 1 - run);
    const HostCsr csr = random_shape(run);
    const HostCsr triplets = shuffled_triplets(scrambled(csr));
    strata_matrix *matrix = assembled(form, triplets);
    ASSERT_MATRIX(matrix, csr, fixture.tolerance);
    OK(strata_matrix_update(
        matrix, form.memory,
        placed_values(form.memory, scaled_csr(triplets, -2).values, triplets.nnz)));
    ASSERT_MATRIX(matrix, scaled_csr(csr, -2), fixture.tolerance);
}

TEST(repeats_are_summed_in_the_order_given, EVERYWHERE)
{
    /* A 1 is lost if it comes before the large terms cancel. Their zero stays stored. */
    const HostCsr triplets = {1,
                              2,
                              6,
                              (int32_t[6]){0},
                              (int32_t[]){1, 0, 1, 0, 1, 0},
                              (Value[]){1, 1e30, 1e30, -1e30, -1e30, 1}};
    const HostCsr wanted = {1, 2, 2, (int32_t[]){0, 2}, (int32_t[]){0, 1}, (Value[]){1, 0}};
    ASSERT_MATRIX(assembled(form_of(0), triplets), wanted, 0);
    HostCsr row = triplets;
    row.offsets = (int32_t[]){0, 6};
    ASSERT_MATRIX(make_matrix(row), wanted, 0);
}

TEST_EACH(export_gives_every_form, EVERYWHERE, INDEX_FORMS)
{
    const Form form = form_of(run);
    const HostCsr csr = random_shape(run);
    HostCsr blank = empty_csr(csr.rows, csr.cols, csr.nnz);
    blank.nnz = csr.nnz;
    const strata_csr arrays = arrays_in(form, blank);
    const strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_export(matrix, form.index, form.base, form.memory, (void *)arrays.row_offsets,
                            NULL, NULL));
    OK(strata_matrix_export(matrix, form.index, form.base, form.memory, NULL,
                            (void *)arrays.col_indices, (void *)arrays.values));
    check_arrays(form, arrays, csr);
}

TEST(a_view_shows_the_inner_form, EVERYWHERE)
{
    const HostCsr csr = DENSE(2, 3, 1, 0, 2, 0, 3, 4);
    const strata_csr view = view_of(create_matrix(arrays_in(form_of(3), csr)));
    ck_assert(view.rows == 2 && view.cols == 3 && view.nnz == 4 && view.type == fixture.type);
    ck_assert(view.index == STRATA_I32 && view.base == 0 && view.memory == STRATA_DEVICE);
    check_arrays((Form){view.index, view.base, view.memory}, view, csr);
    ASSERT_MATRIX(create_matrix(view), csr, 0);
}

TEST(borrowed_arrays_are_used_where_they_are, EVERYWHERE)
{
    const strata_csr arrays = device_arrays(matrix_t());
    strata_matrix *matrix = NULL;
    OK(strata_matrix_borrow(fixture.context, &arrays, &matrix));
    const strata_csr view = view_of(keep_matrix(matrix));
    ck_assert(view.row_offsets == arrays.row_offsets && view.col_indices == arrays.col_indices &&
              view.values == arrays.values);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_ILU);
    ASSERT_VALUES(matrix_result(matrix, STRATA_TRANSPOSED, VECTOR(1, 2, 3)), 2, 4, 10);
    check_arrays(form_of(4), arrays, matrix_t());

    overwrite((void *)arrays.values, scaled_csr(matrix_t(), 2).values, 7);
    OK(strata_matrix_values_changed(matrix));
    ASSERT_VALUES(matrix_result(matrix, STRATA_PLAIN, VECTOR(1, 2, 3)), 4, 8, 20);
    ASSERT_VALUES(matrix_result(matrix, STRATA_TRANSPOSED, VECTOR(1, 2, 3)), 4, 8, 20);
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(2, 4, 10), 3), 1, 2, 3);
    REFUSED(strata_matrix_update(matrix, STRATA_DEVICE, arrays.values),
            "strata_matrix_values_changed");
}

/* The first solve is long enough to leave graphs that hold the borrowed array. */
TEST(values_from_another_matrix_leave_borrowed_ones_alone, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("grid2d", 30);
    const Value *b = random_vector(csr.rows);
    const strata_csr arrays = device_arrays(csr);
    strata_matrix *matrix = NULL;
    OK(strata_matrix_borrow(fixture.context, &arrays, &matrix));
    strata_solver *solver = solver_from(keep_matrix(matrix), "method=cg precond=none");
    const Solution before = solve(solver, b, NULL, csr.rows);
    OK(strata_matrix_update_from(matrix, matrix));
    ck_assert(view_of(matrix).values == arrays.values);

    OK(strata_matrix_update_from(matrix, make_matrix(scaled_csr(csr, 4))));
    const Solution after = solve(solver, b, NULL, csr.rows);
    ASSERT_EQUAL(after.report.iterations, before.report.iterations);
    for (int32_t k = 0; k < csr.rows; k++) {
        after.x[k] *= 4;
    }
    ASSERT_CLOSE(after.x, before.x, csr.rows, 0);
    ASSERT_MATRIX(create_matrix(arrays), csr, 0);
}

TEST(copied_arrays_are_not_needed_afterwards, EVERYWHERE)
{
    const strata_csr arrays = device_arrays(matrix_t());
    strata_matrix *matrix = create_matrix(arrays);
    overwrite((void *)arrays.values, filled(NAN, 7), 7);
    ASSERT_MATRIX(matrix, matrix_t(), 0);
}

static const int32_t empty_shapes[][2] = {{0, 0}, {3, 0}, {0, 3}, {1, 1}, {4, 3}};

TEST_EACH(no_entries_need_no_arrays, EVERYWHERE, COUNT_OF(empty_shapes))
{
    const HostCsr csr = empty_csr(empty_shapes[run][0], empty_shapes[run][1], 0);
    const strata_csr arrays = {.size = sizeof arrays,
                               .rows = csr.rows,
                               .cols = csr.cols,
                               .type = fixture.type,
                               .memory = STRATA_DEVICE};
    const strata_coo coo = {
        .size = sizeof coo, .rows = csr.rows, .cols = csr.cols, .type = fixture.type};
    strata_matrix *matrices[3] = {create_matrix(arrays)};
    OK(strata_matrix_update(matrices[0], STRATA_HOST, NULL));
    OK(strata_matrix_borrow(fixture.context, &arrays, &matrices[1]));
    keep_matrix(matrices[1]);
    OK(strata_matrix_assemble(fixture.context, &coo, &matrices[2]));
    keep_matrix(matrices[2]);
    for (int k = 0; k < COUNT_OF(matrices); k++) {
        ASSERT_MATRIX(matrices[k], csr, 0);
        ASSERT_CLOSE(matrix_result(matrices[k], STRATA_PLAIN, filled(1, csr.cols)),
                     filled(0, csr.rows), csr.rows, 0);
        const int32_t length = csr.rows < csr.cols ? csr.rows : csr.cols;
        void *diagonal = device_nans(length);
        OK(strata_matrix_diagonal(matrices[k], STRATA_I32, 0, STRATA_DEVICE, NULL, diagonal));
        ASSERT_CLOSE(to_host(diagonal, length), filled(0, length), length, 0);
        const strata_matrix_properties properties = properties_of(matrices[k]);
        ASSERT_EQUAL(properties.missing_diagonals, length);
        ASSERT_EQUAL(properties.symmetric, csr.rows == csr.cols);
        ck_assert(properties.frobenius_norm == 0);
    }
}

TEST_EACH(the_diagonal_has_positions_and_values, EVERYWHERE, 2)
{
    const Form form = {.memory = (strata_memory)run};
    const strata_matrix *matrix =
        make_matrix(DENSE(5, 3, 5, 1, 0, 1, 0, 1, 1, 0, -7, 1, 1, 1, 0, 0, 0));
    void *positions = placed_indices(form, (int32_t[]){9, 9, 9, 9}, 4);
    void *values = placed_values(form.memory, filled(9, 4), 4);
    OK(strata_matrix_diagonal(matrix, STRATA_I32, 0, form.memory, positions, NULL));
    OK(strata_matrix_diagonal(matrix, STRATA_I32, 0, form.memory, NULL, values));
    check_placed(form, positions, (int32_t[]){0, -1, 5, 9}, 4, sizeof(int32_t));
    check_placed(form, values, to_typed(VECTOR(5, 0, -7, 9), 4), 4, fixture.value_bytes);
}

TEST(inspection_counts_diagonals_and_finds_symmetry, EVERYWHERE)
{
    const HostCsr csr = DENSE(3, 3, 2, 1, 9, 1, 0, 0, 0, 0, -2);
    csr.values[2] = 0;
    const strata_matrix_properties properties = properties_of(make_matrix(csr));
    ASSERT_EQUAL(properties.symmetric, 1);
    ASSERT_EQUAL(properties.missing_diagonals, 1);
    ASSERT_EQUAL(properties.positive_diagonals, 1);
    ASSERT_VALUES(VECTOR(properties.frobenius_norm), sqrt(10));
    csr.values[2] = 1e-30;
    ck_assert(!properties_of(make_matrix(csr)).symmetric);

    const HostCsr chain = tridiagonal(70001, -1, 4, -1);
    const strata_matrix_properties of_chain = properties_of(make_matrix(chain));
    ck_assert(of_chain.symmetric && of_chain.missing_diagonals == 0);
    ASSERT_EQUAL(of_chain.positive_diagonals, chain.rows);
    ASSERT_VALUES(VECTOR(of_chain.frobenius_norm), norm2(chain.values, chain.nnz));
    chain.values[chain.nnz - 2] = 1;
    ck_assert(!properties_of(make_matrix(chain)).symmetric);
}

TEST(the_norm_neither_overflows_nor_underflows, EVERYWHERE)
{
    const double extreme = fixture.is_wide ? 1e300 : 1e36;
    for (int k = 0; k < 2; k++) {
        const double scale = k == 0 ? extreme : 1 / extreme;
        const double norm =
            properties_of(make_matrix(DENSE(1, 2, 3 * scale,
                                            -4 * scale * (fixture.is_complex ? 0.6 + 0.8 * I : 1))))
                .frobenius_norm;
        ASSERT_VALUES(VECTOR(norm), 5 * scale);
    }
}
