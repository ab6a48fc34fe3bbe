/* Bad arguments for the facts on a matrix. */
#include "arguments/faults.h"
#include "support/physics.h"

#define COLUMNS(memory, layout, array) \
    TAG(memory, STRATA_DEVICE), TAG(layout, STRATA_ROW_MAJOR), DEVICE_ARRAY(array), \
        MISFIT(array, to_device(filled(INFINITY, 8), 8), "row 0 ")

#define VECTORS(matrix, memory, layout, rows, count, vectors) \
    SQUARE(matrix), COLUMNS(memory, layout, vectors), \
        MISFIT(rows, 5, "rows is 5 for the vectors, but the matrix has 4"), \
        TAG(count, STRATA_MAX_NULL_VECTORS)

TEST(stating_facts, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(neumann(2, 1));
    int64_t *block_size = &(int64_t){0};
    REFUSES(strata_matrix_get_block_size(matrix, block_size), SQUARE(matrix), GIVEN(block_size));

    strata_memory memory = STRATA_DEVICE;
    strata_layout layout = STRATA_ROW_MAJOR;
    int64_t nodes = 2;
    int64_t dimensions = 2;
    void *coordinates = DEVICE_VECTOR(0, 0, 1, 2);
    REFUSES(strata_matrix_set_coordinates(matrix, memory, layout, nodes, dimensions, coordinates),
            SQUARE(matrix), COLUMNS(memory, layout, coordinates), COUNT(nodes),
            MISFIT(nodes, 3, "3 nodes, which cannot share the 4 rows"),
            WRONG(dimensions, 4, "is 4"));

    int64_t rows = 4;
    int64_t count = 1;
    void *vectors = DEVICE_VECTOR(1, 1, 1, 1);
    REFUSES(strata_matrix_set_near_null(matrix, memory, layout, rows, count, vectors),
            VECTORS(matrix, memory, layout, rows, count, vectors));
    REFUSES(strata_matrix_set_null_space(matrix, memory, layout, rows, count, vectors),
            VECTORS(matrix, memory, layout, rows, count, vectors),
            MISFIT(vectors, DEVICE_VECTOR(1, 1, 1, 1.01), "does not annihilate"));
    REFUSES(strata_matrix_set_constant_null_space(matrix), SQUARE(matrix),
            MISFIT(matrix, make_matrix(matrix_t()), "does not annihilate"));
}

TEST(stating_a_block_size, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    int64_t block_size = 3;
    REFUSES(strata_matrix_set_block_size(matrix, block_size), SQUARE(matrix), COUNT(block_size),
            WRONG(block_size, 2, "is 2, which does not divide the 3 rows"));
}

static void *fields_of(int32_t first, int32_t second, int32_t third)
{
    return upload((const int32_t[]){first, second, third}, 3, sizeof first);
}

TEST(stating_fields_and_a_schur_matrix, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_memory memory = STRATA_DEVICE;
    int64_t rows = 3;
    void *fields = fields_of(0, 1, 0);
    REFUSES(strata_matrix_set_fields(matrix, memory, rows, fields), SQUARE(matrix),
            TAG(memory, STRATA_DEVICE), DEVICE_ARRAY(fields),
            MISFIT(rows, 2, "rows is 2 for the fields, but the matrix has 3"),
            MISFIT(rows, -3, "rows is -3"),
            MISFIT(fields, fields_of(0, 2, 1), "is 2, but must be 0 or 1"),
            MISFIT(fields, fields_of(0, 0, 0), "field 1 is empty"),
            MISFIT(fields, fields_of(1, 1, 1), "field 0 is empty"));

    strata_matrix *schur = make_matrix(DENSE(1, 1, 2));
    REFUSES(strata_matrix_set_schur_matrix(matrix, schur), SQUARE(matrix),
            MISFIT(schur, oblong(), "square"), MISFIT(schur, t_in_another_context(), "context"),
            MISFIT(schur, t_of_another_type(), "type"),
            MISFIT(schur, matrix, "has 3 rows, but field 1 has 1"));
    REFUSED(strata_matrix_set_fields(matrix, memory, rows, fields_of(0, 1, 1)),
            "has 1 rows, but field 1 has 2");

    OK(strata_matrix_set_fields(matrix, memory, 0, NULL));
    REFUSED(strata_matrix_set_schur_matrix(matrix, matrix), "only a part");
}
