/* C = alpha A B, row by row (Gustavson 1978). A row's columns meet in a hash set, so that memory
 * follows the entries and not B's width. */
#include "backend/cpu/cpu.h"
#include "common/contract/factor_ops.h"

#include <stdlib.h>
#include <string.h>

/* No row of C is longer than this. */
static int64_t row_bound(Csr a, Csr b, int32_t row)
{
    int64_t products = 0;
    for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
        products += row_length(b, a.columns[e]);
    }
    return products < b.cols ? products : b.cols;
}

/* The log of the slots that leave a set half empty. */
static int slot_bits(int64_t items)
{
    int bits = 1;
    while ((INT64_C(1) << bits) < 2 * items) {
        bits++;
    }
    return bits;
}

/* False if the column was there already. */
static bool insert(int32_t *slots, int bits, int32_t column)
{
    uint32_t slot = ((uint32_t)column * 0x9E3779B1U) >> (32 - bits);
    while (slots[slot] >= 0 && slots[slot] != column) {
        slot = (slot + 1) & (UINT32_MAX >> (32 - bits));
    }
    const bool is_new = slots[slot] < 0;
    slots[slot] = column;
    return is_new;
}

/* Counts a row's columns, and lists them in no order unless `columns` is NULL. */
static int32_t collect_row(Csr a, Csr b, int32_t row, int32_t *slots, int32_t *columns)
{
    const int64_t bound = row_bound(a, b, row);
    if (columns == NULL && row_length(a, row) == 1) {
        return (int32_t)bound;
    }
    const int bits = slot_bits(bound);
    memset(slots, 0xFF, sizeof *slots << bits);
    int32_t count = 0;
    for (int32_t e = a.offsets[row]; e < a.offsets[row + 1] && count < bound; e++) {
        for (int32_t f = b.offsets[a.columns[e]]; f < b.offsets[a.columns[e] + 1]; f++) {
            const bool is_new = insert(slots, bits, b.columns[f]);
            if (is_new && columns != NULL) {
                columns[count] = b.columns[f];
            }
            count += is_new;
        }
    }
    return count;
}

static int ascending(const void *first, const void *second)
{
    return *(const int32_t *)first - *(const int32_t *)second;
}

static strata_status find_pattern(Arena *scratch, Csr a, Csr b, CsrBuilder *c)
{
    int64_t longest = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        const int64_t bound = row_bound(a, b, row);
        longest = bound > longest ? bound : longest;
    }
    int32_t *slots = ARENA_ARRAY(scratch, int32_t, INT64_C(1) << slot_bits(longest));
    TRY(arena_status(scratch));

    /* Counting takes as long as the product does, so it ends as soon as a bound refuses. */
    int64_t nnz = 0;
    TRY(cpu_factor_ops.bound_product(scratch->context, a, b, &nnz));
    TRY(builder_check_size(c, nnz, "the least number of entries in the product"));
    nnz = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        nnz += collect_row(a, b, row, slots, NULL);
        TRY(builder_check_size(c, nnz, "the least number of entries in the product"));
    }
    TRY(builder_allocate(c, nnz, "the number of entries in the product"));
    c->offsets[0] = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        int32_t *columns = c->columns + c->offsets[row];
        const int32_t count = collect_row(a, b, row, slots, columns);
        qsort(columns, (size_t)count, sizeof *columns, ascending);
        c->offsets[row + 1] = c->offsets[row] + count;
    }
    return STRATA_OK;
}

/* Adds a multiple of one of B's rows to the row of C that `target` spans. */
static void add_row(Sparse c, Span target, Number factor, Sparse b, int32_t row)
{
    int32_t at = target.begin;
    for (int32_t f = b.csr.offsets[row]; f < b.csr.offsets[row + 1]; f++, at++) {
        if (c.csr.columns[at] != b.csr.columns[f]) {
            at = lower_bound(c.csr.columns, at, target.end, b.csr.columns[f]);
        }
        store(c.type, c.values, at,
              load(c.type, c.values, at) + times(c.type, factor, load(c.type, b.values, f)));
    }
}

static strata_status refill(strata_context *context, const Operands *operands, const void *plan,
                            Sparse c)
{
    (void)context;
    (void)plan;
    const Csr a = operands->a.csr;
    memset(c.values, 0, value_bytes(c.type, c.csr.nnz));
    for (int32_t row = 0; row < a.rows; row++) {
        const Span target = {c.csr.offsets[row], c.csr.offsets[row + 1]};
        for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
            add_row(c, target, load(c.type, operands->a.values, e), operands->b, a.columns[e]);
        }
    }
    for (int32_t e = 0; e < c.csr.nnz; e++) {
        store(c.type, c.values, e, times(c.type, operands->alpha, load(c.type, c.values, e)));
    }
    return STRATA_OK;
}

static strata_status form(const Operands *operands, bool with_values, CsrBuilder *c,
                          const void **plan)
{
    *plan = NULL;
    Arena scratch = {.context = c->arena->context};
    TRY(arena_release(&scratch, find_pattern(&scratch, operands->a.csr, operands->b.csr, c)));
    return with_values ? refill(scratch.context, operands, NULL, c->matrix) : STRATA_OK;
}

const BinaryOps cpu_product_ops = {.form = form, .refill = refill};
