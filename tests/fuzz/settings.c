/* The fuzz target for settings text:
 * - a refusal is printable, and starts from a word of the text;
 * - case, a byte order mark and line ends change neither the normal form nor a refusal's line;
 * - the normal form reads back to itself;
 * - on a small system, accepted text is refused with a cause or gives a true verdict, and the
 *   report's settings are accepted in their turn. */
#include "checks.h"
#include "target.h"

#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strata/strata.h>
#include <string.h>

enum { ROWS = 12, MAX_ITERATIONS = 12 };

typedef enum { DEFINITE, SADDLE_POINT, UNSYMMETRIC, COMPLEX_SYMMETRIC, SYSTEMS } System;

typedef struct {
    strata_status status;
    int64_t line;
    char *text; /* The normal form, or the refusal. */
} Reading;

static Reading read_settings(const char *text)
{
    const char *form = NULL;
    Reading reading = {.status = strata_settings_check(text, &form)};
    EXPECT((reading.status == STRATA_OK) == (form != NULL));
    reading.line = form != NULL ? 0 : strata_error_line();
    reading.text = strdup(form != NULL ? form : strata_error_message());
    EXPECT(reading.text != NULL);
    return reading;
}

static void check_reads_the_same(const char *text, Reading first)
{
    const Reading second = read_settings(text);
    EXPECT(second.status == first.status && second.line == first.line);
    EXPECT(first.status != STRATA_OK || strcmp(second.text, first.text) == 0);
    free(second.text);
}

static void check_as_windows_saves_it(const char *text, Reading first)
{
    static const char mark[] = "\xEF\xBB\xBF";
    char *saved = malloc(sizeof mark + 2 * strlen(text));
    EXPECT(saved != NULL);
    char *next = stpcpy(saved, strncmp(text, mark, strlen(mark)) == 0 ? "" : mark);
    for (size_t k = 0; text[k] != '\0'; k++) {
        next = stpcpy(next, text[k] == '\n' && (k == 0 || text[k - 1] != '\r') ? "\r" : "");
        *next++ = (char)toupper((unsigned char)text[k]);
    }
    *next = '\0';
    check_reads_the_same(saved, first);
    free(saved);
}

static const char *after(const char *lead, const char *message)
{
    return strncmp(message, lead, strlen(lead)) == 0 ? message + strlen(lead) : message;
}

static void fold_spelling(char *text)
{
    for (; *text != '\0'; text++) {
        *text = (char)(*text == '-' ? '_' : tolower((unsigned char)*text));
    }
}

/* It changes both texts. The subject ends where the message escapes a byte, or cuts a word short.
 */
static void check_names_a_word(char *text, char *message)
{
    static const char *const leads[] = {"there is no setting \"", "the inner solve of ",
                                        "the settings under ", "an ", "\""};
    fold_spelling(text);
    fold_spelling(message);
    const char *subject = after("line ", message) != message ? strchr(message, ':') + 2 : message;
    for (size_t k = 0; k < sizeof leads / sizeof *leads; k++) {
        subject = after(leads[k], subject);
    }
    const char *cut = strstr(subject, "...");
    size_t length = strcspn(subject, " =\"\\");
    length = cut != NULL && cut < subject + length ? (size_t)(cut - subject) : length;
    EXPECT(memmem(text, strlen(text), subject, length) != NULL);
}

/* Nodes of two unknowns along a line. */
static double complex element(System system, int i, int j)
{
    const int distance = abs(i - j);
    if (distance > 2 || (system == SADDLE_POINT && i % 2 == 1 && j % 2 == 1)) {
        return 0;
    }
    if (distance == 0) {
        return system == COMPLEX_SYMMETRIC ? 4 + I : 4;
    }
    return system == UNSYMMETRIC && i < j ? -0.25 : -1.0 / (1 + (i + j) % 3);
}

static strata_type type_of(System system)
{
    return system == COMPLEX_SYMMETRIC ? STRATA_C128 : STRATA_F64;
}

