/* What a kind of preconditioner provides, and the part of the handle that all kinds share.
 * docs/internals/extending.md tells how to add one. */
#ifndef STRATA_PRECOND_KIND_H
#define STRATA_PRECOND_KIND_H

#include "matrix/matrix.h"
#include "precond/costs.h"
#include "settings/write.h"

/* The device is current in every call. */
typedef struct {
    size_t state_bytes;
    bool analysis_reads_values; /* It then includes a numeric phase, and can go stale. */
    bool accepts_indefinite;    /* It allows negative pivots, so M does not suit CG or MINRES. */
    bool is_complete;           /* M is A, but for rounding and replaced pivots. */
    bool may_be_indefinite;     /* M may be indefinite even where A is definite. */

    /* The symbolic phase, which makes every allocation. */
    strata_status (*analyze)(strata_precond *precond, const strata_matrix *matrix);

    /* The rest may be NULL. The next two only enqueue. Solvers replay `apply` from a graph, so an
     * update may change what it reads in device memory, but not its launches or their arguments. */
    strata_status (*update)(strata_precond *precond, const strata_matrix *matrix);
    /* out = op(M)^-1 in, which may be in place. Without it, `analyze` sets the operator itself. */
    strata_status (*apply)(strata_precond *precond, strata_op op, Columns columns);

    /* As an Operator's. */
    strata_status (*widen)(strata_precond *precond, strata_op op, int32_t columns);

    /* In place of `update`, where the caller can wait for several tries. */
    strata_status (*update_with_retries)(strata_precond *precond, const strata_matrix *matrix);
    /* Waits for the latest numeric phase, describes it, and fails if that did. */
    strata_status (*check)(strata_precond *precond, strata_pivot_report *report);
    /* Fills in what the settings left to the kind, for reports. */
    void (*describe)(const strata_precond *precond, PrecondSettings *settings);
    /* After a change of the settings that only the numeric phase reads. */
    strata_status (*reconfigure)(strata_precond *precond);
    /* Frees what is not in the arena, even after a failed analysis. */
    void (*release)(strata_precond *precond);
    /* For the automatic choice. Without it, the kind counts as Jacobi does. */
    PrecondCost (*cost)(MatrixProfile matrix, const PrecondSettings *settings);
} PrecondKind;

struct strata_precond {
    strata_context *context;
    int64_t references;
    Arena arena;
    const PrecondKind *kind;
    PrecondSettings settings;
    SettingsText report_text;

    Pattern *pattern; /* These three are the analysed matrix's. */
    strata_type type;
    int32_t base;

    /* During the analysis, the matrix's statistics if a solver has measured them; or NULL. */
    const struct ValueStatistics *statistics;
    bool has_values;
    bool was_updated; /* Since its analysis. */
    Operator inverse; /* M^-1 */
    void *state;      /* The kind's own: `state_bytes` of host memory, at first zeros. */
};

/* The type in which to keep the entries that an apply reads. */
static inline strata_type precond_stored_type(const strata_precond *precond)
{
    return precond->settings.store_f32 ? scalar_traits(precond->type).storage : precond->type;
}

/* Fails unless there has been a numeric phase. */
static inline strata_status precond_require_values(const strata_precond *precond)
{
    REQUIRE_GIVEN(precond);
    REQUIRE(precond->has_values,
            "the preconditioner is only analysed; call strata_precond_update first");
    return STRATA_OK;
}

#endif
