/* Making and releasing Strata's objects, for the operations. */
#ifndef BENCH_OPS_HANDLES_H
#define BENCH_OPS_HANDLES_H

#include "core/operation.h"

void release_precond(void *precond);
void release_solver(void *solver);

/* The scope owns the result. */
bool make_precond(Scope *scope, const strata_matrix *matrix, strata_precond_kind kind,
                  const strata_precond_options *options, strata_precond **precond);

/* A handle remembers what earlier calls found, such as its diagonal and its transpose. These steps
 * put a new one in `fresh`, so that no timed set-up profits from the one before. Only the last
 * counts its memory. */
bool renew_a(Run *run);
bool renew_lower(Run *run);
bool renew_counted_a(Run *run);

/* As renew_counted_a, and tells the matrix what its user would know. */
bool renew_with_facts(Run *run);

#endif
