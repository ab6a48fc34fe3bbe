/* Picking out and mirroring the entries of a matrix on the host. */
#ifndef STRATA_TESTS_ENTRIES_H
#define STRATA_TESTS_ENTRIES_H

#include "support/algebra.h"

/* The entries for which `kept` is true. */
HostCsr selection(HostCsr csr, const bool *kept);

/* The entries with lowest <= column - row <= highest. */
HostCsr diagonals(HostCsr csr, int32_t lowest, int32_t highest);

/* The Hermitian matrix with this lower triangle. */
HostCsr mirror_lower(HostCsr csr);

/* The one that equals its plain transpose. */
HostCsr mirror_lower_unconjugated(HostCsr csr);

HostCsr identity(int32_t n);

/* The place of an entry, or -1. */
int32_t place_of(HostCsr csr, int32_t row, int32_t column);
Value value_at(HostCsr csr, int32_t row, int32_t column);

#endif
