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
