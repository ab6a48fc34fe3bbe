#include "direct/tree.h"

static void set_order(EliminationTree *tree, int32_t place, int32_t node)
{
    tree->order[place] = node;
    tree->places[node] = place;
}

/* Liu's algorithm (1990), with compressed paths in `ancestors`. */
static void find_parents(Csr graph, const EliminationTree *tree, int32_t *parents,
                         int32_t *ancestors)
{
    for (int32_t j = 0; j < tree->nodes; j++) {
        parents[j] = ancestors[j] = -1;
        const int32_t node = tree->order[j];
        for (int32_t e = graph.offsets[node]; e < graph.offsets[node + 1]; e++) {
            for (int32_t i = tree->places[graph.columns[e]]; i >= 0 && i < j;) {
                const int32_t next = ancestors[i];
                ancestors[i] = j;
                parents[i] = next < 0 ? j : parents[i];
                i = next;
            }
        }
    }
}

/* Renumbers the tree in postorder: from the roots down, each subtree takes the last free places
 * below its parent. `firsts` gets each place's first descendant. */
static void renumber(EliminationTree *tree, const int32_t *given, const int32_t *parents,
                     int32_t *sizes, int32_t *firsts)
{
    const int32_t n = tree->nodes;
    for (int32_t j = 0; j < n; j++) {
        sizes[j] = 0;
    }
    for (int32_t j = 0; j < n; j++) {
        sizes[j]++;
        if (parents[j] >= 0) {
            sizes[parents[j]] += sizes[j];
        }
    }
    /* Once a node is placed, its entry of `sizes` holds the end of its children's places. */
    for (int32_t j = n - 1, forest_end = n; j >= 0; j--) {
        int32_t *end = parents[j] >= 0 ? &sizes[parents[j]] : &forest_end;
        const int32_t place = *end - 1;
        *end -= sizes[j];
        firsts[place] = *end;
        sizes[j] = place;
        set_order(tree, place, given[j]);
        tree->parents[place] = parents[j] >= 0 ? tree->places[given[parents[j]]] : -1;
    }
}

static int32_t find_set(int32_t *sets, int32_t node)
{
    while (sets[node] != node) {
        sets[node] = sets[sets[node]];
        node = sets[node];
    }
    return node;
}

/* Gilbert, Ng and Peyton (1994). Row i of L is a subtree. Each of its leaves adds 1 to the columns
 * above it, and where two consecutive leaves meet, 1 is taken back. */
static void count_columns(Csr graph, EliminationTree *tree, const int32_t *firsts, int32_t *sets,
                          int32_t *latest_leaves)
{
    int32_t *counts = tree->counts;
    for (int32_t j = 0; j < tree->nodes; j++) {
        sets[j] = j;
        latest_leaves[j] = -1;
        counts[j] = firsts[j] == j;
    }
    for (int32_t j = 0; j < tree->nodes; j++) {
        const int32_t node = tree->order[j];
        for (int32_t e = graph.offsets[node]; e < graph.offsets[node + 1]; e++) {
            const int32_t i = tree->places[graph.columns[e]];
            if (i > j && latest_leaves[i] < firsts[j]) {
                counts[j]++;
                if (latest_leaves[i] >= 0) {
                    counts[find_set(sets, latest_leaves[i])]--;
                }
                latest_leaves[i] = j;
            }
        }
        if (tree->parents[j] >= 0) {
            sets[j] = tree->parents[j];
            counts[tree->parents[j]] += counts[j] - 1;
        }
    }
}

static void measure(EliminationTree *tree, int32_t *depths)
{
    for (int32_t j = tree->nodes - 1; j >= 0; j--) {
        tree->entries += tree->counts[j];
        tree->flops += (double)tree->counts[j] * tree->counts[j];
        depths[j] = tree->parents[j] >= 0 ? depths[tree->parents[j]] + 1 : 1;
        tree->height = depths[j] > tree->height ? depths[j] : tree->height;
    }
}

strata_status tree_create(Arena *scratch, Csr graph, const int32_t *order, EliminationTree *tree)
{
    const int32_t n = graph.rows;
    *tree = (EliminationTree){.nodes = n,
                              .order = HOST_ARRAY_IN(scratch, int32_t, n),
                              .places = HOST_ARRAY_IN(scratch, int32_t, n),
                              .parents = HOST_ARRAY_IN(scratch, int32_t, n),
                              .counts = HOST_ARRAY_IN(scratch, int32_t, n)};
    int32_t *firsts = HOST_ARRAY_IN(scratch, int32_t, n);
    int32_t *work[] = {HOST_ARRAY_IN(scratch, int32_t, n), HOST_ARRAY_IN(scratch, int32_t, n)};
    TRY(arena_status(scratch));
    for (int32_t j = 0; j < n; j++) {
        set_order(tree, j, order[j]);
    }
    find_parents(graph, tree, work[0], work[1]);
    renumber(tree, order, work[0], work[1], firsts);
    count_columns(graph, tree, firsts, work[0], work[1]);
    measure(tree, work[0]);
    return STRATA_OK;
}
