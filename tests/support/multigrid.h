/* Checks that the tests of multigrid and of the Chebyshev polynomial share. */
#ifndef STRATA_TESTS_MULTIGRID_H
#define STRATA_TESTS_MULTIGRID_H

#include "support/solving.h"

/* STRATA_PRECOND_CHEBYSHEV and STRATA_PRECOND_AMG, for run = 0, 1 and round again. */
enum { CYCLE_KINDS = 2 };
strata_precond_kind cycle_kind(int run);

strata_multigrid_info summary_of(const strata_precond *precond);

/* The iterations in which CG converges for b = A v, with v = cosines. */
int64_t cg_count(HostCsr csr, strata_precond *precond);

/* On random vectors, M^-1 is Hermitian and positive. */
void check_definite(strata_precond *precond, int32_t n);

/* The same pattern, with a(i,j) times factors[i] conj(factors[j]). */
HostCsr scaled_both_ways(HostCsr csr, const Value *factors);

#endif
