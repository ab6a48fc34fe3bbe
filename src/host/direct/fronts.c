#include "direct/fronts.h"

#include "direct/supernodes.h"

#include <stdlib.h>
#include <string.h>

/* A front with too many children keeps this many of the tallest, so that sums add no levels. */
enum { TALL_CHILDREN = FRONT_CHILDREN / 2 };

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

/* Into fronts of about equal size, and never through a 2 x 2 pivot. */
static void cut_supernode(const PivotOrder *pivots, Span places, AssemblyTree *tree)
{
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
}

static void cut_supernodes(const PivotOrder *pivots, const int32_t *tops, const int32_t *ends,
                           AssemblyTree *tree)
{
    const EliminationTree *columns = &pivots->tree;
    for (int32_t j = 0, begin = 0; j < columns->nodes; j++) {
        if (tops[j] == j) {
            cut_supernode(pivots, (Span){begin, ends[j]}, tree);
            begin = ends[j];
        }
    }
    for (int32_t j = 0; j < columns->nodes; j++) {
        const int32_t parent = columns->parents[j];
        if (tops[j] == j) {
            tree->parents[tree->owners[ends[j] - 1]] =
                parent >= 0 ? tree->owners[tree->places[columns->order[parent]]] : -1;
        }
    }
}

typedef struct {
    int32_t height;
    int32_t front;
} Subtree;

static int tallest_first(const void *first, const void *second)
{
    const Subtree *a = first;
    const Subtree *b = second;
    return a->height != b->height ? b->height - a->height : a->front - b->front;
}

/* Neighbours in the list are summed, round after round, until few are left. */
static void add_sums(Subtree *children, int32_t count, int32_t parent, AssemblyTree *tree)
{
    qsort(children, (size_t)count, sizeof *children, tallest_first);
    while (count > FRONT_CHILDREN) {
        int32_t kept = TALL_CHILDREN;
        for (int32_t first = TALL_CHILDREN; first < count; first += FRONT_CHILDREN) {
            for (int32_t k = first; k < count && k < first + FRONT_CHILDREN; k++) {
                tree->parents[children[k].front] = tree->count;
            }
            tree->parents[tree->count] = parent;
            children[kept++].front = tree->count++;
        }
        count = kept;
    }
}

static strata_status limit_children(Arena *scratch, AssemblyTree *tree)
{
    const int32_t count = tree->count;
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, (size_t)count + 2);
    int32_t *heights = HOST_ARRAY_IN(scratch, int32_t, count);
    Subtree *children = HOST_ARRAY_IN(scratch, Subtree, count);
    TRY(arena_status(scratch));
    for (int32_t f = 0; f < count; f++) {
        offsets[tree->parents[f] + 2] += tree->parents[f] >= 0;
    }
    accumulate_offsets(offsets + 1, count);
    for (int32_t f = 0; f < count; f++) {
        const int32_t parent = tree->parents[f];
        if (parent >= 0) {
            children[offsets[parent + 1]++] = (Subtree){heights[f], f};
            heights[parent] = heights[f] >= heights[parent] ? heights[f] + 1 : heights[parent];
        }
    }
    for (int32_t f = 0; f < count; f++) {
        if (offsets[f + 1] - offsets[f] > FRONT_CHILDREN) {
            add_sums(children + offsets[f], offsets[f + 1] - offsets[f], f, tree);
        }
    }
    return STRATA_OK;
}

/* Row i is in the rest of each front on the paths from its earlier neighbours' up to its own.
 * Taking the rows in order sorts every list. With no `rows` yet, it only counts. */
static void visit_rows(Csr graph, AssemblyTree *tree, int32_t *latest)
{
    memset(latest, 0xFF, sizeof *latest * (size_t)tree->count);
    for (int32_t i = 0; i < graph.rows; i++) {
        const int32_t node = tree->order[i];
        latest[tree->owners[i]] = i;
        for (int32_t e = graph.offsets[node]; e < graph.offsets[node + 1]; e++) {
            const int32_t j = tree->places[graph.columns[e]];
            for (int32_t f = tree->owners[j]; j < i && latest[f] != i; f = tree->parents[f]) {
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

static strata_status list_rows(Arena *scratch, Csr graph, AssemblyTree *tree)
{
    int32_t *latest = HOST_ARRAY_IN(scratch, int32_t, tree->count);
    TRY(arena_status(scratch));
    visit_rows(graph, tree, latest);
    for (Front *front = tree->fronts; front < tree->fronts + tree->count; front++) {
        front->rows = tree->row_count;
        tree->row_count += front->rest;
        front->rest = 0;
    }
    tree->rows = HOST_ARRAY_IN(scratch, int32_t, tree->row_count);
    TRY(arena_status(scratch));
    visit_rows(graph, tree, latest);
    return STRATA_OK;
}

strata_status fronts_create(Arena *scratch, const PivotOrder *pivots, AssemblyTree *tree)
{
    const int32_t n = pivots->graph.rows;
    /* There are at most half as many sums as fronts with pivots. */
    const size_t most_fronts = (size_t)n + (size_t)n / 2;
    *tree = (AssemblyTree){.fronts = HOST_ARRAY_IN(scratch, Front, most_fronts),
                           .parents = HOST_ARRAY_IN(scratch, int32_t, most_fronts),
                           .order = HOST_ARRAY_IN(scratch, int32_t, n),
                           .places = HOST_ARRAY_IN(scratch, int32_t, n),
                           .owners = HOST_ARRAY_IN(scratch, int32_t, n)};
    int32_t *tops = HOST_ARRAY_IN(scratch, int32_t, n);
    int32_t *ends = HOST_ARRAY_IN(scratch, int32_t, (size_t)n + 1);
    TRY(arena_status(scratch));
    TRY(supernodes_find(scratch, &pivots->tree, tops));
    order_by_supernode(&pivots->tree, tops, ends, tree);
    cut_supernodes(pivots, tops, ends, tree);
    TRY(limit_children(scratch, tree));
    return list_rows(scratch, pivots->graph, tree);
}
