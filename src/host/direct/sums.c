#include "direct/sums.h"

#include "core/error.h"
#include "ordering/host_matrix.h"

#include <stdlib.h>

/* A front with too many children keeps this many of the tallest, so that sums add no levels. */
enum { TALL_CHILDREN = FRONT_CHILDREN / 2 };

/* Updates of so many entries in all keep a GPU busy for longer than a level's launches take. */
static const double batch_entries = 8e6;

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

static int32_t new_sum(AssemblyTree *tree)
{
    tree->tails[tree->count] = tree->count;
    return tree->count++;
}

/* Neighbours in the list are summed, round after round, until few are left. */
static void adopt(Subtree *children, int32_t count, int32_t parent, AssemblyTree *tree)
{
    while (count > FRONT_CHILDREN) {
        int32_t kept = TALL_CHILDREN;
        for (int32_t first = TALL_CHILDREN; first < count; first += FRONT_CHILDREN) {
            const int32_t sum = new_sum(tree);
            for (int32_t k = first; k < count && k < first + FRONT_CHILDREN; k++) {
                tree->parents[children[k].front] = sum;
            }
            children[kept++].front = sum;
        }
        count = kept;
    }
    for (int32_t k = 0; k < count; k++) {
        tree->parents[children[k].front] = parent;
    }
}

/* Siblings' updates are all held at once, and with dense rows they can dwarf the factors. So the
 * children go in batches, each of which is summed into the next and is a level deeper than it. */
static void limit_children(Subtree *children, int32_t count, int32_t parent, AssemblyTree *tree)
{
    qsort(children, (size_t)count, sizeof *children, tallest_first);
    double entries = 0;
    for (int32_t k = count - 1; k >= FRONT_CHILDREN; k--) {
        entries += pow(tree->fronts[children[k].front].rest, 2);
        if (entries > batch_entries && count - k >= FRONT_CHILDREN) {
            const int32_t sum = new_sum(tree);
            adopt(children + k, count - k, sum, tree);
            children[k].front = sum;
            count = k + 1;
            entries = 0;
        }
    }
    adopt(children, count, parent, tree);
}

strata_status sums_add(Arena *scratch, AssemblyTree *tree)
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
            limit_children(children + offsets[f], offsets[f + 1] - offsets[f], f, tree);
        }
    }
    return STRATA_OK;
}
