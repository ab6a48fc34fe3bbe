#include "direct/supernodes.h"

#include "common/direct/views.h"

#include <stdlib.h>

/* The share of zeros that a merged supernode may have: if it is still one front, */
static const double one_front_zeros = 0.5;
/* if that also shortens the tree, whose every level costs launches, */
static const double shortening_zeros = 0.9;
/* if it is made of leaves, each of which would otherwise be a task of its own, */
static const double leaves_zeros = 0.65;
/* and otherwise. */
static const double any_zeros = 0.06;

/* At its last column. */
typedef struct {
    int32_t pivots;
    int32_t height; /* In fronts, of the subtrees below it. */
    double entries; /* Without the zeros. */
} Supernode;

typedef struct {
    int32_t height;
    int32_t top;
} Candidate;

typedef struct {
    const EliminationTree *tree;
    Supernode *supernodes;
    int32_t *tops;
    int32_t *first_children; /* Lists of supernodes, by their tops plus 1. */
    int32_t *siblings;
    Candidate *candidates;
} Merging;

static int32_t total_height(Supernode supernode)
{
    return supernode.height + (supernode.pivots + FRONT_PIVOTS - 1) / FRONT_PIVOTS;
}

static int tallest_first(const void *first, const void *second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    return a->height != b->height ? b->height - a->height : b->top - a->top;
}

/* A column whose parent comes next, with one entry fewer, has that parent's rows. */
static void find_exact_supernodes(const Merging *merging)
{
    const EliminationTree *tree = merging->tree;
    for (int32_t j = tree->nodes - 1; j >= 0; j--) {
        const int32_t parent = tree->parents[j];
        const bool continues = parent == j + 1 && tree->counts[j] == tree->counts[parent] + 1;
        const int32_t top = merging->tops[j] = continues ? merging->tops[parent] : j;
        merging->supernodes[top].pivots++;
        merging->supernodes[top].entries += tree->counts[j];
        if (!continues && parent >= 0) {
            merging->siblings[j] = merging->first_children[merging->tops[parent]];
            merging->first_children[merging->tops[parent]] = j + 1;
        }
    }
}

static double share_of_zeros(Supernode first, Supernode second, int32_t rest)
{
    const double pivots = (double)first.pivots + second.pivots;
    return 1 - (first.entries + second.entries) / (pivots * (pivots + 1) / 2 + pivots * rest);
}

static bool is_worth_merging(Supernode parent, Supernode child, int32_t rest, bool shortens)
{
    const double zeros = share_of_zeros(parent, child, rest);
    if (parent.pivots + child.pivots > FRONT_PIVOTS) {
        return zeros <= any_zeros;
    }
    return zeros <= (shortens ? shortening_zeros : one_front_zeros);
}

/* Siblings that are single fronts with no children, such as the rows around a hub. Their rests
 * together are within their parent's rows. */
static void merge_leaves(const Merging *merging, size_t count, int32_t parent_rows)
{
    int32_t group = -1;
    int32_t group_rest = 0;
    for (const Candidate *next = merging->candidates; next < merging->candidates + count; next++) {
        if (next->height > 1 || merging->tops[next->top] != next->top) {
            continue;
        }
        const Supernode leaf = merging->supernodes[next->top];
        const int32_t leaf_rest = merging->tree->counts[next->top] - 1;
        const int32_t rest =
            leaf_rest < parent_rows - group_rest ? group_rest + leaf_rest : parent_rows;
        Supernode *merged = &merging->supernodes[group >= 0 ? group : next->top];
        const bool joins = group >= 0 && merged->pivots + leaf.pivots <= FRONT_PIVOTS &&
                           share_of_zeros(*merged, leaf, rest) <= leaves_zeros;
        if (joins) {
            merged->pivots += leaf.pivots;
            merged->entries += leaf.entries;
        }
        group = merging->tops[next->top] = joins ? group : next->top;
        group_rest = joins ? rest : leaf_rest;
    }
}

static void absorb_children(const Merging *merging, int32_t top)
{
    size_t count = 0;
    for (int32_t link = merging->first_children[top]; link > 0;
         link = merging->siblings[link - 1]) {
        merging->candidates[count++] =
            (Candidate){total_height(merging->supernodes[link - 1]), link - 1};
    }
    qsort(merging->candidates, count, sizeof *merging->candidates, tallest_first);
    Supernode *parent = &merging->supernodes[top];
    const int32_t parent_rows = parent->pivots + merging->tree->counts[top] - 1;
    for (const Candidate *next = merging->candidates; next < merging->candidates + count; next++) {
        const Supernode child = merging->supernodes[next->top];
        const bool shortens = next->height > parent->height && child.height > 0;
        int32_t height = next->height;
        if (is_worth_merging(*parent, child, merging->tree->counts[top] - 1, shortens)) {
            merging->tops[next->top] = top;
            parent->pivots += child.pivots;
            parent->entries += child.entries;
            height = child.height;
        }
        parent->height = height > parent->height ? height : parent->height;
    }
    merge_leaves(merging, count, parent_rows);
}

strata_status supernodes_find(Arena *scratch, const EliminationTree *tree, int32_t *tops)
{
    const int32_t n = tree->nodes;
    const Merging merging = {tree,
                             HOST_ARRAY_IN(scratch, Supernode, n),
                             tops,
                             HOST_ARRAY_IN(scratch, int32_t, n),
                             HOST_ARRAY_IN(scratch, int32_t, n),
                             HOST_ARRAY_IN(scratch, Candidate, n)};
    TRY(arena_status(scratch));
    find_exact_supernodes(&merging);
    for (int32_t j = 0; j < n; j++) {
        if (tops[j] == j) {
            absorb_children(&merging, j);
        }
    }
    for (int32_t j = n - 1; j >= 0; j--) {
        tops[j] = tops[tops[j]];
    }
    return STRATA_OK;
}
