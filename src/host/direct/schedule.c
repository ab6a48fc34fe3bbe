#include "direct/schedule.h"

#include "direct/updates.h"

/* About the most update tasks in a level: enough to fill a GPU several times. Past that, each takes
 * several tiles. */
enum { AMPLE_TASKS = 4096 };

typedef struct {
    FactorForm form;
    AssemblyTree *tree;
    FrontSchedule *schedule;
    int32_t *child_fronts; /* In the order of the schedule's children. */
    TreeLevels levels;
} Layout;

/* Both lists ascend, and the child's rows are among the parent's. */
static void map_child(const AssemblyTree *tree, const Front *parent, const Front *child,
                      int32_t *map)
{
    const int32_t *own = tree->rows + child->rows;
    for (int32_t i = 0, next = 0; i < front_height(parent); i++) {
        const int32_t row =
            i < parent->pivots ? parent->first + i : tree->rows[parent->rows + i - parent->pivots];
        map[i] = next < child->rest && own[next] == row ? next++ : -1;
    }
}

static void list_children(const Layout *layout)
{
    const AssemblyTree *tree = layout->tree;
    for (int32_t f = 0; f < tree->count; f++) {
        if (tree->parents[f] >= 0) {
            tree->fronts[tree->parents[f]].child_count++;
        }
    }
    int64_t start = 0;
    for (Front *front = tree->fronts; front < tree->fronts + tree->count; front++) {
        front->children = start;
        start += front->child_count;
        front->maps = layout->schedule->map_count;
        layout->schedule->map_count += (int64_t)front->child_count * front_height(front);
        front->child_count = 0;
    }
    for (int32_t f = 0; f < tree->count; f++) {
        if (tree->parents[f] >= 0) {
            Front *parent = &tree->fronts[tree->parents[f]];
            layout->child_fronts[parent->children + parent->child_count++] = f;
        }
    }
}

static void search_by_depth(Layout *layout)
{
    const AssemblyTree *tree = layout->tree;
    int32_t end = 0;
    for (int32_t f = 0; f < tree->count; f++) {
        if (tree->parents[f] < 0) {
            layout->levels.fronts[end++] = f;
        }
    }
    for (int32_t next = 0; next < end;) {
        const int32_t depth_end = layout->levels.starts[++layout->levels.count] = end;
        for (; next < depth_end; next++) {
            const Front *front = &tree->fronts[layout->levels.fronts[next]];
            for (int32_t k = 0; k < front->child_count; k++) {
                layout->levels.fronts[end++] = layout->child_fronts[front->children + k];
            }
        }
    }
}

static void place_panels(const Layout *layout)
{
    FrontSchedule *schedule = layout->schedule;
    const int64_t panels = panel_count(layout->form);
    for (int32_t k = layout->tree->count - 1; k >= 0; k--) {
        Front *front = &layout->tree->fronts[layout->levels.fronts[k]];
        const int64_t pivots = front->pivots;
        const double height = front_height(front);
        front->panels = schedule->panel_entries;
        schedule->panel_entries = block_start(layout->form, front) + pivots * pivots;
        schedule->factor_entries +=
            update_entries(layout->form, pivots) + panels * pivots * front->rest;
        schedule->flops += (double)panels * (pow(height, 3) - pow(front->rest, 3)) / 3;
    }
}

static void describe_children(const Layout *layout)
{
    const AssemblyTree *tree = layout->tree;
    for (const Front *front = tree->fronts; front < tree->fronts + tree->count; front++) {
        for (int64_t k = 0; k < front->child_count; k++) {
            const Front *child = &tree->fronts[layout->child_fronts[front->children + k]];
            layout->schedule->children[front->children + k] =
                (Child){child->rows, child->updates, child->stride};
            map_child(tree, front, child,
                      layout->schedule->maps + front->maps + k * front_height(front));
        }
    }
}

/* With no room for them yet, tasks are only counted. */
static void add_task(FrontSchedule *schedule, int64_t *count, FrontTask task)
{
    if (schedule->lists.tasks != NULL) {
        schedule->lists.tasks[*count] = task;
    }
    ++*count;
}

/* A front with no rows still gets one task. */
static void add_row_tasks(FrontSchedule *schedule, int32_t f, int32_t rows, int32_t task_rows,
                          int64_t *count)
{
    const int32_t tasks = rows > 0 ? (rows - 1) / task_rows + 1 : 1;
    for (int32_t k = 0; k < tasks; k++) {
        add_task(schedule, count, (FrontTask){f, k * task_rows, 0, 1});
    }
}

