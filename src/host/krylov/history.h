/* A first guess from the last few solutions X (Fischer 1998). A may have changed since, so each
 * solve finds A X again. The guess is X y, where
 *
 *     T^T A X y = T^T r.
 *
 * T = X minimises the error's A-norm if A is definite, and T = A X the residual for any A.
 *
 * Solutions that change slowly are all but parallel, so X holds the newest and its backward
 * differences, which have the same span. */
#ifndef STRATA_KRYLOV_HISTORY_H
#define STRATA_KRYLOV_HISTORY_H

#include "krylov/krylov.h"

/* A zeroed History keeps nothing. */
typedef struct {
    int32_t capacity;
    int32_t count;
    int32_t newest;
    void *solutions; /* X, in a ring. */
    void *images;    /* A X */
} History;

/* For at most MAX_BASIS solutions. The memory is the workspace's. */
strata_status history_create(Krylov *krylov, int32_t capacity, History *history);

strata_status history_add(History *history, Krylov *krylov, const void *x);

/* x += X y, where r is x's residual. */
strata_status history_improve(const History *history, Krylov *krylov, bool is_definite,
                              const void *r, void *x);

#endif
