/* Sums, selections, scalings and the other operations that make one matrix from another. */
#include "backend/cpu/cpu.h"

#include <string.h>

/* Counts the union of a row of A and of B, and lists it unless `columns` is NULL. */
static int32_t unite_row(Csr a, Csr b, int32_t row, int32_t *columns)
{
    int32_t count = 0;
    for (int32_t e = a.offsets[row], f = b.offsets[row];
         e < a.offsets[row + 1] || f < b.offsets[row + 1]; count++) {
        const int32_t in_a = e < a.offsets[row + 1] ? a.columns[e] : INT32_MAX;
        const int32_t in_b = f < b.offsets[row + 1] ? b.columns[f] : INT32_MAX;
        e += in_a <= in_b;
        f += in_b <= in_a;
        if (columns != NULL) {
            columns[count] = in_a < in_b ? in_a : in_b;
        }
    }
    return count;
}

static void add_term(Sparse c, Number factor, Sparse term)
{
    for (int32_t row = 0; row < c.csr.rows; row++) {
        for (int32_t e = term.csr.offsets[row]; e < term.csr.offsets[row + 1]; e++) {
            const int32_t at = find_entry(c.csr, row, term.csr.columns[e]);
            store(c.type, c.values, at,
                  load(c.type, c.values, at) + times(c.type, factor, load(c.type, term.values, e)));
        }
    }
}

static strata_status refill_sum(strata_context *context, const Operands *operands, const void *plan,
                                Sparse c)
{
    (void)context;
    (void)plan;
    memset(c.values, 0, value_bytes(c.type, c.csr.nnz));
    add_term(c, operands->alpha, operands->a);
    add_term(c, operands->beta, operands->b);
    return STRATA_OK;
}

static strata_status form_sum(const Operands *operands, bool with_values, CsrBuilder *c,
                              const void **plan)
{
    *plan = NULL;
    const Csr a = operands->a.csr;
    int64_t nnz = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        nnz += unite_row(a, operands->b.csr, row, NULL);
    }
    TRY(builder_allocate(c, nnz, "the number of entries in the sum"));
    c->offsets[0] = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        const int32_t start = c->offsets[row];
        c->offsets[row + 1] = start + unite_row(a, operands->b.csr, row, c->columns + start);
    }
    return with_values ? refill_sum(c->arena->context, operands, NULL, c->matrix) : STRATA_OK;
}

static strata_status transpose_values(strata_context *context, Sparse a, bool conjugates,
                                      Sparse transposed)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            store(a.type, transposed.values, find_mirror(transposed.csr, row, a.csr.columns[e]),
                  conjugate_if(conjugates, load(a.type, a.values, e)));
        }
    }
    return STRATA_OK;
}

static strata_status map_entries(strata_context *context, EntryMap map)
{
    (void)context;
    for (int32_t row = 0; row < map.operand.rows; row++) {
        for (int32_t e = map.operand.offsets[row]; e < map.operand.offsets[row + 1]; e++) {
            map_entry(map, row, e);
        }
    }
    return STRATA_OK;
}

static strata_status invert(strata_context *context, const int32_t *order, int32_t count,
                            int32_t *inverse, int64_t *first_absent)
{
    (void)context;
    memset(inverse, 0xFF, index_bytes(STRATA_I32, count));
    for (int32_t k = 0; k < count; k++) {
        inverse[order[k]] = k;
    }
    *first_absent = -1;
    for (int32_t k = count - 1; k >= 0; k--) {
        *first_absent = inverse[k] < 0 ? k : *first_absent;
    }
    return STRATA_OK;
}

static strata_status place(strata_context *context, const int32_t *set, int32_t count,
                           int32_t *places, int64_t *least_repeated)
{
    (void)context;
    for (int32_t k = 0; k < count; k++) {
        places[set[k]] = k;
    }
    *least_repeated = -1;
    for (int32_t k = 0; k < count; k++) {
        if (places[set[k]] != k && (*least_repeated < 0 || set[k] < *least_repeated)) {
            *least_repeated = set[k];
        }
    }
    return STRATA_OK;
}

