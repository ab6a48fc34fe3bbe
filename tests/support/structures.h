/* Seeded square matrices that between them reach every path of the triangular kernels: wide and
 * shallow, local, deep and narrow, and each of these with long rows or lopsided triangles.
 *
 * Values are unsymmetric and exact in f32. The diagonal's real part is at least 0.95, and the rest
 * of a row or a column sums to less, also when one triangle is mirrored: so every sweep and
 * factorization is well conditioned. */
#ifndef STRATA_TESTS_STRUCTURES_H
#define STRATA_TESTS_STRUCTURES_H

#include "support/host_csr.h"

typedef struct {
    const char *name;
    int number;
    HostCsr csr; /* Shared between tests, so never written. */
} Structure;

int structure_count(void);
Structure structure(int index);
Structure structure_named(const char *name);

/* A quick one of each kind: shallow, local, deep, and with long rows. */
enum { SMALL_KINDS = 4 };
Structure small_structure(int kind);

/* Those of 100,000 rows or more. */
int large_structure_count(void);
Structure large_structure(int index);

#endif
