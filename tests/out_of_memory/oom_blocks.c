/* Block CSR and factors by blocks, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/direct.h"
#include "support/node_blocks.h"

TEST(block_csr_in_and_out, F64_ONLY)
{
    strata_csr arrays = host_arrays(DENSE(2, 2, 1, 1, 0, 1));
    arrays.values = to_typed(cosines(12), 12);
    arrays.block_size = 2;
    arrays.transposed_use = 1;
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_create, fixture.context, &arrays);
        note_matrix(matrix);
        int64_t blocks = 0;
        ATTEMPT(strata_matrix_count_blocks(matrix, 1, &blocks));
        note_bytes(&blocks, sizeof blocks);
        double values[16];
        ATTEMPT(strata_matrix_export_blocks(matrix, 4, STRATA_ROW_MAJOR, STRATA_I32, 0, STRATA_HOST,
                                            NULL, NULL, values));
        note_values(from_typed(values, COUNT_OF(values)), COUNT_OF(values));
    }
}

/* The third has one wide level, which the GPU sweeps by node. The last has a node with more blocks
 * than a team has room for. */
TEST_EACH(factors_by_blocks, F64_ONLY, 4)
{
    static const char *const settings[] = {"precond=jacobi", "precond=ic precond.fill=1",
                                           "precond=ilu", "precond=dilu"};
    const HostCsr graphs[] = {random_graph(6, 0, true), random_graph(6, 0, true),
                              tridiagonal(800, 0, 1, 0), arrow(30, 1)};
    const HostCsr csr = blocks_on(graphs[run], 4);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        ATTEMPT(strata_matrix_set_block_size(matrix, 4));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        settings[run]);
        const void *b = to_device(cosines(csr.rows), csr.rows);
        void *x = device_nans(csr.rows);
        ATTEMPT(strata_precond_apply(precond, STRATA_TRANSPOSED, b, x));
        note_vector(x, csr.rows);
    }
}

/* It has so many entries that its block size is looked for at once. */
TEST(blocks_that_an_import_finds, F64_ONLY)
{
    strata_csr arrays = device_arrays(blocks_on(tridiagonal(1400, 1, 1, 1), 8));
    const void *x = to_device(cosines(arrays.rows), arrays.rows);
    void *y = device_nans(arrays.rows);
    while (next_shortage()) {
        strata_matrix *matrix = NULL;
        ATTEMPT_TO_MAKE(matrix, keep_matrix, strata_matrix_borrow, fixture.context, &arrays);
        ATTEMPT(strata_matrix_apply(matrix, STRATA_TRANSPOSED, 1, x, 0, y));
        note_vector(y, arrays.rows);
    }
}
