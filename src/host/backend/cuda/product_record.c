#include "backend/cuda/product_record.h"

#include "backend/cuda/cuda.h"
#include "backend/cuda/product_room.h"

/* Keeps the time for listing terms small, and their number within 32 bits. */
enum { MOST_SEARCHES = 1 << 26 };

/* A narrower group's rows of B would leave most of a gathering warp idle. */
enum { LEAST_GROUP_BITS = 3 };

/* Under one row in so many, merged rows leave most lanes of their own kernel idle. */
enum { FEW_MERGED_SHARE = 4 };

/* A thread merges its row in a chain of dependent loads, which grows with the rows of A. Lists are
 * quicker unless there are so many rows, for each entry of one, to hide those waits. */
enum { LEAST_MERGED_ROWS_PER_ENTRY = 8192 };

typedef struct {
    strata_context *context;
    Csr a;
    Csr b;
    Csr c;
    ProductPlan *plan;
    int64_t room;
    Arena added;
    bool is_made;
} Recorder;

/* Whether there is room for this many more bytes, which are then spent. */
static bool spend(Recorder *recorder, uint64_t bytes)
{
    recorder->room -= (int64_t)bytes;
    return recorder->room >= 0;
}

static strata_status list_terms(Recorder *recorder)
{
    strata_context *context = recorder->context;
    uint64_t searches = 0;
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_count_searches(context->stream, recorder->a, recorder->c, context->mailbox)));
    TRY(MAILBOX_READ(context, &searches));
    TermLists lists = {.words = (int32_t)divide_up(recorder->c.nnz, WARP)};
    if (searches > MOST_SEARCHES || !spend(recorder, index_bytes(STRATA_I32, lists.words + 1))) {
        return STRATA_OK;
    }
    lists.starts = ARENA_ARRAY(&recorder->added, int32_t, lists.words + 1);
    TRY(arena_status(&recorder->added));
    TRY(CUDA(launch_list_terms(context->stream, &lists, recorder->a, recorder->b, recorder->c)));
    int32_t count = 0;
    TRY(scan_to_offsets(context, lists.starts, lists.words, "terms", &count));
    const int32_t most_long = count / LONGEST_WARP_LIST;
    if (!spend(recorder, sizeof(ListedTerm) * (size_t)count + index_bytes(STRATA_I32, most_long))) {
        return STRATA_OK;
    }
    lists.terms = ARENA_ARRAY(&recorder->added, ListedTerm, count);
    lists.long_words = ARENA_ARRAY(&recorder->added, int32_t, most_long);
    TRY(arena_status(&recorder->added));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_find_long_lists(context->stream, &lists, context->mailbox)));
    TRY(MAILBOX_READ(context, &lists.long_count));
    recorder->plan->lists = lists;
    recorder->is_made = true;
    return CUDA(launch_list_terms(context->stream, &lists, recorder->a, recorder->b, recorder->c));
}

static strata_status scan_counts(strata_context *context, int64_t *counts, int32_t count,
                                 uint64_t *total)
{
    TRY(exclusive_scan(context, STRATA_I64, counts, count + 1));
    return host_copy(context, total, counts + count, sizeof *total);
}

static strata_status record_pieces(Recorder *recorder)
{
    strata_context *context = recorder->context;
    ProductPlan *plan = recorder->plan;
    const int32_t count = plan->piece_count;
    if (!spend(recorder, 2 * index_bytes(STRATA_I64, count + 1))) {
        return STRATA_OK;
    }
    PieceRecord record = {.first_spans = ARENA_ARRAY(&recorder->added, int64_t, count + 1)};
    record.first_places = ARENA_ARRAY(&recorder->added, int64_t, count + 1);
    TRY(arena_status(&recorder->added));
    TRY(CUDA(launch_size_pieces(context->stream, plan, recorder->a, recorder->b, record)));
    uint64_t spans = 0;
    uint64_t places = 0;
    TRY(scan_counts(context, record.first_spans, count, &spans));
    TRY(scan_counts(context, record.first_places, count, &places));
    if (!spend(recorder, sizeof(Span) * spans + sizeof(uint16_t) * places)) {
        return STRATA_OK;
    }
    record.spans = ARENA_ARRAY(&recorder->added, Span, spans);
    record.places = ARENA_ARRAY(&recorder->added, uint16_t, places);
    TRY(arena_status(&recorder->added));
    plan->piece_record = record;
    recorder->is_made = true;
    return CUDA(launch_record_pieces(context->stream, plan, recorder->a, recorder->b, recorder->c));
}

