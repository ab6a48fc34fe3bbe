/* A binary heap of items, least key first, whose keys may fall. */
#ifndef STRATA_ORDERING_HEAP_H
#define STRATA_ORDERING_HEAP_H

#include <stdint.h>

typedef struct {
    double *keys;    /* By item. */
    int32_t *items;  /* From place 1 on. */
    int32_t *places; /* By item. 0 is outside the heap. */
    int32_t count;
} Heap;

static inline void heap_put(Heap *heap, int64_t place, int32_t item)
{
    heap->items[place] = item;
    heap->places[item] = (int32_t)place;
}

/* Adds an item, or moves one whose key has fallen. */
static inline void heap_raise(Heap *heap, int32_t item)
{
    int32_t place = heap->places[item] > 0 ? heap->places[item] : ++heap->count;
    for (; place > 1 && heap->keys[heap->items[place / 2]] > heap->keys[item]; place /= 2) {
        heap_put(heap, place, heap->items[place / 2]);
    }
    heap_put(heap, place, item);
}

static inline int32_t heap_pop(Heap *heap)
{
    const int32_t least = heap->items[1];
    const int32_t moved = heap->items[heap->count--];
    int64_t place = 1;
    for (int64_t child = 2; child <= heap->count; place = child, child *= 2) {
        child += child < heap->count &&
                 heap->keys[heap->items[child + 1]] < heap->keys[heap->items[child]];
        if (heap->keys[heap->items[child]] >= heap->keys[moved]) {
            break;
        }
        heap_put(heap, place, heap->items[child]);
    }
    heap_put(heap, place, moved);
    heap->places[least] = 0;
    return least;
}

static inline void heap_clear(Heap *heap)
{
    for (; heap->count > 0; heap->count--) {
        heap->places[heap->items[heap->count]] = 0;
    }
}

#endif
