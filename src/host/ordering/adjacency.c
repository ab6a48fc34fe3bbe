#include "ordering/adjacency.h"

#include "core/arguments.h"

#include <string.h>

/* With no `neighbours` it counts each node's edges in `cursors`, and otherwise lists them there. */
typedef struct {
    int32_t *cursors;
    int32_t *neighbours;
    int64_t total;
} EdgeList;

static inline void add_edge(EdgeList *list, int32_t a, int32_t b)
{
    if (a == b || list->total > INT32_MAX) {
        return;
    }
    if (list->neighbours != NULL) {
        list->neighbours[list->cursors[a]] = b;
        list->neighbours[list->cursors[b]] = a;
    }
    list->cursors[a]++;
    list->cursors[b]++;
    list->total += 2;
}

static void add_edges(Csr csr, NodeLabels labels, EdgeList *list)
{
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t a = labels.rows != NULL ? labels.rows[row] : row;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1] && a >= 0; e++) {
            const int32_t b =
                labels.columns != NULL ? labels.columns[csr.columns[e]] : csr.columns[e];
            if (b < 0) {
                continue;
            }
            add_edge(list, a, b);
            if (labels.twins != NULL && (labels.twins[a] != a || labels.twins[b] != b)) {
                add_edge(list, labels.twins[a], b);
                add_edge(list, a, labels.twins[b]);
                add_edge(list, labels.twins[a], labels.twins[b]);
            }
        }
    }
}

/* The graph is its own transpose, and transposing sorts the rows. Repeats are then adjacent. */
static strata_status sort_and_merge(Arena *scratch, Arena *temporary, Csr listed, Csr *graph)
{
    const int32_t n = listed.rows;
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, (size_t)n + 2);
    int32_t *latest = HOST_ARRAY_IN(temporary, int32_t, n); /* The node that last saw it, plus 1. */
    TRY(arena_status(temporary));
    TRY(arena_status(scratch));
    for (int32_t node = 0; node < n; node++) {
        for (int32_t e = listed.offsets[node]; e < listed.offsets[node + 1]; e++) {
            offsets[node + 2] += latest[listed.columns[e]] != node + 1;
            latest[listed.columns[e]] = node + 1;
        }
    }
    int32_t *cursors = offsets + 1;
    accumulate_offsets(cursors, n);
    int32_t *neighbours = HOST_ARRAY_IN(scratch, int32_t, cursors[n]);
    TRY(arena_status(scratch));
    memset(latest, 0, sizeof *latest * (size_t)n);
    for (int32_t node = 0; node < n; node++) {
        for (int32_t e = listed.offsets[node]; e < listed.offsets[node + 1]; e++) {
            const int32_t other = listed.columns[e];
            if (latest[other] != node + 1) {
                latest[other] = node + 1;
                neighbours[cursors[other]++] = node;
            }
        }
    }
    *graph = (Csr){n, n, offsets[n], offsets, neighbours};
    return STRATA_OK;
}

static strata_status create(Arena *scratch, Arena *temporary, Csr csr, NodeLabels labels,
                            Csr *graph)
{
    const int32_t n = labels.count;
    int32_t *offsets = HOST_ARRAY_IN(temporary, int32_t, (size_t)n + 2);
    TRY(arena_status(temporary));
    EdgeList list = {.cursors = offsets + 2};
    add_edges(csr, labels, &list);
    TRY(check_count(list.total, "the number of entries in A and its transpose"));
    accumulate_offsets(offsets + 1, n);
    list = (EdgeList){offsets + 1, HOST_ARRAY_IN(temporary, int32_t, list.total), 0};
    TRY(arena_status(temporary));
    add_edges(csr, labels, &list);
    return sort_and_merge(scratch, temporary, (Csr){n, n, offsets[n], offsets, list.neighbours},
                          graph);
}

strata_status adjacency_create(Arena *scratch, Csr csr, NodeLabels labels, Csr *graph)
{
    Arena temporary = {.context = scratch->context};
    return arena_release(&temporary, create(scratch, &temporary, csr, labels, graph));
}
