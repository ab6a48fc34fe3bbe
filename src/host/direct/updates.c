#include "direct/updates.h"

/* It is odd, so that a chain's next full update goes to the other end of the array. */
enum { PERIOD = MOST_OWED + 1 };

/* A smaller update is bound by latency, and gains nothing from being postponed. */
enum { LEAST_POSTPONED_REST = 384 };

/* Its one child and its parent are of its own supernode. */
static bool can_postpone(const AssemblyTree *tree, int32_t f)
{
    const Front *front = &tree->fronts[f];
    return front->rest >= LEAST_POSTPONED_REST && front->child_count == 1 && f > 0 &&
           tree->tails[f - 1] > f && tree->parents[f] == f + 1;
}

static void postpone(AssemblyTree *tree, TreeLevels levels)
{
    for (int32_t level = 0; level < levels.count; level++) {
        const Span span = level_span(levels, level);
        for (int32_t k = span.begin; k < span.end; k++) {
            const int32_t f = levels.fronts[k];
            Front *front = &tree->fronts[f];
            front->width = front->rest;
            if (level % PERIOD == front->owed + 1 && can_postpone(tree, f)) {
                front->width = front[1].pivots;
                front[1].owed = front->owed + 1;
            }
        }
    }
}

static bool has_update_that_stays(const AssemblyTree *tree, int32_t f)
{
    return !is_postponed(&tree->fronts[f]) && tree->parents[f] >= 0 &&
           is_postponed(&tree->fronts[tree->parents[f]]);
}

typedef struct {
    FactorForm form;
    AssemblyTree *tree;
    TreeLevels levels;
    int64_t room; /* Odd levels count back from it. */
} UpdateArray;

/* Places those of a level's updates that stay for a whole period, or else the others. */
static int64_t place_level(UpdateArray array, int32_t level, bool staying, int64_t used)
{
    const Span span = level_span(array.levels, level);
    for (int32_t k = span.begin; k < span.end; k++) {
        const int32_t f = array.levels.fronts[k];
        Front *front = &array.tree->fronts[f];
        if (has_update_that_stays(array.tree, f) != staying) {
            continue;
        }
        if (is_postponed(front)) {
            const Front *child = front - 1;
            front->stride = array.form == FACTOR_LU ? child->stride : front->rest;
            front->updates = child->updates + front->pivots +
                             column_start(array.form, child->stride, front->pivots);
        } else {
            const int64_t entries = update_entries(array.form, front->rest);
            front->stride = front->rest;
            front->updates = level % 2 == 0 ? used : array.room - used - entries;
            used += entries;
        }
    }
    return used;
}

static int64_t place_all(UpdateArray array)
{
    int64_t most = 0;
    int64_t staying = 0;
    int64_t below = 0;
    for (int32_t level = 0; level < array.levels.count; level++) {
        const int32_t phase = level % PERIOD;
        staying = phase == 0 ? place_level(array, level, true, 0) : staying;
        const int64_t used = place_level(array, level, false, phase % 2 == 0 ? staying : 0);
        most = below + used > most ? below + used : most;
        below = used;
    }
    return most;
}

int64_t updates_place(FactorForm form, AssemblyTree *tree, TreeLevels levels)
{
    postpone(tree, levels);
    const int64_t room = place_all((UpdateArray){form, tree, levels, 0});
    return place_all((UpdateArray){form, tree, levels, room});
}
