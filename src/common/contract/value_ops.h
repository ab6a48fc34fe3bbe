/* A back end's operations on a matrix's values. backend.h has the common rules. */
#ifndef STRATA_COMMON_CONTRACT_VALUE_OPS_H
#define STRATA_COMMON_CONTRACT_VALUE_OPS_H

#include "common/contract/backend.h"

/* A back end's way to share out one pattern's product with a vector. */
typedef struct SpmvPlan SpmvPlan;

/* y = alpha A x + beta y. With beta = 0, y is not read. */
typedef struct {
    strata_type type;
    Csr csr;
    const void *values;
    Number alpha;
    const void *x;
    Number beta;
    void *y;
    bool conjugates; /* A's values. */
} Spmv;

/* The same for `columns` vectors at once. */
typedef struct {
    strata_type type;
    Csr csr;
    const void *values;
    int32_t columns;
    Number alpha;
    Dense x;
    Number beta;
    Dense y;
    bool conjugates;
} Spmm;

struct ValueStatistics; /* common/statistics.h */

typedef struct ValueOps {
    /* Writes `count` values through a map that has sources. Only enqueues. */
    strata_status (*gather)(strata_context *context, strata_type type, ValueMap map, int32_t count,
                            const void *input, void *values);
    /* out = the conjugate of `in`, which may be in place. Only enqueues. */
    strata_status (*conjugate)(strata_context *context, strata_type type, int32_t rows,
                               int32_t columns, Dense in, Dense out);
    /* As strata_matrix_diagonal. Only enqueues. */
    strata_status (*diagonal)(strata_context *context, strata_type type, Csr csr,
                              const void *values, int32_t *positions, void *diagonal);
    strata_status (*measure)(strata_context *context, strata_type type, Csr csr, const void *values,
                             struct ValueStatistics *statistics);
    /* find_row_maximum for every row. Only enqueues. */
    strata_status (*row_maxima)(strata_context *context, Sparse a, double *maxima);
    strata_status (*plan_spmv)(Arena *arena, Csr csr, const SpmvPlan **plan);
    /* Only enqueues. */
    strata_status (*spmv)(strata_context *context, const SpmvPlan *plan, const Spmv *product);
    /* Only enqueues. */
    strata_status (*spmm)(strata_context *context, const SpmvPlan *plan, const Spmm *product);
} ValueOps;

#endif
