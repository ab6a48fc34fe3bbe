/* Making and releasing Strata's objects, for the operations. */
#ifndef BENCH_OPS_HANDLES_H
#define BENCH_OPS_HANDLES_H

#include "core/problem.h"

void release_precond(void *precond);
void release_solver(void *solver);

/* The scope owns the result. */
bool make_precond(Scope *scope, const strata_matrix *matrix, strata_precond_kind kind,
                  const strata_precond_options *options, strata_precond **precond);

/* Tells the matrix what its user would know. */
bool state_facts(const ProblemFacts *facts, const Operand *a);

#endif
