/* Reading matrices and vectors from Matrix Market files. */
#include "common/scalar.h"
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "io/entries.h"
#include "io/symmetry.h"
#include "matrix/matrix.h"

#include <inttypes.h>
#include <locale.h>
#include <string.h>

/* Even an empty row costs memory, so a few bytes must not be able to ask for billions of them. */
enum { FREE_ROWS = 1 << 24, ROWS_AN_ENTRY = 64 };

enum { ANY_MATRIX = -1 };

typedef struct {
    int64_t length; /* Of the vector that is wanted, or ANY_MATRIX. */
    Header header;
    Triplets triplets;

    bool wants_vectors; /* Those of an AmgX file. */
    Triplets numbers;
    int64_t starts[AMGX_VECTORS]; /* Among the numbers, or -1. */
} Contents;

static Contents contents_for(strata_type type, int64_t length)
{
    return (Contents){
        .length = length, .triplets.type = type, .numbers.type = type, .starts = {-1, -1}};
}

static strata_status contents_release(Contents *contents, strata_status status)
{
    triplets_free(&contents->triplets);
    triplets_free(&contents->numbers);
    return status;
}

static strata_status check_shape(const Lines *lines, const Header *header, int64_t length)
{
    if (length == ANY_MATRIX && header->rows > FREE_ROWS + ROWS_AN_ENTRY * header->entries) {
        return FAIL_IN(lines, STRATA_ERROR_UNSUPPORTED,
                       "%" PRId64 " rows for %" PRId64
                       " entries is past the limit of %d rows, and %d more for each entry",
                       header->rows, header->entries, FREE_ROWS, ROWS_AN_ENTRY);
    }
    const bool fits = (header->rows == length && header->cols == 1) ||
                      (header->rows == 1 && header->cols == length);
    if (length != ANY_MATRIX && !fits) {
        return FAIL_IN(lines, STRATA_ERROR_ARGUMENT,
                       "the file is %" PRId64 " by %" PRId64 ", but a vector of length %" PRId64
                       " is needed",
                       header->rows, header->cols, length);
    }
    return STRATA_OK;
}

/* A caller who wants no vectors does not miss those that the file promises and lacks. */
static strata_status scan_after_entries(Scanner *scanner, Contents *contents)
{
    const Header *header = &contents->header;
    const AmgxHeader *amgx = &header->amgx;
    if (amgx->has_diagonal && header->rows == header->cols) {
        TRY(amgx_scan_diagonal(scanner, amgx, header->rows, &contents->triplets));
    }
    if (!scanner_has_word(scanner)) {
        TRY(scan_line(scanner));
    }
    if ((amgx->has_vector[AMGX_RHS] || amgx->has_vector[AMGX_GUESS]) &&
        (scanner->rest != NULL || contents->wants_vectors)) {
        const int64_t lengths[] = {[AMGX_RHS] = header->rows, [AMGX_GUESS] = header->cols};
        return amgx_scan_vectors(scanner, amgx, lengths, &contents->numbers, contents->starts);
    }
    if (scanner->rest != NULL) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "too many entries: the size line promises %" PRId64 ", but the file goes on",
                       header->entries);
    }
    return STRATA_OK;
}

static strata_status scan_file(Scanner *scanner, const char *path, Contents *contents)
{
    const Header *header = &contents->header;
    TRY(lines_open(&scanner->lines, path));
    TRY(scan_header(scanner, &contents->header));
    TRY(check_shape(&scanner->lines, header, contents->length));
    const bool is_general = header->symmetry == STRATA_FILE_GENERAL;
    contents->triplets.keeps_lines = !is_general;
    TRY(scan_entries(scanner, header, &contents->triplets));
    TRY(scan_after_entries(scanner, contents));
    return is_general ? STRATA_OK
                      : expand_symmetry(&scanner->lines, header->symmetry, &contents->triplets);
}

/* Only this thread's locale changes, and only for the call. */
static strata_status read_file(const char *path, Contents *contents)
{
    REQUIRE_GIVEN(path);
    TRY(check_type(contents->triplets.type));
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for the C locale");
    }
    locale_t callers = uselocale(plain);
    Scanner scanner;
    const strata_status status = scan_file(&scanner, path, contents);
    lines_close(&scanner.lines);
    uselocale(callers);
    freelocale(plain);
    return status;
}

