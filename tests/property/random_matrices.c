/* A matrix is the same whatever form it came in, and whatever form it leaves in. */
#include "property/systems.h"
#include "support/orders.h"

#include <math.h>

static void check_export(strata_matrix *matrix, HostCsr wanted)
{
    const Form form = random_form();
    void *offsets = room_for_indices(form, wanted.rows + 1);
    void *columns = room_for_indices(form, wanted.nnz);
    void *values = placed_values(form.memory, filled(NAN, wanted.nnz), wanted.nnz);
    HOLDS(view_of(matrix).nnz == wanted.nnz);
    OK(strata_matrix_export(matrix, form.index, form.base, form.memory, offsets, columns, values));
    HostCsr got = wanted;
    got.offsets = get_indices(form, offsets, wanted.rows + 1);
    got.columns = get_indices(form, columns, wanted.nnz);
    got.values = get_values(form.memory, values, wanted.nnz);
    expect_matrix(got, wanted, 0, __FILE__, __LINE__);
}

PROPERTY(any_form_comes_back_in_any_other, EVERYWHERE, 60)
{
    check_before_and_after_an_update(check_export);
}

static Value rounded(Value value)
{
    return fixture.is_wide ? value : narrowed(value);
}

/* The magnitudes vary so much that another order would round otherwise. */
PROPERTY(repeats_are_summed_in_the_order_given, EVERYWHERE, 20)
{
    const HostCsr csr = draw_any_matrix();
    const Triplet *entries = triplets_of(csr, 0);
    const int32_t count = csr.nnz + (csr.nnz > 0 ? random_size(9000) : 0);
    const int32_t repeated = csr.nnz > 0 ? 1 + random_size(csr.nnz - 1) : 0;
    const int32_t *order = random_order(count);
    const Listing listing = {count, HOST_ARRAY(int32_t, count), HOST_ARRAY(int32_t, count), NULL,
                             NULL};
    const HostCsr wanted = scaled_csr(csr, 0);
    Value *values = random_vector(count);
    for (int32_t k = 0; k < count; k++) {
        const int32_t e = order[k] < csr.nnz ? order[k] : csr.nnz - 1 - order[k] % repeated;
        listing.rows[k] = entries[e].row;
        listing.columns[k] = entries[e].column;
        values[k] *= ldexp(1, random_below(fixture.is_wide ? 50 : 10));
        wanted.values[e] = rounded(wanted.values[e] + values[k]);
    }
    strata_matrix *matrix = assemble(csr, listing, values);
    ASSERT_MATRIX(matrix, wanted, 0);
    OK(strata_matrix_update(matrix, STRATA_DEVICE, to_device(scaled(values, -2, count), count)));
    ASSERT_MATRIX(matrix, scaled_csr(wanted, -2), 0);
}

PROPERTY(the_diagonal_is_where_row_and_column_agree, EVERYWHERE, 30)
{
    const HostCsr csr = one_in(2) ? draw_any_matrix()
                                  : with_diagonal_gaps(with_exact_values(draw_square(3000, false)));
    const int32_t length = csr.rows < csr.cols ? csr.rows : csr.cols;
    const Form form = random_form();
    void *positions = room_for_indices(form, length);
    void *values = placed_values(form.memory, filled(NAN, length), length);
    OK(strata_matrix_diagonal(hand_over(csr).matrix, form.index, form.base, form.memory, positions,
                              values));
    const int32_t *places = get_indices(form, positions, length);
    const Value *diagonal = get_values(form.memory, values, length);
    for (int32_t row = 0; row < length; row++) {
        HOLDS(places[row] == place_of(csr, row, row));
        HOLDS(diagonal[row] == value_at(csr, row, row));
    }
}

