#include "io/contents.h"

#include "core/arguments.h"
#include "io/entries.h"
#include "io/symmetry.h"
#include "io/table.h"

#include <inttypes.h>
#include <locale.h>

/* Even an empty row costs memory, so a few bytes must not be able to ask for billions of them. */
enum { FREE_ROWS = 1 << 24, ROWS_AN_ENTRY = 64 };

Contents contents_for(Wanted wanted, strata_type type, int64_t values)
{
    return (Contents){.wanted = wanted,
                      .values = values,
                      .triplets.type = type,
                      .numbers.type = scalar_traits(type).real,
                      .starts = {-1, -1}};
}

strata_status contents_release(Contents *contents, strata_status status)
{
    triplets_free(&contents->triplets);
    triplets_free(&contents->numbers);
    return status;
}

static strata_status choose_type(const Lines *lines, Contents *contents)
{
    strata_type *type = &contents->triplets.type;
    if (!contents->header.is_complex || is_complex(*type)) {
        return STRATA_OK;
    }
    if (!contents->may_turn_complex) {
        return refuse_complex(lines, *type);
    }
    *type = is_single_precision(*type) ? STRATA_C64 : STRATA_C128;
    return STRATA_OK;
}

static strata_status check_shape(const Lines *lines, const Contents *contents)
{
    const Header *header = &contents->header;
    const int64_t values = header->rows * header->cols;
    if (contents->wanted == WANT_MATRIX &&
        header->rows > FREE_ROWS + ROWS_AN_ENTRY * header->entries) {
        return FAIL_IN(lines, STRATA_ERROR_UNSUPPORTED,
                       "%" PRId64 " rows for %" PRId64
                       " entries is past the limit of %d rows, and %d more for each entry",
                       header->rows, header->entries, FREE_ROWS, ROWS_AN_ENTRY);
    }
    const bool is_vector = header->rows == 1 || header->cols == 1;
    if (contents->wanted == WANT_VECTOR && !(is_vector && values == contents->values)) {
        return FAIL_IN(lines, STRATA_ERROR_ARGUMENT,
                       "the file is %" PRId64 " by %" PRId64 ", but a vector of length %" PRId64
                       " is needed",
                       header->rows, header->cols, contents->values);
    }
    if (contents->wanted == WANT_BLOCK && values > contents->values) {
        return FAIL_IN(lines, STRATA_ERROR_ARGUMENT,
                       "the file is %" PRId64 " by %" PRId64 ", past the limit of %" PRId64
                       " values",
                       header->rows, header->cols, contents->values);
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
    bool has_banner = false;
    TRY(scan_to_banner(scanner, contents->wanted != WANT_MATRIX, &has_banner));
    if (!has_banner) {
        TRY(scan_table(scanner, contents->values, &contents->header, &contents->triplets));
        return check_shape(&scanner->lines, contents);
    }
    TRY(scan_banner(scanner, &contents->header));
    TRY(choose_type(&scanner->lines, contents));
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
strata_status contents_read(const char *path, Contents *contents)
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
