/* The options that state facts on the matrix of strata solve. */
#ifndef STRATA_CLI_FACTS_H
#define STRATA_CLI_FACTS_H

#include "columns.h"

enum { COLUMN_FACTS = 3 };

/* The files that may be complex. Each is empty unless it is named. */
typedef struct {
    strata_matrix *schur;
    Columns columns[COLUMN_FACTS];
} FactFiles;

/* Comes first, since a file may change the run's type, and with it the matrix. */
Outcome read_facts(Invocation *invocation, int64_t rows, FactFiles *files);

Outcome state_facts(const Invocation *invocation, FactFiles *files);

/* It may be called twice. */
void free_facts(FactFiles *files);

#endif
