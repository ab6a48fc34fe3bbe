/* Patterns whose levels and row lengths are known exactly, for the edges of a kernel's ranges. */
#ifndef STRATA_TESTS_COMBS_H
#define STRATA_TESTS_COMBS_H

#include "support/host_csr.h"

/* Row i has the columns i + k stride, for k from -`below` to `above`, so a level has `stride` rows.
 */
typedef struct {
    int32_t rows;
    int32_t stride;
    int32_t below;
    int32_t above;
} Comb;

/* Its diagonal dominates. */
HostCsr comb_csr(Comb comb);

/* With small entries that link one row, both ways, to all within `reach` of it. */
HostCsr with_hub(HostCsr csr, int32_t hub, int32_t reach);

#endif
