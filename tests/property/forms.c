#include "property/forms.h"

strata_memory random_memory(void)
{
    return one_in(2) ? STRATA_HOST : STRATA_DEVICE;
}

Form random_form(void)
{
    const int32_t choices = random_below(4);
    return (Form){choices < 2 ? STRATA_I32 : STRATA_I64, choices % 2, random_memory()};
}

int32_t *get_indices(Form form, const void *array, int64_t count)
{
    array = form.memory == STRATA_DEVICE ? download(array, count, index_width(form)) : array;
    int32_t *indices = HOST_ARRAY(int32_t, count);
    for (int64_t k = 0; k < count; k++) {
        const int64_t index =
            form.index == STRATA_I64 ? ((const int64_t *)array)[k] : ((const int32_t *)array)[k];
        HOLDS(index >= form.base - 1 && index <= INT32_MAX);
        indices[k] = (int32_t)index - form.base;
    }
    return indices;
}

void *room_for_indices(Form form, int64_t count)
{
    int32_t *junk = HOST_ARRAY(int32_t, count);
    memset(junk, 0x99, sizeof *junk * (size_t)count);
    return placed_indices(form, junk, count);
}

Value *get_values(strata_memory memory, const void *array, int64_t count)
{
    return memory == STRATA_DEVICE ? to_host(array, count) : from_typed(array, count);
}

typedef enum { IN_ORDER, MIXED_IN_ROWS, MIXED } Order;

/* The shares of a repeated entry add up to it without rounding, in any order. */
static Listing list_entries(HostCsr csr, Order order, int32_t repeats_in_ten)
{
    static const Value shares[3][3] = {{1}, {2, -1}, {1, -1, 1}};
    int32_t *copies = HOST_ARRAY(int32_t, csr.nnz);
    const Triplet *entries = triplets_of(csr, 0);
    int32_t count = 0;
    for (int32_t e = 0; e < csr.nnz; e++) {
        copies[e] = random_below(10) < repeats_in_ten ? 2 + random_below(2) : 1;
        count += copies[e];
    }
    const Listing listing = {count, HOST_ARRAY(int32_t, count), HOST_ARRAY(int32_t, count),
                             HOST_ARRAY(int32_t, count), HOST_ARRAY(Value, count)};
    for (int32_t e = 0, k = 0, row_start = 0; e < csr.nnz; e++) {
        row_start = order != MIXED && e == csr.offsets[entries[e].row] ? k : row_start;
        for (int32_t copy = 0; copy < copies[e]; copy++, k++) {
            const int32_t at = order == IN_ORDER ? k : row_start + random_below(k + 1 - row_start);
            listing.places[k] = listing.places[at];
            listing.shares[k] = listing.shares[at];
            listing.places[at] = e;
            listing.shares[at] = shares[copies[e] - 1][copy];
        }
    }
    for (int32_t k = 0; k < count; k++) {
        listing.rows[k] = entries[listing.places[k]].row;
        listing.columns[k] = entries[listing.places[k]].column;
    }
    return listing;
}

static Value *listed_values(Listing listing, HostCsr csr)
{
    Value *values = HOST_ARRAY(Value, listing.count);
    for (int32_t k = 0; k < listing.count; k++) {
        values[k] = listing.shares[k] * csr.values[listing.places[k]];
    }
    return values;
}

static void note_form(const char *call, Form form, int32_t count)
{
    note("%s of %d, i%d from %d on %s", call, count, form.index == STRATA_I64 ? 64 : 32, form.base,
         form.memory == STRATA_HOST ? "host" : "device");
}

strata_csr noted_arrays(Form form, HostCsr csr)
{
    note_form("CSR", form, csr.nnz);
    strata_csr arrays = arrays_in(form, csr);
    arrays.transposed_use = one_in(3);
    return arrays;
}

strata_matrix *assemble(HostCsr shape, Listing listing, const Value *values)
{
    const Form form = random_form();
    note_form("COO", form, listing.count);
    const strata_coo triplets = {.size = sizeof triplets,
                                 .rows = shape.rows,
                                 .cols = shape.cols,
                                 .nnz = listing.count,
                                 .row_indices = placed_indices(form, listing.rows, listing.count),
                                 .col_indices =
                                     placed_indices(form, listing.columns, listing.count),
                                 .values = placed_values(form.memory, values, listing.count),
                                 .type = fixture.type,
                                 .index = form.index,
                                 .memory = form.memory,
                                 .base = form.base,
                                 .transposed_use = one_in(3)};
    return MADE(strata_matrix_assemble, fixture.context, &triplets);
}

static strata_matrix *create(HostCsr csr, Listing listing)
{
    int32_t *offsets = HOST_ARRAY(int32_t, csr.rows + 1);
    for (int32_t row = 0, k = 0; row < csr.rows; offsets[++row] = k) {
        while (k < listing.count && listing.rows[k] == row) {
            k++;
        }
    }
    const HostCsr listed = {csr.rows, csr.cols,        listing.count,
                            offsets,  listing.columns, listed_values(listing, csr)};
    return create_matrix(noted_arrays(random_form(), listed));
}

static Input borrow(HostCsr csr)
{
    note("borrowed");
    strata_csr arrays = device_arrays(csr);
    arrays.transposed_use = one_in(3);
    strata_matrix *matrix = MADE(strata_matrix_borrow, fixture.context, &arrays);
    return (Input){matrix, list_entries(csr, IN_ORDER, 0), (void *)arrays.values};
}

Input hand_over(HostCsr csr)
{
    if (one_in(5)) {
        return borrow(csr);
    }
    const Order order = (Order)random_below(3);
    const Listing listing = list_entries(csr, order, (int32_t)ANY_OF(0, 0, 1, 8));
    strata_matrix *matrix = order == MIXED || one_in(5)
                                ? assemble(csr, listing, listed_values(listing, csr))
                                : create(csr, listing);
    return (Input){matrix, listing, NULL};
}

void hand_over_values(Input input, HostCsr csr)
{
    if (input.borrowed_values != NULL) {
        overwrite(input.borrowed_values, csr.values, csr.nnz);
        OK(strata_matrix_values_changed(input.matrix));
        return;
    }
    const strata_memory memory = random_memory();
    const Value *values = listed_values(input.listing, csr);
    OK(strata_matrix_update(input.matrix, memory,
                            placed_values(memory, values, input.listing.count)));
}

strata_matrix *renewed(Input input, HostCsr csr)
{
    if (one_in(4)) {
        return make_matrix(csr);
    }
    hand_over_values(input, csr);
    return input.matrix;
}

void check_before_and_after_an_update(void (*check)(strata_matrix *, HostCsr))
{
    const HostCsr csr = draw_any_matrix();
    const Input input = hand_over(csr);
    check(input.matrix, csr);
    const HostCsr changed = with_exact_values(csr);
    hand_over_values(input, changed);
    check(input.matrix, changed);
}
