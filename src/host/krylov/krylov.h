/* What the Krylov methods work with: two operators, the sum over ranks, and work vectors.
 *
 * A method runs in cycles, as GMRES does between restarts. Each cycle starts from the true residual
 * and ends when the method stops (solve.c). Its iterations are enqueued in batches (batches.c). */
#ifndef STRATA_KRYLOV_KRYLOV_H
#define STRATA_KRYLOV_KRYLOV_H

#include "common/contract/resident_ops.h"
#include "core/operator.h"
#include "core/ranks.h"

typedef struct Krylov Krylov;

/* A method's view of one cycle. It solves A e = r from e = 0, where r is work vector 0 and has norm
 * 1, and leaves e in the space's `correction`. */
typedef struct {
    Krylov *krylov;
    Space space;
    int32_t iteration; /* How many have ended, modulo the method's period. */
} Cycle;

/* A space's `state` is the start of one of these, so that one copy brings both to the host. */
typedef struct {
    Recurrence state;
    double residuals[RECENT_RESIDUALS];
} Logged;

/* What one iteration takes, for the cost model. */
typedef struct {
    double products; /* With A, and as many with M^-1. */
    double vector_passes;
    double launches;
} IterationWork;

typedef struct {
    int32_t work_vectors;
    int32_t bases;       /* Further sets of `restart` vectors. A cycle ends when they are full. */
    int32_t period;      /* Without a basis: the iterations after which its launches repeat. */
    bool needs_symmetry; /* It needs a Hermitian A, and then converges if there is a solution. */
    bool is_bilinear;    /* As in Space. It is for a complex symmetric A and M. */
    bool squares_scale;  /* It takes the dot product of A M^-1 v with itself. */
    IterationWork work;

    /* These only enqueue. `begin` and `finish` may be NULL. */
    strata_status (*begin)(const Cycle *cycle);
    strata_status (*iterate)(const Cycle *cycle);
    strata_status (*finish)(const Cycle *cycle);

    /* Its single-launch kernel (resident.h), if it has one, and its vectors in that kernel's
     * order. */
    ResidentMethod resident;
    void (*list_vectors)(const Krylov *krylov, void **vectors);
} KrylovMethod;

/* The owner sets the first group of fields, and workspace.h does the rest. */
struct Krylov {
    strata_context *context;
    Operator a;
    Ranks ranks;
    int32_t longest_restart;
    bool without_graphs;
    strata_column_monitor_fn monitor;
    void *monitor_user;
    bool monitor_may_lag;

    strata_op op; /* With which both operators are applied. */
    const KrylovMethod *method;
    int32_t restart;
    const Operator *m;     /* M^-1 */
    double identity_scale; /* The power of two that stands in for an M^-1 that is the identity. */

    Arena arena;
    Space space;
    void *vectors;
    int64_t vector_count;
    GmresState gmres;
    int32_t gmres_room; /* The longest restart that it has served. */
    struct Batches *batches;
    int64_t batches_epoch;   /* It rises whenever their graphs go out of date. */
    int32_t further_columns; /* The further columns of a group that its batches run on. */
    Logged *gathered_states; /* In a group, room for the states of all its columns. */
};

static inline size_t vector_bytes(const Krylov *krylov)
{
    return value_bytes(krylov->space.type, krylov->space.length);
}

static inline void *work_vector(const Krylov *krylov, int64_t index)
{
    return (char *)krylov->vectors + value_bytes(krylov->space.type, index * krylov->space.stride);
}

/* For work between cycles, which goes on though the method has stopped. */
static inline Cycle outside_cycle(Krylov *krylov)
{
    return (Cycle){krylov, krylov->space, 0};
}

#endif
