/* The fuzz target for the file readers. In each type:
 * - a refusal names a line, in printable text;
 * - gzip changes neither the matrix nor the refusal;
 * - a matrix that is written reads back to the same bits, or in another form to the same values;
 * - a system has the same matrix, and the same vectors in the complex type;
 * - the readers of blocks, vectors and matrices agree, and a block reads back to the same bits
 *   both as Matrix Market and as a plain table;
 * - each word that the C library takes for a number has the C library's value. */
#include "checks.h"
#include "common/views.h"
#include "io/decimal.h"
#include "target.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strata/file.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

/* Of what is checked element by element. */
enum { MAX_ELEMENTS = 1024 };

/* It lives in memory, so nothing waits for a disk. */
typedef struct {
    int descriptor;
    char path[32];
} File;

typedef struct {
    strata_status status;
    int64_t line;
    strata_matrix *matrix;
    strata_csr csr;
} Reading;

static strata_context *context;
static File input;
static File zipped;
static File written;

static File new_file(void)
{
    File file = {.descriptor = memfd_create("matrix", 0)};
    EXPECT(file.descriptor >= 0);
    snprintf(file.path, sizeof file.path, "/dev/fd/%d", file.descriptor);
    return file;
}

static const File *emptied(const File *file)
{
    EXPECT(ftruncate(file->descriptor, 0) == 0 && lseek(file->descriptor, 0, SEEK_SET) == 0);
    return file;
}

static void start(void)
{
    context = small_context();
    input = new_file();
    zipped = new_file();
    written = new_file();
}

static void save(const uint8_t *bytes, size_t count)
{
    EXPECT(write(emptied(&input)->descriptor, bytes, count) == (ssize_t)count);
    gzFile file = gzdopen(dup(emptied(&zipped)->descriptor), "wb1");
    EXPECT(file != NULL && gzwrite(file, bytes, (unsigned)count) == (int)count);
    EXPECT(gzclose(file) == Z_OK);
}

