/* The matrices that mix only the equations or the unknowns of each node, for CPR. */
#ifndef STRATA_PRECOND_DECOUPLING_H
#define STRATA_PRECOND_DECOUPLING_H

#include "common/coupling/nodes.h"
#include "precond/kind.h"

typedef struct {
    int32_t size;     /* A node's unknowns, */
    int32_t pressure; /* and which of them that is. */
    bool weighs_by_diagonal;
    strata_matrix *inverse;  /* D^-1, for A's diagonal blocks D. */
    strata_matrix *weights;  /* R, which makes one equation of each node's. */
    strata_matrix *injector; /* P, which puts each node's pressure among its unknowns. */
    PivotLog *log;
} Decoupling;

/* Starts from a zeroed struct, and includes a first load. A matrix that has no nodes of several
 * unknowns is STRATA_ERROR_UNSUPPORTED. Whatever it returns, decoupling_release cleans up. */
strata_status decoupling_create(Decoupling *decoupling, strata_precond *precond,
                                const strata_matrix *a);

/* Only enqueues. */
strata_status decoupling_load(const Decoupling *decoupling, const strata_matrix *a);

/* Waits, and fails at the first node whose diagonal block was singular. */
strata_status decoupling_check(const Decoupling *decoupling, strata_pivot_report *report);

void decoupling_release(const Decoupling *decoupling);

#endif
