#include "out_of_memory/shortage.h"

#include "support/heap.h"

#include <math.h>

typedef enum { NO_SHORTAGE, ALLOCATOR_ONCE, HEAP_ONCE, HEAP_FOR_GOOD, SHORTAGES } Shortage;

static const char *const shortage_names[] = {"nothing", "the allocator", "the heap",
                                             "the heap, for good,"};

typedef struct {
    Shortage shortage;
    int64_t failing;             /* Of the requests within attempts, from 1. */
    int64_t requests[SHORTAGES]; /* Those so far that each shortage could fail. */
    bool may_differ_in_size;
    uint64_t digest; /* Of what was noted. */
    int64_t held;
} Round;

static struct {
    bool under_way;
    Round first;
    Round now;
    const void *mark;
    int64_t live_bytes; /* These two are from before the first round. */
    int64_t blocks;
} rounds;

static struct {
    bool may_cope;
    int64_t allocator_requests; /* These two are from before the attempt. */
    int64_t heap_requests;
} attempt;

static void abandon_rounds(void *unused)
{
    (void)unused;
    rounds.under_way = false;
}

static void begin_rounds(void)
{
    defer(abandon_rounds, NULL);
    rounds.under_way = true;
    rounds.now = (Round){0};
    rounds.mark = defer_mark();
    rounds.live_bytes = fixture.allocator->live_bytes;
    rounds.blocks = heap.blocks;
}

static void end_round(void)
{
    Round *round = &rounds.now;
    round->held = fixture.allocator->live_bytes;
    if (round->shortage == NO_SHORTAGE) {
        rounds.first = *round;
    }
    ck_assert_msg(rounds.first.requests[HEAP_ONCE] + rounds.first.requests[ALLOCATOR_ONCE] > 0 &&
                      round->requests[round->shortage] >= round->failing,
                  "no allocation failed [%s]", description());
    ck_assert_msg(round->digest == rounds.first.digest, "the results differ [%s]", description());
    if (!round->may_differ_in_size) {
        ASSERT_EQUAL(round->held, rounds.first.held);
    }
    release_since(rounds.mark);
    ASSERT_EQUAL(fixture.allocator->live_bytes, rounds.live_bytes);
    ASSERT_EQUAL(heap.blocks, rounds.blocks);
}

bool next_shortage(void)
{
    if (!rounds.under_way) {
        begin_rounds();
        return true;
    }
    end_round();
    Round next = {.shortage = rounds.now.shortage, .failing = rounds.now.failing + 1};
    while (next.shortage < SHORTAGES && next.failing > rounds.first.requests[next.shortage]) {
        next = (Round){.shortage = next.shortage + 1, .failing = 1};
    }
    rounds.now = next;
    rounds.under_way = next.shortage < SHORTAGES;
    if (rounds.under_way) {
        describe("%s fails request %lld of %lld", shortage_names[next.shortage],
                 (long long)next.failing, (long long)rounds.first.requests[next.shortage]);
    }
    return rounds.under_way;
}

/* How many requests are still to come, up to the one that fails. */
static int64_t requests_to_go(void)
{
    return rounds.now.failing - rounds.now.requests[rounds.now.shortage];
}

void begin_attempt(bool may_cope)
{
    attempt.may_cope = may_cope;
    attempt.allocator_requests = fixture.allocator->requests;
    attempt.heap_requests = heap.requests;
    const Shortage shortage = rounds.now.shortage;
    if (requests_to_go() <= 0) {
        return;
    }
    if (shortage == ALLOCATOR_ONCE) {
        fixture.allocator->failing_request = attempt.allocator_requests + requests_to_go();
    } else if (shortage == HEAP_ONCE || may_cope) {
        heap.failing_request = attempt.heap_requests + requests_to_go();
        heap.stays_full = shortage == HEAP_FOR_GOOD;
    }
}

bool end_attempt(strata_status status, const char *call)
{
    fixture.allocator->failing_request = heap.failing_request = 0;
    const bool was_to_come = requests_to_go() > 0;
    int64_t *requests = rounds.now.requests;
    requests[ALLOCATOR_ONCE] += fixture.allocator->requests - attempt.allocator_requests;
    requests[HEAP_ONCE] += heap.requests - attempt.heap_requests;
    requests[HEAP_FOR_GOOD] += attempt.may_cope ? heap.requests - attempt.heap_requests : 0;

    const bool met_failure = was_to_come && requests_to_go() <= 0;
    const bool fell_short = met_failure && !(attempt.may_cope && status == STRATA_OK);
    rounds.now.may_differ_in_size |= met_failure && attempt.may_cope;
    expect_status(status, fell_short ? STRATA_ERROR_OUT_OF_MEMORY : STRATA_OK,
                  fell_short ? "memory" : NULL, call, __FILE__, __LINE__);
    return fell_short;
}

void note_bytes(const void *host, size_t bytes)
{
    for (size_t k = 0; k < bytes; k++) {
        rounds.now.digest = 1000003 * rounds.now.digest + ((const unsigned char *)host)[k] + 1;
    }
}

void note_values(const Value *host, int64_t count)
{
    ck_assert_msg(isfinite(norm2(host, count)), "a result is not finite [%s]", description());
    note_bytes(host, sizeof *host * (size_t)count);
}

void note_vector(const void *device, int64_t count)
{
    note_values(to_host(device, count), count);
}

void note_matrix(const strata_matrix *matrix)
{
    const HostCsr csr = read_back(matrix);
    note_bytes(csr.offsets, sizeof *csr.offsets * ((size_t)csr.rows + 1));
    note_bytes(csr.columns, sizeof *csr.columns * (size_t)csr.nnz);
    note_values(csr.values, csr.nnz);
}
