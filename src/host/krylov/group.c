#include "krylov/group.h"

#include "core/transfer.h"
#include "krylov/batches.h"
#include "krylov/resident.h"
#include "krylov/workspace.h"

/* As an allocation of its own would be aligned. */
enum { ARRAY_ALIGNMENT = 256 };

/* Hands out the parts of one column's memory or, with no memory, only measures them. */
typedef struct {
    char *memory;
    size_t used;
} Layout;

static void *take(Layout *layout, size_t bytes)
{
    void *part = layout->memory != NULL ? layout->memory + layout->used : NULL;
    layout->used += (bytes + ARRAY_ALIGNMENT - 1) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
    return part;
}

static int32_t basis_length(const Krylov *krylov)
{
    return krylov->method->bases > 0 ? krylov->restart : 0;
}

/* Places one column's arrays in `memory`, and returns their size. */
static size_t lay_out(Krylov *column, char *memory)
{
    Layout layout = {memory, 0};
    Space *space = &column->space;
    column->vector_count = vectors_needed(column->method, column->restart);
    column->gmres_room = basis_length(column);
    space->state = take(&layout, sizeof(Logged));
    space->arrivals = take(&layout, sizeof *space->arrivals);
    space->sums = take(&layout, sizeof(double) * (size_t)sums_needed(column));
    space->partials = take(&layout, sizeof(double) * partials_needed(MAX_SUMS_AT_ONCE));
    space->product_partials = take(&layout, sizeof(double) * (size_t)product_sums_needed(column));
    Number *hessenberg = take(&layout, hessenberg_bytes(column->gmres_room));
    column->gmres =
        memory != NULL ? hessenberg_in(hessenberg, column->gmres_room) : (GmresState){0};
    space->correction = take(&layout, vector_bytes(column));
    column->vectors = take(&layout, value_bytes(space->type, column->vector_count * space->stride));
    return layout.used;
}

void group_release(Group *group)
{
    for (int32_t j = 0; j < group->room; j++) {
        workspace_release(&group->columns[j]);
    }
    arena_release(&group->arena, STRATA_OK);
    group->room = 0;
}

/* Products run on columns that have stopped or never began, so all memory starts as zeros. */
static strata_status allocate(Group *group, const Krylov *model, int32_t count)
{
    strata_context *context = model->context;
    const strata_type type = model->space.type;
    Krylov blank = *model;
    blank.arena = (Arena){.context = context};
    blank.batches = NULL;
    const size_t column_bytes = blank.space.column_bytes = lay_out(&blank, NULL);
    const size_t bytes =
        column_bytes * (size_t)count + vector_bytes(model) * (size_t)interleaved_pitch(type, count);
    char *memory = arena_bytes(&group->arena, bytes);
    blank.gathered_states = ARENA_ARRAY(&group->arena, Logged, count);
    TRY(arena_status(&group->arena));
    TRY(device_fill(context, memory, 0, bytes));
    blank.space.interleaved = memory + column_bytes * (size_t)count;
    for (int32_t j = 0; j < count; j++) {
        Krylov *column = &group->columns[group->room++];
        *column = blank;
        lay_out(column, memory + column_bytes * (size_t)j);
        TRY(batches_create(column));
    }
    return STRATA_OK;
}

static strata_status make_room(Group *group, const Krylov *model, int32_t count)
{
    const Operator *m = model->m;
    TRY(m->widen != NULL ? m->widen(m, model->op, count) : STRATA_OK);
    const Krylov *first = group->columns;
    if (count <= group->room && basis_length(model) <= first->gmres_room &&
        vectors_needed(model->method, model->restart) <= first->vector_count) {
        return STRATA_OK;
    }
    group_release(group);
    const strata_status status = allocate(group, model, count);
    if (status != STRATA_OK) {
        group_release(group);
    }
    return status;
}

/* A callback or an inner solve takes one column at a time, and must not see one that has stopped.
 * A resident solve has no passes over memory to share. */
static bool can_share(const Krylov *krylov)
{
    return krylov->a.apply_with_dot != NULL && krylov->m->is_capturable &&
           !has_other_ranks(&krylov->ranks) && !is_resident(krylov);
}

strata_status group_select(Group *group, const Krylov *model, int32_t *count)
{
    for (*count = can_share(model) ? *count : 1; *count > 1; *count = (*count + 1) / 2) {
        const strata_status status = make_room(group, model, *count);
        if (status != STRATA_ERROR_OUT_OF_MEMORY) {
            TRY(status);
            break;
        }
    }
    if (*count == 1) {
        return STRATA_OK;
    }
    for (Krylov *column = group->columns; column < group->columns + group->room; column++) {
        if (group->epoch != model->batches_epoch) {
            batches_forget(column);
            column->identity_scale = 1;
        }
        column->op = model->op;
        column->method = model->method;
        column->restart = model->restart;
        column->m = model->m;
    }
    group->epoch = model->batches_epoch;
    return STRATA_OK;
}
