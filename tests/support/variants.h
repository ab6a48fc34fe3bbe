/* Incomplete factorizations with their options combined, and what each should compute. */
#ifndef STRATA_TESTS_VARIANTS_H
#define STRATA_TESTS_VARIANTS_H

#include "support/objects.h"

typedef struct {
    strata_precond_kind kind;
    strata_precond_options options;
} Variant;

/* Between them they pair each option with each other. */
enum { VARIANTS = 11 };
Variant variant(int index);

/* op(M)^-1 b on the host, from the CPU back end's factors. x[k][op] is for b[k]. */
void variant_results(Variant variant, HostCsr csr, const Value *const *b, int count,
                     const Value *x[][OPS]);

double variant_tolerance(Variant variant);

#endif
