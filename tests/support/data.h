/* The public test files, in the folder that STRATA_TEST_DATA names, or else in ../shared. */
#ifndef STRATA_TESTS_DATA_H
#define STRATA_TESTS_DATA_H

#include <stdbool.h>
#include <strata/strata.h>

bool test_data_exists(void);

/* The path of folder/name, with `suffix` added. */
const char *data_path(const char *folder, const char *name, const char *suffix);

/* One of the real-world matrices, in the fixture's context and type. */
strata_matrix *public_matrix(const char *name);

/* A folder's answers.tsv. */
typedef struct {
    int rows;
    int columns;
    const char **cells; /* Row by row, after the headings. */
} Answers;

Answers read_answers(const char *folder);

/* Another table of that form, folder/name.tsv. */
Answers read_table(const char *folder, const char *name);

const char *answer_text(Answers answers, int row, const char *heading);

/* False where the table has "-". */
bool answer_number(Answers answers, int row, const char *heading, double *number);

/* To 11 digits. The table must have a number there. */
void expect_answer(Answers answers, int row, const char *heading, double got);

#endif
