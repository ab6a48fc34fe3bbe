/* The automatic choice: from what is known of a matrix to the attempts that a solve makes in turn,
 * and how long it stays with each. search.c then makes them. */
#ifndef STRATA_SOLVER_CHOICE_H
#define STRATA_SOLVER_CHOICE_H

#include "common/statistics.h"
#include "settings/table.h"

/* What the caller has decided. What is auto in the settings is left to the choice. */
typedef struct {
    const Settings *settings;             /* With a definite rtol. */
    const Csr *pattern;                   /* NULL if the caller applies A. */
    const PrecondSettings *given_precond; /* Those of the caller's own handle, or NULL. */
    bool has_near_null;                   /* The matrix's facts give such vectors. */
    bool has_fields;                      /* They state fields, or a Schur matrix. */
    int32_t block_size;                   /* Only where the choice needs it, and otherwise 0. */
    bool blocks_pay;                      /* ILU would gain from blocks of that size. */
    int32_t longest_restart;              /* Over the settings' own only if that is left open. */
    bool precond_varies;                  /* As a callback for M^-1 may. */
} Constraints;

/* A method with a preconditioner. */
typedef struct {
    strata_method method;
    int32_t restart;
    PrecondSettings precond; /* Its kind is AUTO for the caller's own handle or callback. */
    const char *repair;      /* Settings to add after a bad pivot, or NULL. */
    bool has_set_up;         /* Of a size that takes time and memory. */
    double iteration_cost;
    /* It is abandoned for the next attempt once a forecast finds more iterations than this to go.
     */
    double switch_threshold;
} Attempt;

enum { MAX_ATTEMPTS = 20 };

typedef struct {
    const char *findings; /* What about the matrix decided, or NULL if nothing was left open. */
    unsigned nature;      /* The same for any two matrices that are alike in what was measured. */
    int count;
    Attempt attempts[MAX_ATTEMPTS];
} Plan;

/* Whether they have the same method and preconditioner. */
bool attempts_are_alike(const Attempt *first, const Attempt *second);

bool precond_is_automatic(Constraints constraints);

/* Whether choose_plan reads the statistics. */
bool choice_needs_statistics(Constraints constraints);

/* Whether it then reads the block size. */
bool choice_needs_block_size(Constraints constraints, const ValueStatistics *statistics);

/* With an automatic preconditioner the plan ends in an unpreconditioned attempt, whose set-up
 * cannot be refused. */
strata_status choose_plan(Constraints constraints, const ValueStatistics *statistics, Plan *plan);

#endif
