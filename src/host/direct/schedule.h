/* When each front is factored, and where its numbers go. */
#ifndef STRATA_DIRECT_SCHEDULE_H
#define STRATA_DIRECT_SCHEDULE_H

#include "direct/fronts.h"

/* On the host. */
typedef struct {
    FrontTasks lists;
    Child *children;
    int32_t *maps;
    int64_t map_count;
    int64_t panel_entries;
    int64_t update_entries;

    int64_t factor_entries; /* Without the spare corners of the panels. */
    double flops;
} FrontSchedule;

static inline int64_t list_count(const FrontSchedule *schedule)
{
    return LEVEL_LISTS * schedule->lists.level_count + 1;
}

static inline int64_t task_count(const FrontSchedule *schedule)
{
    return schedule->lists.starts[list_count(schedule)];
}

/* It completes the tree's fronts. */
strata_status schedule_create(Arena *scratch, FactorForm form, AssemblyTree *tree,
                              FrontSchedule *schedule);

/* Where each entry of A goes in the panels: the `targets` of Factors. */
void find_targets(const PivotOrder *pivots, const AssemblyTree *tree, int64_t *targets);

#endif
