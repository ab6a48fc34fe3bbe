#include "facts.h"

#include "progress.h"
#include "types.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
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

Outcome read_facts(Invocation *invocation, FactFiles *files)
{
    progress_phase("reading the facts");
    const char *path = option_text(invocation, "schur-matrix");
    if (path != NULL) {
        STEP(read_matrix_file(invocation, invocation->context, path, &files->schur, NULL, NULL));
    }
    const strata_context_options options = {.size = sizeof options, .backend = STRATA_BACKEND_CPU};
    CALL(strata_context_create(&options, &files->host));
    for (int k = 0; k < COLUMN_FACTS; k++) {
        path = option_text(invocation, column_facts[k].option);
        if (path != NULL && !is_constant_null_space(invocation, column_facts[k])) {
            STEP(read_matrix_file(invocation, files->host, path, &files->columns[k], NULL, NULL));
        }
    }
    return SUCCEEDED;
}

void free_facts(FactFiles *files)
{
    strata_matrix_destroy(files->schur);
    for (int k = 0; k < COLUMN_FACTS; k++) {
        strata_matrix_destroy(files->columns[k]);
    }
    strata_context_destroy(files->host);
    *files = (FactFiles){0};
}

static void fill_dense(strata_csr sparse, char *dense)
{
    const size_t bytes = (size_t)strata_type_bytes(sparse.type);
    const int32_t *offsets = sparse.row_offsets;
    const int32_t *columns = sparse.col_indices;
    for (int64_t row = 0; row < sparse.rows; row++) {
        for (int32_t e = offsets[row]; e < offsets[row + 1]; e++) {
            memcpy(dense + bytes * (size_t)(row * sparse.cols + columns[e]),
                   (const char *)sparse.values + bytes * (size_t)e, bytes);
        }
    }
}

/* A file that is too wide to be the columns, and short enough to be their transpose, is that. */
static Outcome state_columns(const Invocation *invocation, Fact fact, const strata_matrix *file)
{
    const char *path = option_text(invocation, fact.option);
    strata_csr view = {.size = sizeof view};
    strata_csr system = {.size = sizeof system};
    CALL(strata_matrix_view(file, &view));
    CALL(strata_matrix_view(invocation->matrices[0], &system));
    const bool is_transposed =
        view.cols > fact.most_columns || (view.cols == system.rows && view.rows < view.cols);
    const int64_t rows = is_transposed ? view.cols : view.rows;
    const int64_t columns = is_transposed ? view.rows : view.cols;
    if (columns < 1 || columns > fact.most_columns || rows < 1 || rows > system.rows) {
        return COMPLAIN(BAD_INPUT,
                        "--%s %s is %" PRId64 " by %" PRId64 ", but the matrix has %" PRId64
                        " rows, and the most columns are %" PRId64,
                        fact.option, path, view.rows, view.cols, system.rows, fact.most_columns);
    }
    char *values = calloc((size_t)(rows * columns), (size_t)strata_type_bytes(system.type));
    if (values == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for %s", path);
    }
    fill_dense(view, values);
    settle_values(invocation, view.type, rows * columns, values);
    const strata_status status =
        fact.set(invocation->matrices[0], STRATA_HOST,
                 is_transposed ? STRATA_COLUMN_MAJOR : STRATA_ROW_MAJOR, rows, columns, values);
    free(values);
    if (status == STRATA_ERROR_ARGUMENT) {
        return COMPLAIN(BAD_INPUT, "--%s %s: %s", fact.option, path, strata_error_message());
    }
    return outcome_of(status);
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
    int64_t least;
    int64_t most;
    const char *note; /* For the library's messages. */
    strata_status (*set)(strata_matrix *matrix, int64_t rows, const int32_t *numbers);
} Labels;

static strata_status set_order(strata_matrix *matrix, int64_t rows, const int32_t *order)
{
    (void)rows;
    return strata_matrix_set_order(matrix, STRATA_I32, 1, STRATA_HOST, order);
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
        if (!(numbers[k] >= (double)fact.least && numbers[k] <= (double)fact.most) ||
            numbers[k] != floor(numbers[k])) {
            return COMPLAIN(BAD_INPUT,
                            "--%s %s: entry %" PRId64
                            " is %.15g, but must be a whole number from %" PRId64 " to %" PRId64,
                            fact.option, path, k + 1, numbers[k], fact.least, fact.most);
        }
        labels[k] = (int32_t)numbers[k];
    }
    const strata_status status = fact.set(invocation->matrices[0], rows, labels);
    if (status == STRATA_ERROR_ARGUMENT) {
        return COMPLAIN(BAD_INPUT, "--%s %s%s: %s", fact.option, path, fact.note,
                        strata_error_message());
    }
    return outcome_of(status);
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
    const char *path = option_text(invocation, "schur-matrix");
    if (path == NULL) {
        return SUCCEEDED;
    }
    STEP(settle_matrix(invocation, 1, schur));
    const strata_status status = strata_matrix_set_schur_matrix(invocation->matrices[0], *schur);
    if (status == STRATA_ERROR_ARGUMENT) {
        return COMPLAIN(BAD_INPUT, "--schur-matrix %s: %s", path, strata_error_message());
    }
    return outcome_of(status);
}

Outcome state_facts(const Invocation *invocation, FactFiles *files)
{
    strata_csr system = {.size = sizeof system};
    CALL(strata_matrix_view(invocation->matrices[0], &system));
    STEP(state_block_size(invocation));
    STEP(state_labels(
        invocation, (Labels){"order", 1, system.rows, ", whose first entry is order[0]", set_order},
        system.rows));
    STEP(state_labels(invocation, (Labels){"fields", 0, 1, "", set_fields}, system.rows));
    STEP(state_schur_matrix(invocation, &files->schur));
    for (int k = 0; k < COLUMN_FACTS; k++) {
        if (files->columns[k] != NULL) {
            STEP(state_columns(invocation, column_facts[k], files->columns[k]));
        } else if (is_constant_null_space(invocation, column_facts[k])) {
            CALL(strata_matrix_set_constant_null_space(invocation->matrices[0]));
        }
    }
    return SUCCEEDED;
}
