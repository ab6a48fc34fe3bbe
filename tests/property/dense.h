/* Dense elimination on the host, in double precision, as a reference for small matrices. */
#ifndef STRATA_TESTS_PROPERTY_DENSE_H
#define STRATA_TESTS_PROPERTY_DENSE_H

#include "support/host_csr.h"

/* By Gauss-Jordan elimination with partial pivoting. It has no rows if a pivot is zero. */
HostCsr inverse_of(HostCsr csr);

/* The largest sum of a row's magnitudes. */
double row_sum_norm(HostCsr csr);

/* Those of a Hermitian A + shift I, by the signs of its pivots (Sylvester's law of inertia). */
int32_t negative_eigenvalues(HostCsr csr, double shift);

/* The entries of the Cholesky factor of a symmetric pattern with a full diagonal. */
int64_t cholesky_entries(HostCsr pattern);

#endif
