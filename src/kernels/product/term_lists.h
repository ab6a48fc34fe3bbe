/* A record of a product for rows of any length: the masks of masks.h, but only those with any bits.
 *
 * C's entries are cut into words of 32, whatever their rows. Each word lists the entries of A that
 * reach it. So the values take one launch, which has no long rows to wait for. */
#ifndef STRATA_KERNELS_PRODUCT_TERM_LISTS_H
#define STRATA_KERNELS_PRODUCT_TERM_LISTS_H

#include "common/contract/algebra_ops.h"
#include "kernels/common/launcher.h"

typedef struct {
    uint32_t mask;
    int32_t of_a;
    int32_t of_b; /* For the mask's first bit. */
} ListedTerm;

typedef struct {
    int32_t words;
    int32_t *starts; /* Of each word's list, and then the end. */
    ListedTerm *terms;
    int32_t long_count;
    int32_t *long_words; /* Those whose lists are too long for a warp, in any order. */
} TermLists;

enum { LONGEST_WARP_LIST = 4 * WARP };

/* Adds to a count the searches of a row of B that listing would take. They bound the terms. */
LAUNCHER launch_count_searches(cudaStream_t stream, Csr a, Csr c, unsigned long long *searches);

/* With NULL terms, leaves each list's length in `starts`, ready for a scan. */
LAUNCHER launch_list_terms(cudaStream_t stream, const TermLists *lists, Csr a, Csr b, Csr c);

/* Fills `long_words`, and adds their number to a count. */
LAUNCHER launch_find_long_lists(cudaStream_t stream, const TermLists *lists, int32_t *count);

LAUNCHER launch_gather_by_lists(cudaStream_t stream, const TermLists *lists,
                                const Operands *operands, Sparse c);

#endif
