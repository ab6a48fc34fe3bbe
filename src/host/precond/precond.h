/* The inside of a preconditioner, and what each kind must provide. */
#ifndef STRATA_PRECOND_PRECOND_H
#define STRATA_PRECOND_PRECOND_H

#include "triangular/factorization.h"

#include <strata/precond.h>

typedef struct {
    const char *name;  /* As options spell it. */
    const char *title; /* As messages do. */
    bool needs_diagonal;
    strata_status (*analyze)(strata_precond *precond, const strata_matrix *matrix);
    /* These two only enqueue. Solvers replay `apply` from a graph, so an update may change what it
     * reads in device memory, but not its launches or their arguments. */
    strata_status (*update)(strata_precond *precond, const void *values);
    strata_status (*apply)(strata_precond *precond, strata_op op, SweepVectors vectors);
} PrecondMethods;

extern const PrecondMethods identity_methods;
extern const PrecondMethods jacobi_methods;
extern const PrecondMethods ilu_methods;
extern const PrecondMethods ic_methods;
extern const PrecondMethods dilu_methods;
extern const PrecondMethods chebyshev_methods;
extern const PrecondMethods multigrid_methods;

struct strata_precond {
    strata_context *context;
    int64_t references;
    Arena arena;
    strata_precond_kind kind;
    const PrecondMethods *methods;
    strata_precond_options options;

    Pattern *pattern; /* These three are the analysed matrix's. */
    strata_type type;
    int32_t base;

    int64_t inserted;      /* Diagonal entries. */
    double relative_shift; /* For the next numeric phase: the option, or what grow_shift found. */
    double used_shift;     /* By the latest one. */
    bool has_values;
    PivotLog *log;
    void *pivots;                   /* Row i's pivot is at pivot_positions[i], */
    const int32_t *pivot_positions; /* or at i if this is NULL. */

    void *state;                 /* The kind's own, in the arena's host memory. */
    void *inverses;              /* Jacobi. */
    Factorization factorization; /* ILU, IC and DILU. */
};

/* `title` is what messages call the kind. */
strata_status precond_check_options(strata_precond_kind kind, const char *title,
                                    const strata_precond_options *options);

bool precond_takes_shifts(strata_precond_kind kind);

PivotRule precond_pivot_rule(const strata_precond *precond);
strata_status precond_clear_log(strata_precond *precond);

/* The numeric phase that follows an analysis, unless that included one, as multigrid's does. */
strata_status precond_take_first_values(strata_precond *precond, const strata_matrix *matrix);

/* Fails unless there has been a numeric phase. */
strata_status precond_require_values(const strata_precond *precond);

#endif
