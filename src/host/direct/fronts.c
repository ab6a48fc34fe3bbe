#include "direct/fronts.h"

#include "direct/sums.h"
#include "direct/supernodes.h"

#include <string.h>

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* Supernodes in the order of their last columns, which keeps children before parents. `ends` gets
 * the place past each, at its last column. */
static void order_by_supernode(const EliminationTree *columns, const int32_t *tops, int32_t *ends,
                               AssemblyTree *tree)
{
    for (int32_t j = 0; j < columns->nodes; j++) {
        ends[tops[j] + 1]++;
    }
    accumulate_offsets(ends, columns->nodes);
    for (int32_t j = 0; j < columns->nodes; j++) {
        const int32_t place = ends[tops[j]]++;
        tree->order[place] = columns->order[j];
        tree->places[columns->order[j]] = place;
    }
}

/* Cuts a supernode into fronts of about equal size, and never through a 2 x 2 pivot. */
static void cut_supernode(const PivotOrder *pivots, Span places, AssemblyTree *tree)
{
    const int32_t head = tree->count;
    while (places.begin < places.end) {
        const int32_t pieces = (span_length(places) + FRONT_PIVOTS - 1) / FRONT_PIVOTS;
        int32_t end = places.begin + (span_length(places) + pieces - 1) / pieces;
        end -= end < places.end && pivots->twins[tree->order[end]] != tree->order[end];
        tree->fronts[tree->count] = (Front){.first = places.begin, .pivots = end - places.begin};
        for (; places.begin < end; places.begin++) {
            tree->owners[places.begin] = tree->count;
        }
        tree->parents[tree->count] = tree->count + 1;
        tree->count++;
    }
    for (int32_t f = head; f < tree->count; f++) {
        tree->tails[f] = tree->count - 1;
    }
}

/* A child's update can go to any front up to that of its parent column. It takes the earliest that
 * adds no level, as a front with one child can postpone its update. The first pass finds the
 * level at which each supernode `starts`. */
static void link_supernodes(const EliminationTree *columns, const int32_t *tops,
                            const int32_t *heads, int32_t *starts, AssemblyTree *tree)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t j = 0; j < columns->nodes; j++) {
            if (tops[j] != j) {
                continue;
            }
            const int32_t tail = tree->tails[heads[j]];
            const int32_t parent = columns->parents[j];
            tree->parents[tail] = -1;
            if (parent >= 0) {
                const int32_t head = heads[tops[parent]];
                const int32_t latest = tree->owners[tree->places[columns->order[parent]]] - head;
                const int32_t end = starts[heads[j]] + tail + 1 - heads[j];
                starts[head] = larger(starts[head], larger(end - latest, 1));
                tree->parents[tail] = head + larger(end - starts[head], 0);
            }
        }
    }
}

/* Cuts every supernode, and overwrites its entry of `ends` with its first front. */
static void cut_supernodes(const PivotOrder *pivots, const int32_t *tops, int32_t *ends,
                           AssemblyTree *tree)
{
    for (int32_t j = 0, begin = 0; j < pivots->tree.nodes; j++) {
        if (tops[j] == j) {
            const Span places = {begin, ends[j]};
            ends[j] = tree->count;
            cut_supernode(pivots, places, tree);
            /* An estimate, until the rows are listed. */
            tree->fronts[tree->count - 1].rest = pivots->tree.counts[j] - 1;
            begin = places.end;
        }
    }
}

/* Row i is in the rest of each supernode on the paths from its earlier neighbours' up to its own.
 * Taking the rows in order sorts every list. With no `rows` yet, it only counts. */
static void visit_rows(Csr graph, AssemblyTree *tree, int32_t *latest)
{
    memset(latest, 0xFF, sizeof *latest * (size_t)tree->count);
    for (int32_t i = 0; i < graph.rows; i++) {
        const int32_t node = tree->order[i];
        latest[tree->tails[tree->owners[i]]] = i;
        for (int32_t e = graph.offsets[node]; e < graph.offsets[node + 1]; e++) {
            const int32_t j = tree->places[graph.columns[e]];
            if (j > i) {
                continue;
            }
            for (int32_t f = tree->tails[tree->owners[j]]; latest[f] != i;
                 f = tree->tails[tree->parents[f]]) {
                Front *front = &tree->fronts[f];
                latest[f] = i;
                if (tree->rows != NULL) {
                    tree->rows[front->rows + front->rest] = i;
                }
                front->rest++;
            }
        }
    }
}

/* Within a supernode, a front's rest is the whole of the next. */
static void inherit_rows(AssemblyTree *tree)
{
    for (int32_t f = tree->count - 1; f >= 0; f--) {
        if (tree->tails[f] == f) {
            continue;
        }
        const Front *next = &tree->fronts[f + 1];
        tree->fronts[f].rest = front_height(next);
        if (tree->rows != NULL) {
            int32_t *rows = tree->rows + tree->fronts[f].rows;
            for (int32_t i = 0; i < next->pivots; i++) {
                rows[i] = next->first + i;
            }
            memcpy(rows + next->pivots, tree->rows + next->rows, sizeof *rows * (size_t)next->rest);
        }
    }
}

static strata_status list_rows(Arena *scratch, Csr graph, AssemblyTree *tree)
{
    int32_t *latest = HOST_ARRAY_IN(scratch, int32_t, tree->count);
    TRY(arena_status(scratch));
    for (int32_t f = 0; f < tree->count; f++) {
        tree->fronts[f].rest = 0;
    }
    visit_rows(graph, tree, latest);
    inherit_rows(tree);
    for (Front *front = tree->fronts; front < tree->fronts + tree->count; front++) {
        front->rows = tree->row_count;
        tree->row_count += front->rest;
        front->rest = 0;
    }
    tree->rows = HOST_ARRAY_IN(scratch, int32_t, tree->row_count);
    TRY(arena_status(scratch));
    visit_rows(graph, tree, latest);
    inherit_rows(tree);
    return STRATA_OK;
}

strata_status fronts_create(Arena *scratch, const PivotOrder *pivots, AssemblyTree *tree)
{
    const int32_t n = pivots->graph.rows;
    /* There are at most half as many sums as fronts with pivots. */
    const size_t most_fronts = (size_t)n + (size_t)n / 2;
    *tree = (AssemblyTree){.fronts = HOST_ARRAY_IN(scratch, Front, most_fronts),
                           .parents = HOST_ARRAY_IN(scratch, int32_t, most_fronts),
                           .tails = HOST_ARRAY_IN(scratch, int32_t, most_fronts),
                           .order = HOST_ARRAY_IN(scratch, int32_t, n),
                           .places = HOST_ARRAY_IN(scratch, int32_t, n),
                           .owners = HOST_ARRAY_IN(scratch, int32_t, n)};
    int32_t *tops = HOST_ARRAY_IN(scratch, int32_t, n);
    int32_t *ends = HOST_ARRAY_IN(scratch, int32_t, (size_t)n + 1);
    int32_t *starts = HOST_ARRAY_IN(scratch, int32_t, n);
    TRY(arena_status(scratch));
    TRY(supernodes_find(scratch, &pivots->tree, tops));
    order_by_supernode(&pivots->tree, tops, ends, tree);
    cut_supernodes(pivots, tops, ends, tree);
    link_supernodes(&pivots->tree, tops, ends, starts, tree);
    TRY(sums_add(scratch, tree));
    return list_rows(scratch, pivots->graph, tree);
}
