/* A solve in words: what ran, why it was left, and what to try next. */
#ifndef STRATA_SOLVER_ACCOUNT_H
#define STRATA_SOLVER_ACCOUNT_H

#include "krylov/solve.h"
#include "solver/choice.h"

/* Room for every attempt. More would be cut off. */
typedef struct {
    char text[4096];
} Account;

/* `findings` may be NULL. */
void account_begin(Account *account, const char *findings);

/* An attempt that could not be set up, for this cause, whose message is the thread's latest. */
void account_refusal(Account *account, const Attempt *attempt, strata_status cause);

/* One that ran. `report` has its method and the repairs. */
void account_run(Account *account, const Solve *solve, const strata_solve_report *report,
                 const PrecondSettings *precond, RunEnd end);

/* Appends a clause. */
void account_note(Account *account, const char *text);

/* `chose` tells whether the solver was free to choose its preconditioner. */
const char *advice_after(RunEnd end, strata_type type, bool chose);
extern const char advice_if_inconsistent[];
extern const char advice_if_spoiled[];
extern const char advice_if_unstable[];

const char *warning_of_scaled_residual(bool converged);
extern const char warning_of_null_share[];

#endif
