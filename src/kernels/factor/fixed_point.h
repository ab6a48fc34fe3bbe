/* ILU(0) as a fixed point (Chow and Patel 2015), for deep patterns. A pass updates every entry at
 * once from the values of the pass before:
 *
 *     s(i,j) = a(i,j) - the sum over k < min(i, j) of l(i,k) u(k,j);
 *     l(i,j) = s(i,j) / s(j,j), or u(i,j) = s(i,j).
 *
 * Each entry needs only earlier ones, so there is one fixed point, and a pass that changes no bit
 * has reached it. Where elimination forgets its past, as it does with any diagonal dominance, that
 * takes tens or hundreds of passes, however many levels there are. Otherwise the tasks run.
 *
 * A term is one product l(i,k) u(k,j). A candidate is an entry of the shorter of row k of U and the
 * rest of row i, which makes a term if the longer has its column too. */
#ifndef STRATA_KERNELS_FACTOR_FIXED_POINT_H
#define STRATA_KERNELS_FACTOR_FIXED_POINT_H

#include "common/contract/triangular_ops.h"
#include "kernels/common/launcher.h"

enum { THREAD_TERMS = 32 }; /* An entry with more has a block to sum them. */

typedef struct __attribute__((aligned(8))) {
    int32_t lower;
    int32_t upper;
} FactorTerm;

/* It starts as zeros. */
typedef struct {
    int32_t tickets;
    uint32_t finished_shares;
    int32_t changing_passes;
} FixedPointProgress;

typedef struct {
    int32_t passes;        /* At most. */
    int32_t shares;        /* Of the entries, each a block's work in a stage of a pass. */
    int32_t *term_offsets; /* By entry. */
    FactorTerm *terms;
    int32_t long_count;
    int32_t *long_entries; /* Those past THREAD_TERMS, in no order. */
    int32_t sum_count;
    void *sums; /* Of each entry's terms: by entry or, if they are fewer, by its first term. */
    FixedPointProgress *progress;
} FixedPoint;

/* The scratch from which terms are listed. */
typedef struct {
    Csr csr;
    const int32_t *splits;
    int32_t *starts; /* Each entry's candidates and, once scanned, its first. */
    int32_t count;
    int32_t *targets; /* By candidate: the entry that it changes, or nnz. */
    FactorTerm *terms;
} Candidates;

/* Fills `starts`, and adds their sum to a total. */
LAUNCHER launch_count_candidates(cudaStream_t stream, Candidates candidates,
                                 unsigned long long *total);
LAUNCHER launch_match_candidates(cudaStream_t stream, Candidates candidates);

/* Fills term_offsets and long_entries from the sorted targets. The counts start as zeros. */
typedef struct {
    int32_t terms;
    int32_t long_entries;
} TermCounts;
LAUNCHER launch_index_terms(cudaStream_t stream, Candidates candidates, const int32_t *sorted,
                            FixedPoint fixed_point, TermCounts *counts);
LAUNCHER launch_gather_terms(cudaStream_t stream, const FactorTerm *from, const int32_t *order,
                             int32_t count, FactorTerm *terms);

/* Leaves the factors and no task to draw, or else pending factors and every task. */
LAUNCHER launch_fixed_point(cudaStream_t stream, const FactorPlan *plan, Elimination elimination);

#endif
