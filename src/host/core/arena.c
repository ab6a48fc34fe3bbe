#include "core/arena.h"

#include "core/context.h"

#include <stdlib.h>

typedef struct ArenaBlock ArenaBlock;

struct ArenaBlock {
    ArenaBlock *next;
    void *device; /* NULL for a host block, whose bytes follow. */
    size_t bytes;
    max_align_t host[];
};

static ArenaBlock *new_block(Arena *arena, size_t host_bytes)
{
    if (arena->status != STRATA_OK) {
        return NULL;
    }
    ArenaBlock *block = calloc(1, sizeof *block + host_bytes);
    if (block == NULL) {
        arena->status =
            FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes", host_bytes);
    }
    return block;
}

static void push(Arena *arena, ArenaBlock *block)
{
    block->next = arena->blocks;
    arena->blocks = block;
}

static void free_block(strata_context *context, ArenaBlock *block)
{
    if (block->device != NULL) {
        context_release_bytes(context, block->device, block->bytes);
    }
    free(block);
}

void *arena_bytes(Arena *arena, size_t bytes)
{
    ArenaBlock *block = new_block(arena, 0);
    if (block == NULL) {
        return NULL;
    }
    block->bytes = bytes > 0 ? bytes : 1;
    arena->status = context_allocate_bytes(arena->context, block->bytes, &block->device);
    if (arena->status != STRATA_OK) {
        free(block);
        return NULL;
    }
    push(arena, block);
    return block->device;
}

void *arena_values(Arena *arena, strata_type type, int64_t count)
{
    return arena_bytes(arena, value_bytes(type, count));
}

void *arena_host(Arena *arena, size_t bytes)
{
    ArenaBlock *block = new_block(arena, bytes);
    if (block == NULL) {
        return NULL;
    }
    push(arena, block);
    return block->host;
}

strata_status arena_status(Arena *arena)
{
    const strata_status status = arena->status;
    arena->status = STRATA_OK;
    return status;
}

bool arena_free(Arena *arena, const void *pointer)
{
    for (ArenaBlock **link = &arena->blocks; pointer != NULL && *link != NULL;
         link = &(*link)->next) {
        ArenaBlock *block = *link;
        if (block->device == pointer) {
            *link = block->next;
            free_block(arena->context, block);
            return true;
        }
    }
    return false;
}

strata_status arena_release(Arena *arena, strata_status status)
{
    while (arena->blocks != NULL) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free_block(arena->context, block);
    }
    arena->status = STRATA_OK;
    return status;
}

strata_status arena_keep(Arena *to, Arena *from, strata_status status)
{
    while (status == STRATA_OK && from->blocks != NULL) {
        ArenaBlock *block = from->blocks;
        from->blocks = block->next;
        push(to, block);
    }
    return arena_release(from, status);
}
