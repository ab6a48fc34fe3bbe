/* Block CSR and factors by blocks, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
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
        double values[16];
        ATTEMPT(strata_matrix_export_blocks(matrix, 4, STRATA_ROW_MAJOR, STRATA_I32, 0, STRATA_HOST,
                                            NULL, NULL, values));
        note_values(from_typed(values, COUNT_OF(values)), COUNT_OF(values));
    }
}

/* The last has one wide level, which the GPU sweeps by node. */
TEST_EACH(factors_by_blocks, F64_ONLY, 3)
{
    static const char *const settings[] = {"precond=jacobi", "precond=ic precond.fill=1",
                                           "precond=ilu"};
    const HostCsr csr =
        blocks_on(run < 2 ? random_graph(6, 0, true) : tridiagonal(800, 0, 1, 0), 4);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        ATTEMPT(strata_matrix_set_block_size(matrix, 4));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        settings[run]);
        const void *b = to_device(cosines(csr.rows), csr.rows);
        void *x = device_nans(csr.rows);
        ATTEMPT(strata_precond_apply(precond, STRATA_TRANSPOSED, b, x));
        note_vector(x, 8);
    }
}
