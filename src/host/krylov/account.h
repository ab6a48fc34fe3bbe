/* A solve in words: what ran, why it was left, and what to try next. */
#ifndef STRATA_KRYLOV_ACCOUNT_H
#define STRATA_KRYLOV_ACCOUNT_H

#include "krylov/cycles.h"
#include "krylov/prices.h"

/* Room for every rung. More would be cut off. */
typedef struct {
    char text[2048];
} Account;

/* `grounds` may be NULL. */
void account_begin(Account *account, const char *grounds);

/* A stage that could not be set up, for this cause. */
void account_refusal(Account *account, const KrylovMethod *method, Recipe recipe,
                     strata_status cause);

/* The solver's present stage. `report` has its preconditioner and repairs. */
void account_stage(Account *account, const Solve *solve, const strata_solve_report *report,
                   StageEnd end);

/* `chose` tells whether the solver was free to choose its preconditioner. */
const char *advice_after(StageEnd end, strata_type type, bool chose);

#endif
