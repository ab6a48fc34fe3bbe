/* Reading matrices and vectors from Matrix Market files. */
#include "core/arguments.h"
#include "core/trace.h"
#include "matrix/market.h"
#include "matrix/matrix.h"
#include "portable/typed_values.h"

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
} Contents;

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

static strata_status scan_file(Scanner *scanner, const char *path, Contents *contents)
{
    TRY(lines_open(&scanner->lines, path));
    decimal_init(&scanner->decimal);
    TRY(scan_header(scanner, &contents->header));
    TRY(check_shape(&scanner->lines, &contents->header, contents->length));
    return scan_entries(scanner, &contents->header, &contents->triplets);
}

/* Only this thread's locale changes, and only for the call. */
static strata_status read_file(const char *path, Contents *contents)
{
    REQUIRE_GIVEN(path);
    TRY(check_tag(contents->triplets.type, STRATA_F32, "type"));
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
    Contents contents = {.length = ANY_MATRIX, .triplets.type = type};
    const strata_status status = read_matrix(context, path, &contents, matrix);
    triplets_free(&contents.triplets);
    return status;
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
        const double before = load(type, values, indices[k] - 1);
        store(type, values, indices[k] - 1, before + load(type, triplets->values, k));
    }
}

strata_status strata_vector_read(const char *path, strata_type type, int64_t length, void *values)
{
    TRY(check_count(length, "length"));
    TRY(check_values(NULL, STRATA_HOST, type, values, length, "values"));
    Contents contents = {.length = length, .triplets.type = type};
    const strata_status status = read_file(path, &contents);
    if (status == STRATA_OK && length > 0) {
        scatter(&contents, values);
    }
    triplets_free(&contents.triplets);
    return status;
}
