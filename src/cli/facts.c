#include "facts.h"

#include "progress.h"
#include "types.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef strata_status (*Setter)(strata_matrix *matrix, strata_memory memory, strata_layout layout,
                                int64_t rows, int64_t columns, const void *values);

typedef struct {
    const char *option;
    Setter set;
    int64_t most_columns;
} Fact;

static const Fact column_facts[COLUMN_FACTS] = {
    {"coordinates", strata_matrix_set_coordinates, 3},
    {"near-null", strata_matrix_set_near_null, STRATA_MAX_NULL_VECTORS},
    {"null-space", strata_matrix_set_null_space, STRATA_MAX_NULL_VECTORS},
};

static bool is_constant_null_space(const Invocation *invocation, Fact fact)
{
    const char *text = option_text(invocation, fact.option);
    return fact.set == strata_matrix_set_null_space && text != NULL &&
           strcasecmp(text, "constant") == 0;
}

Outcome read_facts(Invocation *invocation, int64_t rows, FactFiles *files)
{
    progress_phase("reading the facts");
    const char *path = option_text(invocation, "schur-matrix");
    if (path != NULL) {
        STEP(read_matrix_file(invocation, path, &files->schur, NULL, NULL));
    }
    for (int k = 0; k < COLUMN_FACTS; k++) {
        const Fact fact = column_facts[k];
        if (option_text(invocation, fact.option) != NULL &&
            !is_constant_null_space(invocation, fact)) {
            STEP(
                columns_read(invocation, fact.option, rows, fact.most_columns, &files->columns[k]));
        }
    }
    return SUCCEEDED;
}

void free_facts(FactFiles *files)
{
    strata_matrix_destroy(files->schur);
    for (int k = 0; k < COLUMN_FACTS; k++) {
        free(files->columns[k].values);
    }
    *files = (FactFiles){0};
}

/* The library's message does not know the file. */
static Outcome outcome_of_fact(const Invocation *invocation, const char *option, const char *note,
                               strata_status status)
{
    if (status == STRATA_ERROR_ARGUMENT) {
        return COMPLAIN(BAD_INPUT, "--%s %s%s: %s", option, option_text(invocation, option), note,
                        strata_error_message());
    }
    return outcome_of(status);
}

/* A file that is too wide to be the columns, and short enough to be their transpose, is that. */
static Outcome state_columns(const Invocation *invocation, Fact fact, int64_t matrix_rows,
                             Columns *file)
{
    const bool is_transposed =
        file->width > fact.most_columns || (file->width == matrix_rows && file->rows < file->width);
    const int64_t rows = is_transposed ? file->width : file->rows;
    const int64_t columns = is_transposed ? file->rows : file->width;
    if (columns < 1 || columns > fact.most_columns || rows < 1 || rows > matrix_rows) {
        return COMPLAIN(BAD_INPUT,
                        "--%s %s is %" PRId64 " by %" PRId64 ", but the matrix has %" PRId64
                        " rows, and the most columns are %" PRId64,
                        fact.option, option_text(invocation, fact.option), file->rows, file->width,
                        matrix_rows, fact.most_columns);
    }
    columns_convert(invocation, file);
    const strata_layout layout = is_transposed ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR;
    return outcome_of_fact(
        invocation, fact.option, "",
        fact.set(invocation->matrices[0], STRATA_HOST, layout, rows, columns, file->values));
}

static Outcome state_block_size(const Invocation *invocation)
{
    const char *text = option_text(invocation, "block-size");
    int64_t size = 0;
    if (text != NULL && !parse_count(text, &size)) {
        return COMPLAIN(BAD_INPUT, "--block-size is \"%s\"; it must be a whole number, at least 1",
                        text);
    }
    return outcome_of(strata_matrix_set_block_size(invocation->matrices[0], size));
}

/* A column of whole numbers, one for each row. */
typedef struct {
    const char *option;
    int64_t most;
    const char *note; /* For the library's messages. */
    strata_status (*set)(strata_matrix *matrix, int64_t rows, const int32_t *numbers);
} Labels;

/* An order that counts from 0 has a 0 in it. */
static strata_status set_order(strata_matrix *matrix, int64_t rows, const int32_t *order)
{
    int32_t base = 1;
    for (int64_t k = 0; k < rows; k++) {
        base = order[k] == 0 ? 0 : base;
    }
    return strata_matrix_set_order(matrix, STRATA_I32, base, STRATA_HOST, order);
}

static strata_status set_fields(strata_matrix *matrix, int64_t rows, const int32_t *fields)
{
    return strata_matrix_set_fields(matrix, STRATA_HOST, rows, fields);
}

/* It is read in f64 whatever the matrix's type, as f32 cannot hold every row number. */
static Outcome state_labels_from(const Invocation *invocation, Labels fact, int64_t rows,
                                 double *numbers, int32_t *labels)
{
    const char *path = option_text(invocation, fact.option);
    if (numbers == NULL || labels == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for %s", path);
    }
    CALL(strata_vector_read(input_path(path), STRATA_F64, rows, numbers));
    for (int64_t k = 0; k < rows; k++) {
        if (!(numbers[k] >= 0 && numbers[k] <= (double)fact.most) ||
            numbers[k] != floor(numbers[k])) {
            return COMPLAIN(BAD_INPUT,
                            "--%s %s: entry %" PRId64
                            " is %.15g, but must be a whole number from 0 to %" PRId64,
                            fact.option, path, k + 1, numbers[k], fact.most);
        }
        labels[k] = (int32_t)numbers[k];
    }
    return outcome_of_fact(invocation, fact.option, fact.note,
                           fact.set(invocation->matrices[0], rows, labels));
}

static Outcome state_labels(const Invocation *invocation, Labels fact, int64_t rows)
{
    if (option_text(invocation, fact.option) == NULL) {
        return SUCCEEDED;
    }
    progress_phase("reading the facts");
    double *numbers = calloc((size_t)rows + 1, sizeof *numbers);
    int32_t *labels = calloc((size_t)rows + 1, sizeof *labels);
    const Outcome outcome = state_labels_from(invocation, fact, rows, numbers, labels);
    free(numbers);
    free(labels);
    return outcome;
}

static Outcome state_schur_matrix(const Invocation *invocation, strata_matrix **schur)
{
    if (*schur == NULL) {
        return SUCCEEDED;
    }
    STEP(convert_matrix(invocation, 1, schur));
    return outcome_of_fact(invocation, "schur-matrix", "",
                           strata_matrix_set_schur_matrix(invocation->matrices[0], *schur));
}

Outcome state_facts(const Invocation *invocation, FactFiles *files)
{
    strata_csr system = {.size = sizeof system};
    CALL(strata_matrix_view(invocation->matrices[0], &system));
    STEP(state_block_size(invocation));
    STEP(state_labels(invocation,
                      (Labels){"order", system.rows, ", whose first entry is order[0]", set_order},
                      system.rows));
    STEP(state_labels(invocation, (Labels){"fields", 1, "", set_fields}, system.rows));
    STEP(state_schur_matrix(invocation, &files->schur));
    for (int k = 0; k < COLUMN_FACTS; k++) {
        if (files->columns[k].values != NULL) {
            STEP(state_columns(invocation, column_facts[k], system.rows, &files->columns[k]));
        } else if (is_constant_null_space(invocation, column_facts[k])) {
            CALL(strata_matrix_set_constant_null_space(invocation->matrices[0]));
        }
    }
    return SUCCEEDED;
}
