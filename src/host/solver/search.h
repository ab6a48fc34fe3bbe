/* A solve from start to end: it makes the attempts of a plan in turn until one settles it. */
#ifndef STRATA_SOLVER_SEARCH_H
#define STRATA_SOLVER_SEARCH_H

#include "solver/account.h"
#include "solver/cache.h"

/* The owner sets the first group of fields, and the first group of `krylov`. */
typedef struct {
    Settings settings;
    strata_matrix *matrix;         /* NULL if the caller applies A. */
    strata_precond *given_precond; /* The caller's, or NULL. */
    Operator given_inverse;        /* With no handle: the caller's callback, or the identity. */
    Krylov krylov;

    bool chooses_precond; /* Otherwise one that cannot be set up is an error. */
    int64_t version;      /* The matrix's, when the plan was made. */
    Plan plan;
    PrecondCache cache;
    strata_precond *precond; /* The present attempt's, or NULL. */
    Account account;
    SettingsText report_text;
} Search;

/* Makes a plan from the present values, and sets up its first attempt. Whatever it returns,
 * search_release cleans up. */
strata_status search_create(Search *search);
void search_release(Search *search);

/* Solves with b and x in device memory. */
strata_status search_solve(Search *search, const void *b, void *x, strata_solve_report *report);

#endif