/* Symmetric or Hermitian, or one entry away from it. */
static HostCsr draw_near_symmetric(void)
{
    const HostCsr any = with_exact_values(draw_square(3000, false));
    const HostCsr csr = with_diagonal_gaps(
        fixture.is_complex && one_in(2) ? mirror_lower_unconjugated(any) : mirror_lower(any));
    if (csr.rows == 0 || one_in(3)) {
        return csr;
    }
    Triplet *entries = triplets_of(csr, 1);
    const int32_t row = random_below(csr.rows);
    entries[csr.nnz] = csr.nnz > 0 && one_in(2) ? entries[random_below(csr.nnz)]
                                                : (Triplet){row, random_below(csr.rows), 1};
    return csr_from_triplets(csr.rows, csr.cols, entries, csr.nnz + 1);
}

PROPERTY(inspecting_finds_what_the_definitions_do, EVERYWHERE, 60)
{
    const HostCsr unscaled = one_in(2) ? draw_any_matrix() : draw_near_symmetric();
    /* The squares of the largest and the smallest are out of range. */
    const int exponent = (int)ANY_OF(0, 0, -1, 1) * (fixture.is_wide ? 600 : 80);
    const HostCsr csr = scaled_csr(unscaled, ldexp(1, exponent));
    strata_matrix_properties found = {.size = sizeof found};
    OK(strata_matrix_inspect(hand_over(csr).matrix, &found));

    bool symmetric = csr.rows == csr.cols;
    bool hermitian = symmetric;
    const Triplet *entries = triplets_of(csr, 0);
    for (int32_t e = 0; e < csr.nnz && (symmetric || hermitian); e++) {
        const Value mirror = value_at(csr, entries[e].column, entries[e].row);
        symmetric &= entries[e].value == mirror;
        hermitian &= entries[e].value == conj(mirror);
    }
    const HostCsr diagonal = diagonals(csr, 0, 0);
    int64_t positive = 0;
    for (int32_t e = 0; e < diagonal.nnz; e++) {
        positive += creal(diagonal.values[e]) > 0 && cimag(diagonal.values[e]) == 0;
    }
    HOLDS(found.symmetric == symmetric);
    HOLDS(found.hermitian == hermitian);
    HOLDS(found.missing_diagonals == fmin(csr.rows, csr.cols) - diagonal.nnz);
    HOLDS(found.positive_diagonals == positive);
    const double norm = ldexp(norm2(unscaled.values, csr.nnz), exponent);
    ASSERT_CLOSE(VECTOR(found.frobenius_norm), VECTOR(norm), 1, fixture.tolerance);
}

static HostCsr draw_with_entries(void)
{
    HostCsr csr = {0};
    while (csr.nnz == 0) {
        csr = draw_any_matrix();
    }
    return csr;
}

PROPERTY(the_first_bad_column_is_named, EVERYWHERE, 30)
{
    const HostCsr csr = draw_with_entries();
    const Triplet *entries = triplets_of(csr, 0);
    int32_t first_row = csr.rows;
    for (int32_t k = random_below(3); k >= 0; k--) {
        const Triplet *spoiled = entries + (one_in(3) ? csr.nnz - 1 : random_below(csr.nnz));
        csr.columns[spoiled - entries] = one_in(2) ? -1 : csr.cols;
        first_row = spoiled->row < first_row ? spoiled->row : first_row;
    }
    const strata_csr arrays = noted_arrays(random_form(), csr);
    FAILS(strata_matrix_create(fixture.context, &arrays, &latest_made), STRATA_ERROR_STRUCTURE,
          NULL);
    HOLDS(strata_error_row() == first_row);
}

PROPERTY(one_moved_entry_makes_another_pattern, EVERYWHERE, 30)
{
    const HostCsr csr = draw_with_entries();
    const strata_matrix *a = hand_over(csr).matrix;
    strata_matrix *transposed = MADE(strata_matrix_transpose, a);
    const int32_t e = one_in(3) ? csr.nnz - 1 : random_below(csr.nnz);
    const int32_t row = triplets_of(csr, 0)[e].row;
    const int32_t column = (csr.columns[e] + 1) % csr.cols;
    const bool moves = place_of(csr, row, column) < 0;
    csr.columns[e] = moves ? column : csr.columns[e];
    const strata_status status = strata_matrix_refresh(transposed, make_matrix(csr));
    HOLDS(status == (moves ? STRATA_ERROR_ARGUMENT : STRATA_OK));
}
