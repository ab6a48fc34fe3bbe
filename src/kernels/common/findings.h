/* How a kernel reports what a check found. */
#ifndef STRATA_KERNELS_COMMON_FINDINGS_H
#define STRATA_KERNELS_COMMON_FINDINGS_H

/* The places where a check failed. It starts with every bit set, when `first` reads as -1. */
typedef struct {
    unsigned long long first;
    unsigned long long count_less_one;
} Findings;

#endif
