/* Stating the block size, the coordinates and the near-null vectors. */
#include "matrix/facts.h"

#include "common/gram.h"
#include "core/arguments.h"
#include "core/transfer.h"
#include "matrix/block_size.h"
#include "matrix/given_columns.h"
#include "matrix/nodes.h"

#include <inttypes.h>
#include <strata/facts.h>

enum { MOST_DIMENSIONS = 3, MOST_PARTS = 2 * STRATA_MAX_NULL_VECTORS };

static strata_status check_nodes(const strata_matrix *matrix, int64_t nodes, int64_t block_size)
{
    const int32_t rows = matrix->pattern->csr.rows;
    REQUIRE(nodes == 0 || block_size == 0 || nodes * block_size == rows,
            "there are coordinates for %" PRId64 " nodes, but the %d rows make %" PRId64
            " with a block size of %" PRId64,
            nodes, rows, rows / block_size, block_size);
    return STRATA_OK;
}

strata_status strata_matrix_set_block_size(strata_matrix *matrix, int64_t block_size)
{
    TRY(matrix_require_square(matrix, "a block size"));
    TRY(check_count(block_size, "block_size"));
    const int32_t rows = matrix->pattern->csr.rows;
    REQUIRE(block_size == 0 || rows % block_size == 0,
            "block_size is %" PRId64 ", which does not divide the %d rows", block_size, rows);
    TRY(check_nodes(matrix, matrix->facts.coordinates.rows, block_size));
    TRY(ON_DEVICE(matrix->context, pattern_use_blocks(matrix->pattern, (int32_t)block_size)));
    matrix->facts.block_size = (int32_t)block_size;
    return STRATA_OK;
}

strata_status matrix_block_size(const strata_matrix *matrix, int32_t *block_size)
{
    *block_size = stated_block_size(matrix);
    if (*block_size == 0 && matrix->pattern->block_size == 0) {
        int32_t found = 0;
        TRY(find_block_size(matrix->context, matrix->pattern->csr, &found));
        matrix->pattern->block_size = found;
    }
    *block_size = *block_size > 0 ? *block_size : matrix->pattern->block_size;
    return STRATA_OK;
}

strata_status strata_matrix_get_block_size(const strata_matrix *matrix, int64_t *block_size)
{
    TRY(matrix_require_square(matrix, "a block size"));
    REQUIRE_GIVEN(block_size);
    int32_t found = 0;
    TRY(ON_DEVICE(matrix->context, matrix_block_size(matrix, &found)));
    *block_size = found;
    return STRATA_OK;
}

/* Centres the points and scales them into [-1, 1]. Rotations about a far origin would be nearly
 * parallel to translations. */
static int64_t centre(double *points, int64_t nodes, int64_t dimensions)
{
    double middle[MOST_DIMENSIONS] = {0};
    double radius = DBL_MIN;
    for (int64_t axis = 0; axis < dimensions; axis++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (int64_t node = 0; node < nodes; node++) {
            least = fmin(least, points[node * dimensions + axis]);
            most = fmax(most, points[node * dimensions + axis]);
        }
        middle[axis] = least / 2 + most / 2;
        radius = fmax(radius, most / 2 - least / 2);
    }
    for (int64_t k = 0; k < nodes * dimensions; k++) {
        points[k] = (points[k] - middle[k % dimensions]) / radius;
    }
    return dimensions;
}

/* Divides each column by its largest magnitude, so that no square overflows. */
static void normalize_columns(double *table, int64_t rows, int64_t columns)
{
    double largest[MOST_PARTS] = {0};
    for (int64_t k = 0; k < rows * columns; k += columns) {
        for (int64_t j = 0; j < columns; j++) {
            largest[j] = fabs(table[k + j]) > largest[j] ? fabs(table[k + j]) : largest[j];
        }
    }
    for (int64_t k = 0; k < rows * columns; k += columns) {
        for (int64_t j = 0; j < columns; j++) {
            table[k + j] /= largest[j] > 0 ? largest[j] : 1;
        }
    }
}

/* Drops linearly dependent columns, since each one that stays adds an unknown to every coarse
 * node. */
static int64_t drop_dependent(double *table, int64_t rows, int64_t columns)
{
    double gram[MOST_PARTS * MOST_PARTS] = {0};
    normalize_columns(table, rows, columns);
    for (const double *row = table; row < table + rows * columns; row += columns) {
        for (int64_t i = 0; i < columns; i++) {
            for (int64_t j = i; j < columns; j++) {
                gram[i * columns + j] += row[i] * row[j];
            }
        }
    }
    factor_gram(gram, (int32_t)columns);
    int64_t kept = 0;
    for (int64_t row = 0; row < rows && columns > 0; row++) {
        for (int64_t j = 0; j < columns; j++) {
            table[kept] = table[row * columns + j];
            kept += gram[j * columns + j] > 0;
        }
    }
    return rows > 0 ? kept / rows : 0;
}

/* Changes a table in place, and gives the columns that are left. */
typedef int64_t (*Preparation)(double *table, int64_t rows, int64_t columns);