static strata_status select_in(Arena *scratch, Arena *arena, Csr csr, Selection selection,
                               Csr *selected, Arena *map_arena, const int32_t **sources)
{
    int32_t *rows = ARENA_ARRAY(scratch, int32_t, csr.nnz);
    int32_t *columns = ARENA_ARRAY(scratch, int32_t, csr.nnz);
    int32_t *positions = ARENA_ARRAY(scratch, int32_t, csr.nnz);
    TRY(arena_status(scratch));
    Csr triplets = {.rows = selection.rows, .cols = selection.cols, .columns = columns};
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            if (is_selected(selection, row, csr.columns[e])) {
                rows[triplets.nnz] = selection.row_places[row];
                columns[triplets.nnz] = selection.column_places[csr.columns[e]];
                positions[triplets.nnz++] = e;
            }
        }
    }
    ValueMap order;
    TRY(cpu_pattern_ops.assemble(arena, triplets, rows, selected, scratch, &order));
    int32_t *sorted = ARENA_ARRAY(map_arena, int32_t, triplets.nnz);
    TRY(arena_status(map_arena));
    for (int32_t e = 0; e < triplets.nnz; e++) {
        sorted[e] = positions[order.sources[e]];
    }
    *sources = sorted;
    return STRATA_OK;
}

static strata_status select_entries(Arena *arena, Csr csr, Selection selection, Csr *selected,
                                    Arena *map_arena, const int32_t **sources)
{
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch,
                         select_in(&scratch, arena, csr, selection, selected, map_arena, sources));
}

static strata_status renumber(strata_context *context, Csr csr, const int32_t *numbers,
                              int32_t *rows, int32_t *columns)
{
    TRY(cpu_pattern_ops.expand_rows(context, csr, rows));
    for (int32_t e = 0; e < csr.nnz; e++) {
        rows[e] = numbers[rows[e]];
        columns[e] = numbers[csr.columns[e]];
    }
    return STRATA_OK;
}

static Number times_factor(strata_type type, Number value, const void *factors, int32_t k)
{
    return factors != NULL ? rounded(type, times(type, value, load(type, factors, k))) : value;
}

static strata_status scale(strata_context *context, Sparse a, const void *row_factors,
                           const void *column_factors, void *scaled)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            const Number value = times_factor(a.type, load(a.type, a.values, e), row_factors, row);
            store(a.type, scaled, e, times_factor(a.type, value, column_factors, a.csr.columns[e]));
        }
    }
    return STRATA_OK;
}

/* Writes C's offsets, and its entries once it has room for them. */
static void keep_entries(Sparse a, double tolerance, bool keeps_diagonal, const CsrBuilder *c)
{
    int32_t kept = 0;
    c->offsets[0] = 0;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        for (int32_t e = a.csr.offsets[row]; e < a.csr.offsets[row + 1]; e++) {
            const Number value = load(a.type, a.values, e);
            const bool stays = survives_drop(a.type, value, tolerance) ||
                               (keeps_diagonal && a.csr.columns[e] == row);
            if (stays && c->columns != NULL) {
                c->columns[kept] = a.csr.columns[e];
                store(a.type, c->matrix.values, kept, value);
            }
            kept += stays;
        }
        c->offsets[row + 1] = kept;
    }
}

static strata_status drop(Sparse a, double tolerance, bool keeps_diagonal, CsrBuilder *c)
{
    keep_entries(a, tolerance, keeps_diagonal, c);
    TRY(builder_allocate(c, c->offsets[a.csr.rows], "nnz"));
    keep_entries(a, tolerance, keeps_diagonal, c);
    return STRATA_OK;
}

static const BinaryOps sum_ops = {.form = form_sum, .refill = refill_sum};

const AlgebraOps cpu_algebra_ops = {
    .product = &cpu_product_ops,
    .sum = &sum_ops,
    .transpose_values = transpose_values,
    .map_entries = map_entries,
    .invert = invert,
    .place = place,
    .select = select_entries,
    .renumber = renumber,
    .scale = scale,
    .drop = drop,
};
