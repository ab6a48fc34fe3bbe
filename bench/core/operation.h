/* What an operation is made of: two sides to time, and a check of one against the other. */
#ifndef BENCH_CORE_OPERATION_H
#define BENCH_CORE_OPERATION_H

#include "core/problem.h"
#include "core/row.h"

/* A refactorization starts from the factors of this multiple of A, so that one that did nothing
 * fails the check. */
enum { STALE_SCALE = 2 };

typedef struct Operation Operation;
typedef struct Run Run;

/* One side at work on one problem. */
struct Run {
    const Device *device;
    const Operation *operation;
    const Problem *problem;
    const Run *rival; /* For the peer: Strata's finished run. */
    int variant;
    bool once; /* Take no more samples. A step may set it. */

    Scope scope;    /* What the steps make. Its device memory is the peer's scratch. */
    Scope operands; /* Inputs and outputs, which are not scratch. */
    void *state;    /* The side's own, zeroed at first. */
    void *input;    /* cols x width, row-major, the same on both sides. */
    void *output;   /* rows x width. */
    Operand fresh;  /* By a step that renews Strata's handle. */

    double ms;
    int64_t base_bytes;   /* What the context held before the steps, */
    int64_t strata_bytes; /* and the most that they added. */
    int64_t pool_bytes;   /* The most that a peer took from the pool for itself, if it knows. */
    int64_t iterations;   /* -1 unless it is a solve. */
    const char *settings; /* A peer may name its variant. */
};

typedef bool (*Step)(Run *run);

typedef struct {
    size_t state_bytes;
    int variants; /* The peer's settings to try, if there are several. The fastest counts. */
    Step prepare; /* Optional, and not timed. */
    Step renew;   /* Optional, and not timed: comes before each timed run. */
    Step timed; /* Repeated. What it and `renew` put in the scope is released between runs, untimed.
                 */
    Step finish; /* Optional, and not timed: leaves a result for the check. */
    /* Optional, for a peer whose result the check does not read: where this run's figures are kept
     * for other operations, or NULL. */
    PeerRecord *(*record)(const Run *run);
} Side;

/* A peer other than cuSPARSE and cuBLAS, which a build may lack. */
typedef struct {
    const char *name;
    const char *(*absence)(const Device *device); /* Why it cannot run, or NULL. */
} OptionalPeer;

/* A variant of the peer that is timed for the record, and never counts as the peer's figure. */
typedef struct {
    const char *key; /* Of its time, in JSON. */
    int variant;
} ExtraVariant;

struct Operation {
    const char *name;
    const char *const *problems;  /* Gallery names up to a NULL, used if no matrix is named. */
    const Source *sized_problems; /* Likewise with their sizes, up to a NULL name. Or NULL. */
    bool on_applications;         /* The whole application suite is among its problems too. */
    bool is_direct; /* It runs only if it is named, and its problems are `direct_problems`. */
    Needs needs;
    bool without_lower; /* Neither side reads the problem's lower triangle. */
    bool names_size;    /* Its rows say NAME:SIZE for the gallery, as all do for an application. */
    bool shows_iteration_time;
    /* Which code runs depends on the problem, so no rehearsal can load it. */
    bool skips_rehearsal;
    int width;            /* Columns of `input` and `output`; 0 for an operation without them. */
    const void *settings; /* For steps that several operations share. */
    const Side *strata;
    const Side *peer;
    const OptionalPeer *optional_peer; /* NULL for cuSPARSE and cuBLAS. */
    const ExtraVariant *extra;         /* Or NULL. */
    /* Sets the row's error, and its verdict if that is not COUNTED. `peer` is NULL if it failed or
     * did not run. */
    bool (*check)(const Run *strata, const Run *peer, Row *row);
};

#endif