static void add_update_tasks(const Layout *layout, int32_t f, int32_t strip, int64_t *count)
{
    const Front *front = &layout->tree->fronts[f];
    for (int32_t column = 0; column < front->rest; column += UPDATE_TILE) {
        const int32_t end = column < front->width ? front->rest : front->width;
        for (int32_t row = first_row_in(layout->form, column); row < end;
             row += strip * UPDATE_TILE) {
            const int32_t left = (end - row + UPDATE_TILE - 1) / UPDATE_TILE;
            add_task(layout->schedule, count,
                     (FrontTask){f, row, column, left < strip ? left : strip});
        }
    }
}

static void list_tasks(const Layout *layout)
{
    FrontSchedule *schedule = layout->schedule;
    const Front *fronts = layout->tree->fronts;
    int64_t count = 0;
    int64_t *start = schedule->lists.starts;
    for (int32_t level = 0; level < layout->levels.count; level++) {
        const int32_t *first = layout->levels.fronts + level_span(layout->levels, level).begin;
        const int32_t *end = layout->levels.fronts + level_span(layout->levels, level).end;
        int64_t entries = 0;
        for (const int32_t *f = first; f < end; f++) {
            const Front *front = &fronts[*f];
            add_row_tasks(schedule, *f, front->pivots > 0 ? front_height(front) : 0, PANEL_ROWS,
                          &count);
            entries += update_entries(layout->form, front->width);
        }
        *++start = count;
        const int32_t strip = (int32_t)(entries / UPDATE_TILE / UPDATE_TILE / AMPLE_TASKS) + 1;
        for (const int32_t *f = first; f < end; f++) {
            add_update_tasks(layout, *f, is_postponed(&fronts[*f]) ? 1 : strip, &count);
        }
        *++start = count;
    }
    for (int32_t k = layout->tree->count - 1; k >= 0; k--) {
        const int32_t f = layout->levels.fronts[k];
        add_row_tasks(schedule, f, fronts[f].rest, SOLVE_ROWS, &count);
    }
    *++start = count;
}

strata_status schedule_create(Arena *scratch, FactorForm form, AssemblyTree *tree,
                              FrontSchedule *schedule)
{
    *schedule = (FrontSchedule){.children = HOST_ARRAY_IN(scratch, Child, tree->count)};
    Layout layout = {form, tree, schedule, HOST_ARRAY_IN(scratch, int32_t, tree->count),
                     .levels = {0, HOST_ARRAY_IN(scratch, int32_t, tree->count),
                                HOST_ARRAY_IN(scratch, int32_t, (size_t)tree->count + 1)}};
    TRY(arena_status(scratch));
    list_children(&layout);
    search_by_depth(&layout);
    place_panels(&layout);
    schedule->lists.level_count = layout.levels.count;
    schedule->update_entries = updates_place(form, tree, layout.levels);
    schedule->maps = HOST_ARRAY_IN(scratch, int32_t, schedule->map_count);
    schedule->lists.starts = HOST_ARRAY_IN(scratch, int64_t, list_count(schedule) + 1);
    TRY(arena_status(scratch));
    describe_children(&layout);
    list_tasks(&layout);
    schedule->lists.tasks = HOST_ARRAY_IN(scratch, FrontTask, task_count(schedule));
    TRY(arena_status(scratch));
    list_tasks(&layout);
    return STRATA_OK;
}

static int64_t place_of(FactorForm form, const AssemblyTree *tree, int32_t i, int32_t j)
{
    const int32_t early = i < j ? i : j;
    const int32_t late = i < j ? j : i;
    const bool is_upper = form == FACTOR_LU && i < j;
    const Front *front = &tree->fronts[tree->owners[early]];
    const int64_t column = early - front->first;
    if (late < front->first + front->pivots) {
        const int64_t row = late - front->first;
        return block_start(form, front) +
               (is_upper ? row * front->pivots + column : column * front->pivots + row);
    }
    const int32_t row = front->pivots + lower_bound(tree->rows + front->rows, 0, front->rest, late);
    return panel_start(form, front, is_upper) + column * front_height(front) + row;
}

static int64_t target_of(FactorForm form, const AssemblyTree *tree, int32_t i, int32_t j)
{
    return make_target(place_of(form, tree, i, j), form != FACTOR_LU && i < j);
}

void find_targets(const PivotOrder *pivots, const AssemblyTree *tree, int64_t *targets)
{
    const Csr csr = pivots->pattern;
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t i = tree->places[pivots->row_nodes[row]];
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const bool is_read = pivots->form == FACTOR_LU || csr.columns[e] <= row;
            targets[e] =
                is_read ? target_of(pivots->form, tree, i, tree->places[csr.columns[e]]) : -1;
        }
        if (pivots->is_augmented) {
            targets[(int64_t)csr.nnz + row] = target_of(pivots->form, tree, i, i);
        }
    }
}
