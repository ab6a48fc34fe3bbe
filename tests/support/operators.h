/* One of each object that can be applied, all made from one matrix. */
#ifndef STRATA_TESTS_OPERATORS_H
#define STRATA_TESTS_OPERATORS_H

#include "support/objects.h"

typedef struct {
    int32_t n;
    strata_matrix *matrix;
    strata_sweep *sweep;
    strata_precond *preconds[3]; /* Jacobi, ILU(0) and IC(0). */
} Operators;

enum { OPERATORS = 5 };

/* Declared ones are ready for transposes and blocks. */
Operators make_operators(HostCsr csr, bool declared);

/* Each of them takes b to its own n elements of x. */
void apply_operators(const Operators *operators, strata_op op, const void *b, void *x);

/* x against what the CPU back end makes of this matrix and b. */
void check_operators(HostCsr csr, strata_op op, const Value *b, const void *x);

#endif
