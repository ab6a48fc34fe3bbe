#include "support/data.h"

#include "support/fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATH_BYTES = 4096, TABLE_BYTES = 65536 };

static const char *data_folder(void)
{
    const char *folder = getenv("STRATA_TEST_DATA");
    return folder != NULL ? folder : "../shared";
}

bool test_data_exists(void)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/matrices/answers.tsv", data_folder());
    return access(path, R_OK) == 0;
}

const char *data_path(const char *folder, const char *name, const char *suffix)
{
    char *path = HOST_ARRAY(char, PATH_BYTES);
    snprintf(path, PATH_BYTES, "%s/%s/%s%s", data_folder(), folder, name, suffix);
    return path;
}

Answers read_answers(const char *folder)
{
    return read_table(folder, "answers");
}

Answers read_table(const char *folder, const char *name)
{
    char *text = HOST_ARRAY(char, TABLE_BYTES);
    FILE *file = fopen(data_path(folder, name, ".tsv"), "r");
    ck_assert_ptr_nonnull(file);
    const size_t bytes = fread(text, 1, TABLE_BYTES, file);
    fclose(file);
    ck_assert_uint_lt(bytes, TABLE_BYTES);

    Answers answers = {.columns = 1, .cells = HOST_ARRAY(const char *, bytes)};
    for (const char *c = text; *c != '\n' && *c != '\0'; c++) {
        answers.columns += *c == '\t';
    }
    int count = 0;
    for (char *cell = strtok(text, "\t\n"); cell != NULL; cell = strtok(NULL, "\t\n")) {
        answers.cells[count++] = cell;
    }
    ck_assert_int_eq(count % answers.columns, 0);
    answers.rows = count / answers.columns - 1;
    ck_assert_int_gt(answers.rows, 0);
    return answers;
}

const char *answer_text(Answers answers, int row, const char *heading)
{
    int column = 0;
    while (column < answers.columns && strcmp(answers.cells[column], heading) != 0) {
        column++;
    }
    ck_assert_msg(column < answers.columns, "the table has no column %s", heading);
    return answers.cells[(row + 1) * answers.columns + column];
}

bool answer_number(Answers answers, int row, const char *heading, double *number)
{
    const char *text = answer_text(answers, row, heading);
    *number = strtod(text, NULL);
    return strcmp(text, "-") != 0;
}

strata_matrix *public_matrix(const char *name)
{
    strata_matrix *matrix = NULL;
    OK(strata_matrix_read(fixture.context, data_path("matrices", name, ".mtx.gz"), fixture.type,
                          &matrix));
    return keep_matrix(matrix);
}

void expect_answer(Answers answers, int row, const char *heading, double got)
{
    double wanted = 0;
    ck_assert(answer_number(answers, row, heading, &wanted));
    const bool agrees = isfinite(wanted) ? fabs(got - wanted) <= 1e-11 * wanted
                                         : fpclassify(got) == fpclassify(wanted);
    ck_assert_msg(agrees, "row %d of the answers has %s %.13g, not %.13g", row, heading, wanted,
                  got);
}