static strata_matrix *make_matrix(System system)
{
    int32_t offsets[ROWS + 1] = {0};
    int32_t columns[ROWS * ROWS];
    double complex values[ROWS * ROWS];
    double reals[ROWS * ROWS];
    int32_t order[ROWS];
    int32_t count = 0;
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < ROWS; j++) {
            columns[count] = j;
            values[count] = element(system, i, j);
            reals[count] = creal(values[count]);
            count += values[count] != 0;
        }
        offsets[i + 1] = count;
        order[i] = ROWS - 1 - i;
    }
    const strata_csr csr = {.size = sizeof csr,
                            .rows = ROWS,
                            .cols = ROWS,
                            .nnz = count,
                            .row_offsets = offsets,
                            .col_indices = columns,
                            .values = type_of(system) == STRATA_F64 ? (void *)reals : values,
                            .type = type_of(system)};
    strata_matrix *matrix = NULL;
    EXPECT(strata_matrix_create(small_context(), &csr, &matrix) == STRATA_OK);
    if (system == UNSYMMETRIC) {
        EXPECT(strata_matrix_set_block_size(matrix, 2) == STRATA_OK);
        EXPECT(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST, order) == STRATA_OK);
    }
    return matrix;
}

/* b is the first unit vector, so this is the relative residual too. */
static double residual_of(System system, const double *x)
{
    const size_t parts = type_of(system) == STRATA_F64 ? 1 : 2;
    double norm = 0;
    for (int i = 0; i < ROWS; i++) {
        double complex residual = i == 0;
        for (int j = 0; j < ROWS; j++) {
            const double *value = x + parts * (size_t)j;
            residual -= element(system, i, j) * (value[0] + I * (parts == 2 ? value[1] : 0));
        }
        norm = hypot(norm, cabs(residual));
    }
    return norm;
}

static double number_in(const char *form, const char *word, double otherwise)
{
    for (const char *next = form; (next = strstr(next, word)) != NULL; next++) {
        if (next == form || next[-1] == ' ') {
            return fmax(otherwise, strtod(next + strlen(word), NULL));
        }
    }
    return otherwise;
}

static int32_t stop_soon(void *user, int64_t iteration, double relative_residual)
{
    (void)user;
    (void)relative_residual;
    return iteration >= MAX_ITERATIONS;
}

static void check_solve(const char *form, System system)
{
    strata_matrix *matrix = make_matrix(system);
    const strata_solver_options options = {.size = sizeof options, .monitor = stop_soon};
    strata_solver *solver = NULL;
    strata_solve_report report = {.size = sizeof report};
    const double b[2 * ROWS] = {1};
    double x[2 * ROWS] = {0};
    if (strata_solver_create_from_settings(matrix, NULL, &options, form, &solver) == STRATA_OK &&
        strata_solver_solve(solver, STRATA_HOST, b, x, &report) == STRATA_OK) {
        const double tolerance = number_in(form, "rtol=", number_in(form, "atol=", 1e-8));
        EXPECT(!report.converged || residual_of(system, x) <= 1.001 * tolerance);
        check_printable(report.account);
        check_reads_the_same(report.settings, (Reading){.text = (char *)report.settings});
    } else {
        check_printable(strata_error_message());
    }
    /* Or else every text could be refused for the same cause, such as a lack of memory. */
    EXPECT(report.converged || form[0] != '\0' || system != DEFINITE);
    strata_solver_destroy(solver);
    strata_matrix_destroy(matrix);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    EXPECT(text != NULL);
    const Reading reading = read_settings(text);
    check_as_windows_saves_it(text, reading);
    if (reading.status == STRATA_OK) {
        check_reads_the_same(reading.text, reading);
        check_solve(reading.text, (System)(count % SYSTEMS));
    } else {
        EXPECT(reading.status == STRATA_ERROR_ARGUMENT);
        check_printable(reading.text);
        check_names_a_word(text, reading.text);
    }
    free(reading.text);
    free(text);
    return 0;
}
