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
    int64_t length;        /* Of the vector that is wanted, or ANY_MATRIX. */
    bool takes_columns;    /* There may be several of that length. */
    bool may_turn_complex; /* The triplets' type may, if the file is. */
    Header header;
    Triplets triplets;

    bool wants_vectors; /* Those of an AmgX file. */
    Triplets numbers;
    int64_t starts[AMGX_VECTORS]; /* Among the numbers, or -1. */
} Contents;

static Contents contents_for(strata_type type, int64_t length)
{
    return (Contents){.length = length,
                      .triplets.type = type,
                      .numbers.type = scalar_traits(type).real,
                      .starts = {-1, -1}};
}

static strata_status contents_release(Contents *contents, strata_status status)
{
    triplets_free(&contents->triplets);
    triplets_free(&contents->numbers);
    return status;
}

static strata_status settle_type(const Lines *lines, Contents *contents)
{
    strata_type *type = &contents->triplets.type;
    if (!contents->header.is_complex || is_complex(*type)) {
        return STRATA_OK;
    }
    const strata_type needed = is_single_precision(*type) ? STRATA_C64 : STRATA_C128;
    if (!contents->may_turn_complex) {
        return FAIL_IN(
            lines, STRATA_ERROR_UNSUPPORTED,
            "the file is complex, and %s would drop its imaginary parts; use the type %s",
            scalar_traits(*type).name, scalar_traits(needed).name);
    }
    *type = needed;
    return STRATA_OK;
}

static strata_status check_shape(const Lines *lines, const Contents *contents)
{
    const Header *header = &contents->header;
    const int64_t length = contents->length;
    if (length == ANY_MATRIX && header->rows > FREE_ROWS + ROWS_AN_ENTRY * header->entries) {
        return FAIL_IN(lines, STRATA_ERROR_UNSUPPORTED,
                       "%" PRId64 " rows for %" PRId64
                       " entries is past the limit of %d rows, and %d more for each entry",
                       header->rows, header->entries, FREE_ROWS, ROWS_AN_ENTRY);
    }
    const bool fits = (header->rows == length &&
                       (header->cols == 1 || (contents->takes_columns && header->cols > 1))) ||
                      (header->rows == 1 && header->cols == length);
    if (length != ANY_MATRIX && !fits) {
        return FAIL_IN(lines, STRATA_ERROR_ARGUMENT,
                       "the file is %" PRId64 " by %" PRId64 ", but a vector of length %" PRId64
                       " is needed%s",
                       header->rows, header->cols, length,
                       contents->takes_columns ? ", or several as columns" : "");
    }
    return STRATA_OK;
}

