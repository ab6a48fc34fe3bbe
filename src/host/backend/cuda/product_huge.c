#include "backend/cuda/product_huge.h"

#include "backend/cuda/cuda.h"

static strata_status visit_windows(Arena *scratch, const HugeRows *huge, const Operands *operands,
                                   Csr c, int32_t *columns)
{
    /* A word of bits comes with its rank. */
    enum { MOST_WORDS = BIT_WINDOW_ALLOWANCE / (sizeof(uint32_t) + sizeof(int32_t)) };
    strata_context *context = scratch->context;
    const int64_t all_words = (int64_t)huge->count * mark_words(c.cols);
    const int32_t words = all_words < MOST_WORDS ? (int32_t)all_words : MOST_WORDS;
    BitWindow window = {.earlier_marks = context->mailbox};
    TRY(marks_allocate(scratch, words * WARP, &window.marks));
    TRY(mailbox_zero(context));
    for (; window.first_word < all_words; window.first_word += words) {
        TRY(CUDA(
            launch_mark_window(context->stream, huge, operands->a.csr, operands->b.csr, window)));
        TRY(exclusive_scan(context, STRATA_I32, window.marks.ranks, words + 1));
        TRY(CUDA(launch_read_window(context->stream, huge, c, window, columns)));
    }
    return STRATA_OK;
}

strata_status huge_rows_count(Arena *arena, const Symbolic *symbolic, const ProductTally *tally,
                              const Operands *operands, HugeRows *huge)
{
    strata_context *context = arena->context;
    huge->count = (int32_t)tally->huge_rows;
    huge->segments = (int32_t)tally->huge_segments;
    huge->rows = ARENA_ARRAY(arena, int32_t, huge->count);
    huge->first_segments = ARENA_ARRAY(arena, int32_t, huge->count);
    huge->starts = ARENA_ARRAY(arena, int32_t, huge->count + 1);
    huge->first_shares = ARENA_ARRAY(arena, int32_t, huge->segments + 1);
    TRY(arena_status(arena));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_list_huge_rows(context->stream, symbolic, huge, context->mailbox)));
    TRY(CUDA(launch_count_shares(context->stream, huge, operands->a.csr, operands->b.csr)));
    TRY(scan_to_offsets(context, huge->first_shares, huge->segments, "shares", &huge->shares));

    Arena scratch = {.context = context};
    const Csr shape = {.cols = operands->b.csr.cols};
    TRY(arena_release(&scratch, visit_windows(&scratch, huge, operands, shape, NULL)));
    return CUDA(launch_huge_lengths(context->stream, huge, symbolic->offsets));
}

strata_status huge_rows_list_columns(const HugeRows *huge, const Operands *operands,
                                     const CsrBuilder *c)
{
    Arena scratch = {.context = c->arena->context};
    return arena_release(&scratch,
                         visit_windows(&scratch, huge, operands, c->matrix.csr, c->columns));
}

strata_status huge_rows_plan_values(HugeRows *huge, int32_t entries, const CsrBuilder *c)
{
    const int32_t nnz = c->matrix.csr.nnz;
    const size_t c_bytes = index_bytes(STRATA_I32, nnz) + value_bytes(c->matrix.type, nnz);
    const size_t parts = is_complex(c->matrix.type) ? 2 : 1;
    /* A third of C leaves room, within its half, for the lists of rows and pieces. */
    const int32_t most = (int32_t)((SUMS_ALLOWANCE + c_bytes / 3) / (parts * sizeof(FixedSum)));
    huge->entries = entries;
    huge->window_length = entries < most ? entries : most;
    huge->sums = ARENA_ARRAY(c->arena, FixedSum, parts * (size_t)huge->window_length);
    return arena_status(c->arena);
}