static strata_status mask_group_rows(Recorder *recorder)
{
    strata_context *context = recorder->context;
    ProductPlan *plan = recorder->plan;
    const Csr a = recorder->a;
    const int64_t ends = (int64_t)a.rows + 1;
    if (!spend(recorder, index_bytes(STRATA_I32, ends))) {
        return STRATA_OK;
    }
    PlaceMasks masks = {.starts = ARENA_ARRAY(&recorder->added, int32_t, ends)};
    TRY(arena_status(&recorder->added));
    const ProductBin first_bin =
        plan->merged_rows < a.rows / FEW_MERGED_SHARE ? BIN_MERGE : BIN_GROUP;
    MaskTally tally;
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_size_masks(context->stream, plan, first_bin, a, recorder->c, masks.starts,
                               context->mailbox)));
    TRY(MAILBOX_READ(context, &tally));
    if (tally.words == 0 || tally.words > INT32_MAX ||
        !spend(recorder, sizeof(uint32_t) * tally.words)) {
        return STRATA_OK;
    }
    masks.words = ARENA_ARRAY(&recorder->added, uint32_t, tally.words);
    TRY(arena_status(&recorder->added));
    TRY(exclusive_scan(context, STRATA_I32, masks.starts, ends));
    TRY(CUDA(launch_record_masks(context->stream, &masks, a, recorder->b, recorder->c)));
    plan->masks = masks;
    plan->merged_rows = first_bin == BIN_MERGE ? 0 : plan->merged_rows;
    plan->longest_group_row = tally.rows_left > 0 ? plan->longest_group_row : 0;
    recorder->is_made = true;
    return CUDA(launch_move_to_masks(context->stream, plan, a.rows, masks.starts));
}

/* A record that is not made gives back its memory and its room. */
static strata_status attempt(Arena *arena, Recorder *recorder, strata_status (*make)(Recorder *))
{
    const int64_t room = recorder->room;
    recorder->is_made = false;
    const strata_status status = make(recorder);
    if (recorder->is_made) {
        return arena_keep(arena, &recorder->added, status);
    }
    recorder->room = room;
    return arena_release(&recorder->added, status);
}

/* What the bins keep already. */
static int64_t plan_bytes(const ProductPlan *plan, Sparse c)
{
    const HugeRows *huge = &plan->huge;
    const size_t sums = (is_complex(c.type) ? 2 : 1) * (size_t)huge->window_length;
    return c.csr.rows +
           (int64_t)(sizeof(RowPiece) * (size_t)plan->piece_count +
                     index_bytes(STRATA_I32, 3 * (int64_t)huge->count + huge->segments) +
                     sizeof(FixedSum) * sums);
}

/* Runs have their masks, and merged rows need no search. */
static bool record_may_pay(const ProductPlan *plan, Csr a)
{
    const bool searches = plan->longest_group_row > 0 || plan->longest_warp_row > 0 ||
                          plan->piece_count > 0 || plan->huge.entries > 0;
    const bool merges_few = plan->merged_rows > 0 &&
                            (int64_t)a.rows * a.rows < (int64_t)LEAST_MERGED_ROWS_PER_ENTRY * a.nnz;
    return searches || merges_few;
}

strata_status record_product(Arena *arena, const Operands *operands, Sparse c, ProductPlan *plan)
{
    if (!record_may_pay(plan, operands->a.csr)) {
        return STRATA_OK;
    }
    Recorder recorder = {.context = arena->context,
                         .a = operands->a.csr,
                         .b = operands->b.csr,
                         .c = c.csr,
                         .plan = plan,
                         .room = room_beside(c.type, c.csr.rows, c.csr.nnz) - plan_bytes(plan, c),
                         .added.context = arena->context};
    if (recorder.a.nnz < LARGE_PRODUCT_ENTRIES) {
        TRY(attempt(arena, &recorder, list_terms));
        if (recorder.is_made) {
            return STRATA_OK;
        }
    }
    if (plan->piece_count > 0) {
        TRY(attempt(arena, &recorder, record_pieces));
    }
    if (plan->longest_group_row > 0 && plan->group_bits >= LEAST_GROUP_BITS) {
        TRY(attempt(arena, &recorder, mask_group_rows));
    }
    return STRATA_OK;
}