/* A caller who wants no vectors does not miss those that the file promises and lacks. */
static strata_status scan_after_entries(Scanner *scanner, Contents *contents)
{
    const Header *header = &contents->header;
    const AmgxHeader *amgx = &header->amgx;
    if (amgx->has_diagonal && header->rows == header->cols) {
        TRY(amgx_scan_diagonal(scanner, amgx, header->rows, header->is_complex,
                               &contents->triplets));
    }
    if (!scanner_has_word(scanner)) {
        TRY(scan_line(scanner));
    }
    if ((amgx->has_vector[AMGX_RHS] || amgx->has_vector[AMGX_GUESS]) &&
        (scanner->rest != NULL || contents->wants_vectors)) {
        const int64_t lengths[] = {[AMGX_RHS] = header->rows, [AMGX_GUESS] = header->cols};
        return amgx_scan_vectors(scanner, amgx, lengths, header->is_complex ? 2 : 1,
                                 &contents->numbers, contents->starts);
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
    TRY(scan_banner(scanner, &contents->header));
    TRY(settle_type(&scanner->lines, contents));
    TRY(scan_sizes(scanner, &contents->header));
    TRY(check_shape(&scanner->lines, contents));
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

static strata_status upload_vector(const Contents *contents, int which, int64_t length,
                                   Arena *scratch, void **buffer)
{
    if (buffer == NULL || contents->starts[which] < 0 || length == 0) {
        return STRATA_OK;
    }
    const Triplets *numbers = &contents->numbers;
    const strata_type type = contents->triplets.type;
    const size_t bytes = value_bytes(type, length);
    const void *values =
        (const char *)numbers->values + value_bytes(numbers->type, contents->starts[which]);
    if (is_complex(type) && !contents->header.is_complex) {
        void *widened = arena_host(scratch, bytes);
        TRY(arena_status(scratch));
        for (int64_t k = 0; k < length; k++) {
            store(type, widened, k, load(numbers->type, values, k));
        }
        values = widened;
    }
    strata_context *context = scratch->context;
    TRY(strata_buffer_create(context, (int64_t)bytes, buffer));
    return ON_DEVICE(context, host_copy(context, *buffer, values, bytes));
}

static strata_status read_parts(const char *path, Contents *contents, Arena *scratch,
                                strata_matrix **matrix, void **b, void **guess)
{
    TRY(read_matrix(scratch->context, path, contents, matrix));
    TRY(upload_vector(contents, AMGX_RHS, contents->header.rows, scratch, b));
    return upload_vector(contents, AMGX_GUESS, contents->header.cols, scratch, guess);
}

strata_status strata_system_read(strata_context *context, const char *path, strata_type type,
                                 int32_t allow_complex, strata_matrix **matrix, void **b,
                                 void **guess)
{
    TRACE("matrix read");
    void **const vectors[] = {[AMGX_RHS] = b, [AMGX_GUESS] = guess};
    for (int k = 0; k < AMGX_VECTORS; k++) {
        if (vectors[k] != NULL) {
            *vectors[k] = NULL;
        }
    }
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(context);
    Contents contents = contents_for(type, ANY_MATRIX);
    contents.may_turn_complex = allow_complex != 0;
    contents.wants_vectors = b != NULL || guess != NULL;
    Arena scratch = {.context = context};
    const strata_status status =
        arena_release(&scratch, read_parts(path, &contents, &scratch, matrix, b, guess));
    if (status != STRATA_OK) {
        strata_matrix_destroy(*matrix);
        *matrix = NULL;
        for (int k = 0; k < AMGX_VECTORS; k++) {
            if (vectors[k] != NULL) {
                strata_buffer_destroy(context, *vectors[k]);
                *vectors[k] = NULL;
            }
        }
    }
    return contents_release(&contents, status);
}

strata_status strata_matrix_read(strata_context *context, const char *path, strata_type type,
                                 strata_matrix **matrix)
{
    return strata_system_read(context, path, type, 0, matrix, NULL, NULL);
}

static bool is_one_row(const Contents *contents)
{
    return contents->header.rows != contents->length;
}

static int64_t width_of(const Contents *contents)
{
    return is_one_row(contents) ? 1 : contents->header.cols;
}

static int64_t place_of(const Contents *contents, int64_t k)
{
    const int64_t column = contents->triplets.columns[k] - 1;
    return is_one_row(contents) ? column
                                : column * contents->length + contents->triplets.rows[k] - 1;
}

static void scatter(const Contents *contents, void *values)
{
    const Triplets *triplets = &contents->triplets;
    const strata_type type = triplets->type;
    memset(values, 0, value_bytes(type, contents->length * width_of(contents)));
    /* Sums start from -0, which alone leaves the sign of every value as it is. */
    for (int64_t k = 0; k < triplets->count; k++) {
        store(type, values, place_of(contents, k), make_number(-0.0, -0.0));
    }
    for (int64_t k = 0; k < triplets->count; k++) {
        const Number before = load(type, values, place_of(contents, k));
        store(type, values, place_of(contents, k), before + load(type, triplets->values, k));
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

static strata_status read_block(const char *path, Contents *contents, Arena *scratch, void **buffer)
{
    strata_context *context = scratch->context;
    TRY(read_file(path, contents));
    const int64_t count = contents->length * width_of(contents);
    TRY(check_count(count, "the file's element count"));
    const size_t bytes = value_bytes(contents->triplets.type, count);
    void *values = arena_host(scratch, bytes);
    TRY(arena_status(scratch));
    scatter(contents, values);
    TRY(strata_buffer_create(context, (int64_t)bytes, buffer));
    return ON_DEVICE(context, host_copy(context, *buffer, values, bytes));
}

strata_status strata_block_read(strata_context *context, const char *path, strata_type type,
                                int64_t rows, int64_t *width, void **values)
{
    REQUIRE_GIVEN(values);
    *values = NULL;
    REQUIRE_GIVEN(width);
    REQUIRE_GIVEN(context);
    TRY(check_count(rows, "rows"));
    Contents contents = contents_for(type, rows);
    contents.takes_columns = true;
    Arena scratch = {.context = context};
    const strata_status status =
        arena_release(&scratch, read_block(path, &contents, &scratch, values));
    if (status == STRATA_OK) {
        *width = width_of(&contents);
    } else {
        strata_buffer_destroy(context, *values);
        *values = NULL;
    }
    return contents_release(&contents, status);
}