static size_t table_bytes(Table table)
{
    return sizeof(double) * (size_t)table.rows * (size_t)table.columns;
}

static strata_status store_table(strata_matrix *matrix, Table host, Table *table)
{
    const void *values = table->values;
    TRY(replace_fact(matrix, host.values, table_bytes(host), &values));
    *table = values != NULL ? (Table){host.rows, host.columns, values} : (Table){0};
    return STRATA_OK;
}

/* Tables are real, so a complex vector is stored as its real and its imaginary part. */
static strata_status take_table(Arena *scratch, strata_matrix *matrix, GivenColumns given,
                                Preparation prepare, Table *table)
{
    Number *numbers = NULL;
    TRY(read_given_columns(scratch, matrix, given, &numbers));
    const int64_t count = given.rows * given.columns;
    int64_t parts = 1;
    for (int64_t k = 0; k < count; k++) {
        parts = imaginary_part(numbers[k]) != 0 ? 2 : parts;
    }
    REQUIRE(parts == 1 || prepare != centre, "the coordinates have imaginary parts");
    double *host = (double *)numbers;
    for (int64_t k = 0; k < count && parts == 1; k++) {
        host[k] = host[2 * k];
    }
    const int64_t columns = prepare(host, given.rows, parts * given.columns);
    REQUIRE(columns <= STRATA_MAX_NULL_VECTORS,
            "the real and imaginary parts of the vectors are %" PRId64
            " independent ones, past the limit of %d",
            columns, STRATA_MAX_NULL_VECTORS);
    return store_table(matrix, (Table){(int32_t)given.rows, (int32_t)columns, host}, table);
}

static strata_status set_table(strata_matrix *matrix, GivenColumns given, Preparation prepare,
                               Table *table)
{
    Arena scratch = {.context = matrix->context};
    return ON_DEVICE(matrix->context,
                     arena_release(&scratch, take_table(&scratch, matrix, given, prepare, table)));
}

strata_status strata_matrix_set_coordinates(strata_matrix *matrix, strata_memory memory,
                                            strata_layout layout, int64_t nodes, int64_t dimensions,
                                            const void *coordinates)
{
    TRY(matrix_require_square(matrix, "a set of coordinates"));
    TRY(check_count(nodes, "nodes"));
    const int32_t rows = matrix->pattern->csr.rows;
    REQUIRE(nodes == 0 || dimensions == 2 || dimensions == MOST_DIMENSIONS,
            "dimensions is %" PRId64 ", but coordinates have 2 or 3 columns", dimensions);
    TRY(check_nodes(matrix, nodes, matrix->facts.block_size));
    REQUIRE(nodes == 0 || (nodes <= rows && rows % nodes == 0),
            "there are coordinates for %" PRId64 " nodes, which cannot share the %d rows equally",
            nodes, rows);
    const GivenColumns given = {"coordinates", memory, layout, nodes, nodes > 0 ? dimensions : 0,
                                coordinates};
    return set_table(matrix, given, centre, &matrix->facts.coordinates);
}

strata_status strata_matrix_set_near_null(strata_matrix *matrix, strata_memory memory,
                                          strata_layout layout, int64_t rows, int64_t count,
                                          const void *vectors)
{
    TRY(matrix_require_square(matrix, "a near-null vector"));
    const GivenColumns given = {"vectors", memory, layout, rows, count, vectors};
    TRY(check_given_vectors(matrix, given));
    return set_table(matrix, given, drop_dependent, &matrix->facts.near_null);
}

/* Restricts the vectors to field 0, and drops those that vanish there, as a constant pressure
 * does. */
static strata_status inherit(Arena *scratch, strata_matrix *block, Table whole, Fields fields)
{
    double *host = HOST_ARRAY_IN(scratch, double, (int64_t)whole.rows *whole.columns);
    int32_t *ranks = HOST_ARRAY_IN(scratch, int32_t, (size_t)whole.rows + 1);
    TRY(arena_status(scratch));
    TRY(host_copy(block->context, host, whole.values, table_bytes(whole)));
    TRY(host_copy(block->context, ranks, fields.ranks, sizeof *ranks * ((size_t)whole.rows + 1)));
    fields.ranks = ranks;
    double *next = host;
    for (int32_t row = 0; row < whole.rows; row++) {
        for (int32_t j = 0; j < whole.columns && field_of(fields, row) == 0; j++) {
            *next++ = host[(int64_t)row * whole.columns + j];
        }
    }
    const int64_t columns = drop_dependent(host, fields.rows[0], whole.columns);
    return store_table(block, (Table){fields.rows[0], (int32_t)columns, host},
                       &block->facts.near_null);
}

strata_status matrix_inherit_near_null(strata_matrix *block, const strata_matrix *whole,
                                       Fields fields)
{
    const Table vectors = whole->facts.near_null;
    Arena scratch = {.context = block->context};
    return vectors.values != NULL
               ? arena_release(&scratch, inherit(&scratch, block, vectors, fields))
               : STRATA_OK;
}