/* Text cannot carry a NaN's payload. */
static bool same_part(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool same_bits(Number a, Number b)
{
    return same_part(real_part(a), real_part(b)) && same_part(imaginary_part(a), imaginary_part(b));
}

/* Adding 0 takes the sign off a zero. */
static bool same_value(Number a, Number b)
{
    return same_bits(a + make_number(0, 0), b + make_number(0, 0));
}

static void check_refusal(strata_status status)
{
    EXPECT(status == STRATA_ERROR_OUT_OF_MEMORY || strata_error_line() >= 1);
    check_printable(strata_error_message());
}

static Reading read_matrix(const File *file, strata_type type)
{
    Reading reading = {.csr.size = sizeof reading.csr};
    reading.status = strata_matrix_read(context, file->path, type, &reading.matrix);
    EXPECT((reading.status == STRATA_OK) == (reading.matrix != NULL));
    if (reading.status == STRATA_OK) {
        EXPECT(strata_matrix_view(reading.matrix, &reading.csr) == STRATA_OK);
    } else {
        check_refusal(reading.status);
        reading.line = strata_error_line();
    }
    return reading;
}

static void check_same_pattern(strata_csr a, strata_csr b)
{
    EXPECT(a.rows == b.rows && a.cols == b.cols && a.nnz == b.nnz);
    EXPECT(memcmp(a.row_offsets, b.row_offsets, index_bytes(STRATA_I32, a.rows + 1)) == 0);
    EXPECT(a.nnz == 0 || memcmp(a.col_indices, b.col_indices, index_bytes(STRATA_I32, a.nnz)) == 0);
}

static void check_reads_the_same(const File *file, strata_type type, Reading first)
{
    const Reading second = read_matrix(file, type);
    EXPECT(second.status == first.status && second.line == first.line);
    if (second.status == STRATA_OK) {
        check_same_pattern(first.csr, second.csr);
    }
    for (int64_t k = 0; k < second.csr.nnz; k++) {
        EXPECT(same_bits(load(type, first.csr.values, k), load(type, second.csr.values, k)));
    }
    strata_matrix_destroy(second.matrix);
}

/* `place` runs along the rows. */
static Number element(strata_csr csr, int64_t place)
{
    const int32_t *offsets = (const int32_t *)csr.row_offsets + place / csr.cols;
    for (int32_t entry = offsets[0]; entry < offsets[1]; entry++) {
        if (((const int32_t *)csr.col_indices)[entry] == place % csr.cols) {
            return load(csr.type, csr.values, entry);
        }
    }
    return 0;
}

/* A form may be refused, but may not change the matrix. */
static void check_form(Reading first, size_t form)
{
    const strata_file_options options = {sizeof options, (strata_file_format)(form % 2),
                                         (strata_file_field)(form / 2 % 3),
                                         (strata_file_symmetry)(form / 6 % 5), 0};
    const strata_status status =
        strata_matrix_write(first.matrix, emptied(&written)->path, &options);
    if (status != STRATA_OK) {
        EXPECT(status == STRATA_ERROR_ARGUMENT && lseek(written.descriptor, 0, SEEK_END) == 0);
        return;
    }
    const Reading second = read_matrix(&written, first.csr.type);
    EXPECT(second.status == STRATA_OK);
    EXPECT(second.csr.rows == first.csr.rows && second.csr.cols == first.csr.cols);
    if (options.field == STRATA_FILE_PATTERN) {
        check_same_pattern(first.csr, second.csr);
    } else {
        for (int64_t k = 0; k < first.csr.rows * first.csr.cols; k++) {
            EXPECT(same_value(element(first.csr, k), element(second.csr, k)));
        }
    }
    strata_matrix_destroy(second.matrix);
}

typedef struct {
    strata_status status;
    strata_type type;
    int64_t rows;
    int64_t width;
    void *values;
} Block;

static Block read_block(const File *file, strata_type type)
{
    Block block = {.type = type};
    block.status = strata_block_read(context, file->path, type, MAX_ELEMENTS, &block.rows,
                                     &block.width, &block.values);
    if (block.status != STRATA_OK) {
        EXPECT(block.values == NULL);
        check_refusal(block.status);
    }
    return block;
}

static void check_same_values(Block block, strata_type type, const void *values)
{
    for (int64_t k = 0; k < block.rows * block.width; k++) {
        EXPECT(same_bits(load(block.type, block.values, k), load(type, values, k)));
    }
}

static void check_block_reads_back(Block first)
{
    const Block second = read_block(&written, first.type);
    EXPECT(second.status == STRATA_OK && second.rows == first.rows && second.width == first.width);
    check_same_values(first, second.type, second.values);
    strata_buffer_destroy(context, second.values);
}

static void save_as_table(Block block)
{
    FILE *file = fopen(written.path, "w");
    EXPECT(file != NULL);
    for (int64_t k = 0; k < block.rows * block.width; k++) {
        const int64_t column = k % block.width;
        const Number value = load(block.type, block.values, column * block.rows + k / block.width);
        fprintf(file, "(%.17g%+.17gj)%s", real_part(value), imaginary_part(value),
                column + 1 < block.width ? " " : "\n");
    }
    EXPECT(fclose(file) == 0);
}

/* A vector is refused whole, and only if the block is not one. */
static void check_vector(Block block)
{
    static double values[2 * MAX_ELEMENTS];
    const bool is_vector = block.status == STRATA_OK && (block.rows == 1 || block.width == 1);
    const int64_t length = is_vector ? block.rows * block.width : 3;
    values[0] = 7;
    const strata_status status = strata_vector_read(input.path, block.type, length, values);
    if (is_vector) {
        EXPECT(status == STRATA_OK);
        check_same_values(block, block.type, values);
    } else {
        EXPECT(status != STRATA_OK && values[0] == 7);
        check_refusal(status);
    }
}

static void check_block(strata_type type, Reading matrix)
{
    const Block block = read_block(&input, type);
    const strata_csr csr = matrix.csr;
    if (matrix.status == STRATA_OK && csr.rows * csr.cols <= MAX_ELEMENTS) {
        EXPECT(block.status == STRATA_OK && block.rows == csr.rows && block.width == csr.cols);
        for (int64_t k = 0; k < csr.rows * csr.cols; k++) {
            EXPECT(same_bits(load(type, block.values, k % csr.cols * csr.rows + k / csr.cols),
                             element(csr, k)));
        }
    }
    check_vector(block);
    if (block.rows * block.width > 0) {
        EXPECT(strata_block_write(emptied(&written)->path, type, block.rows, block.width,
                                  block.values) == STRATA_OK);
        check_block_reads_back(block);
        save_as_table(block);
        check_block_reads_back(block);
    }
    strata_buffer_destroy(context, block.values);
}

/* A real and a complex type of one precision give the same system, unless the file promises vectors
 * that it lacks. */
static void check_system(strata_type real_type, strata_type complex_type)
{
    const Reading alone = read_matrix(&input, complex_type);
    strata_matrix *matrices[2];
    void *vectors[2][2];
    const strata_status status = strata_system_read(context, input.path, complex_type, 0,
                                                    &matrices[0], &vectors[0][0], &vectors[0][1]);
    if (status == STRATA_OK) {
        strata_csr csr = {.size = sizeof csr};
        EXPECT(alone.status == STRATA_OK);
        EXPECT(strata_system_read(context, input.path, real_type, 1, &matrices[1], &vectors[1][0],
                                  &vectors[1][1]) == STRATA_OK);
        EXPECT(strata_matrix_view(matrices[1], &csr) == STRATA_OK);
        check_same_pattern(alone.csr, csr);
        for (int k = 0; k < 2; k++) {
            const int64_t length = k == 0 ? csr.rows : csr.cols;
            EXPECT((vectors[0][k] == NULL) == (vectors[1][k] == NULL));
            check_same_values((Block){.type = complex_type,
                                      .rows = length,
                                      .width = vectors[0][k] != NULL,
                                      .values = vectors[0][k]},
                              csr.type, vectors[1][k]);
            strata_buffer_destroy(context, vectors[0][k]);
            strata_buffer_destroy(context, vectors[1][k]);
            strata_matrix_destroy(matrices[k]);
        }
    } else {
        EXPECT(matrices[0] == NULL && vectors[0][0] == NULL && vectors[0][1] == NULL);
        check_refusal(status);
        EXPECT(alone.status != STRATA_OK || status == STRATA_ERROR_OUT_OF_MEMORY ||
               strstr(strata_error_message(), "AmgX") != NULL);
    }
    strata_matrix_destroy(alone.matrix);
}

static void check_file(strata_type type, bool is_zipped, size_t form)
{
    const Reading reading = read_matrix(&input, type);
    if (!is_zipped) {
        check_reads_the_same(&zipped, type, reading);
    }
    const bool was_read = reading.status == STRATA_OK;
    if (was_read) {
        EXPECT(strata_matrix_write(reading.matrix, emptied(&written)->path, NULL) == STRATA_OK);
        check_reads_the_same(&written, type, reading);
    }
    if (was_read && reading.csr.rows * reading.csr.cols <= MAX_ELEMENTS) {
        check_form(reading, form);
    }
    check_block(type, reading);
    strata_matrix_destroy(reading.matrix);
}

/* Reading back cannot show that a number was rounded the wrong way. */
static void check_word(strata_type type, const char *word, const char *end)
{
    char *stop = NULL;
    const double wanted = is_single_precision(type) ? strtof(word, &stop) : strtod(word, &stop);
    if (stop == end) {
        double value = 0;
        const DecimalResult result = decimal_parse(type, word, end, &value);
        EXPECT(result == DECIMAL_OK ? same_part(value, wanted) : isinf(wanted));
    }
}

static void check_words(strata_type type, const uint8_t *bytes, size_t count)
{
    char word[MAX_NUMBER_BYTES + 1];
    size_t length = 0;
    for (size_t k = 0; k <= count; k++) {
        if (k < count && bytes[k] > ' ' && length < MAX_NUMBER_BYTES) {
            word[length++] = (char)bytes[k];
        } else if (length > 0) {
            word[length] = '\0';
            check_word(type, word, word + length);
            length = 0;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    if (context == NULL) {
        start();
    }
    save(bytes, count);
    const bool is_zipped = count >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B;
    for (strata_type type = STRATA_F64; type <= STRATA_C64; type++) {
        check_file(type, is_zipped, count);
        check_words(type, bytes, count);
    }
    check_system(STRATA_F64, STRATA_C128);
    check_system(STRATA_F32, STRATA_C64);
    return 0;
}
