/* The matrices that take a pressure system out of a blocked one, for CPR. */
#ifndef STRATA_PRECOND_DECOUPLING_H
#define STRATA_PRECOND_DECOUPLING_H

#include "precond/kind.h"

typedef struct {
    int32_t size;             /* A node's unknowns, */
    int32_t pressure;         /* and which of them that is. */
    strata_matrix *weights;   /* R, which makes one equation of each node's. */
    strata_matrix *injector;  /* P, which puts each node's pressure among its unknowns. */
    strata_precond *diagonal; /* Block Jacobi, if the weights come from A's diagonal blocks. */
    void *pressure_marks;     /* With it, a vector that is 1 at the pressures and 0 elsewhere. */
} Decoupling;

/* Starts from a zeroed struct, and includes a first load. A matrix that has no nodes of several
 * unknowns is STRATA_ERROR_UNSUPPORTED. Whatever it returns, decoupling_release cleans up. */
strata_status decoupling_create(Decoupling *decoupling, strata_precond *precond,
                                const strata_matrix *a);

/* Only enqueues. */
strata_status decoupling_load(const Decoupling *decoupling, const strata_matrix *a);

/* Waits, and fails if the weights needed a diagonal block that was singular. */
strata_status decoupling_check(const Decoupling *decoupling, strata_pivot_report *report);

void decoupling_release(const Decoupling *decoupling);

#endif
