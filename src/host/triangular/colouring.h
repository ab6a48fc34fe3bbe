/* A multicolour ordering: rows of one colour share no entry, so they can be solved together. */
#ifndef STRATA_TRIANGULAR_COLOURING_H
#define STRATA_TRIANGULAR_COLOURING_H

#include "core/factor_ops.h"
#include "matrix/pattern.h"

/* All zeros stand for the caller's own ordering. */
typedef struct {
    int32_t colours;
    int32_t *starts; /* On the host: the first new row of each colour, and then their number. */
    int32_t *order;  /* By new row: the caller's. */
    int32_t *places; /* The inverse. */
} Colouring;

/* Colours the graph of a square pattern plus its transpose. */
strata_status colouring_find(Arena *arena, Pattern *pattern, bool known_symmetric,
                             Colouring *colouring);

#endif