static strata_status read_matrix(strata_context *context, const char *path, Contents *contents,
                                 strata_matrix **matrix)
{
    TRY(read_file(path, contents));
    const Triplets *triplets = &contents->triplets;
    const strata_coo coo = {.size = sizeof coo,
                            .rows = contents->header.rows,
                            .cols = contents->header.cols,
                            .nnz = triplets->count,
                            .row_indices = triplets->rows,
                            .col_indices = triplets->columns,
                            .values = triplets->values,
                            .type = triplets->type,
                            .base = 1};
    TRY(strata_matrix_assemble(context, &coo, matrix));
    matrix_forget_input_order(*matrix);
    return STRATA_OK;
}

strata_status strata_matrix_read(strata_context *context, const char *path, strata_type type,
                                 strata_matrix **matrix)
{
    TRACE("matrix read");
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(context);
    Contents contents = contents_for(type, ANY_MATRIX);
    return contents_release(&contents, read_matrix(context, path, &contents, matrix));
}

static strata_status upload_vector(strata_context *context, const Contents *contents, int which,
                                   int64_t length, void **buffer)
{
    if (contents->starts[which] < 0 || length == 0) {
        return STRATA_OK;
    }
    const strata_type type = contents->numbers.type;
    const char *values = contents->numbers.values;
    const size_t bytes = value_bytes(type, length);
    TRY(strata_buffer_create(context, (int64_t)bytes, buffer));
    return ON_DEVICE(
        context,
        host_copy(context, *buffer, values + value_bytes(type, contents->starts[which]), bytes));
}

static strata_status read_system(strata_context *context, const char *path, Contents *contents,
                                 strata_matrix **matrix, void **b, void **guess)
{
    TRY(read_matrix(context, path, contents, matrix));
    TRY(upload_vector(context, contents, AMGX_RHS, contents->header.rows, b));
    return upload_vector(context, contents, AMGX_GUESS, contents->header.cols, guess);
}

strata_status strata_system_read(strata_context *context, const char *path, strata_type type,
                                 strata_matrix **matrix, void **b, void **guess)
{
    TRACE("matrix read");
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(b);
    *b = NULL;
    REQUIRE_GIVEN(guess);
    *guess = NULL;
    REQUIRE_GIVEN(context);
    Contents contents = contents_for(type, ANY_MATRIX);
    contents.wants_vectors = true;
    const strata_status status = read_system(context, path, &contents, matrix, b, guess);
    if (status != STRATA_OK) {
        strata_matrix_destroy(*matrix);
        strata_buffer_destroy(context, *b);
        strata_buffer_destroy(context, *guess);
        *matrix = NULL;
        *b = *guess = NULL;
    }
    return contents_release(&contents, status);
}

static void scatter(const Contents *contents, void *values)
{
    const Triplets *triplets = &contents->triplets;
    const strata_type type = triplets->type;
    const int32_t *indices = contents->header.cols == 1 ? triplets->rows : triplets->columns;
    memset(values, 0, value_bytes(type, contents->length));
    /* Sums start from -0, which alone leaves the sign of every value as it is. */
    for (int64_t k = 0; k < triplets->count; k++) {
        store(type, values, indices[k] - 1, -0.0);
    }
    for (int64_t k = 0; k < triplets->count; k++) {
        const double before = load_real(type, values, indices[k] - 1);
        store(type, values, indices[k] - 1, before + load_real(type, triplets->values, k));
    }
}

strata_status strata_vector_read(const char *path, strata_type type, int64_t length, void *values)
{
    TRY(check_type(type));
    TRY(check_count(length, "length"));
    TRY(check_values(NULL, STRATA_HOST, type, values, length, "values"));
    Contents contents = contents_for(type, length);
    const strata_status status = read_file(path, &contents);
    if (status == STRATA_OK && length > 0) {
        scatter(&contents, values);
    }
    return contents_release(&contents, status);
}
