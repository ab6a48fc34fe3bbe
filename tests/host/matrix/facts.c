/* Finding the block size, and keeping facts. */
#include "support/physics.h"

#include <math.h>

static int64_t block_size_of(const strata_matrix *matrix)
{
    int64_t size = 0;
    OK(strata_matrix_get_block_size(matrix, &size));
    return size;
}

/* Each entry becomes a full block. */
static HostCsr with_blocks(HostCsr graph, int32_t size)
{
    HostCsr csr = empty_csr(size * graph.rows, size * graph.rows, (int64_t)size * size * graph.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t k = size * graph.offsets[row / size]; k < size * graph.offsets[row / size + 1];
             k++) {
            append_entry(&csr, size * graph.columns[k / size] + k % size, 1);
        }
        end_row(&csr, row);
    }
    return csr;
}

TEST_EACH(the_pattern_shows_the_block_size, F64_ONLY, 8)
{
    ASSERT_EQUAL(block_size_of(make_matrix(with_blocks(gallery_csr("grid2d", 24), run + 1))),
                 run + 1);
    ASSERT_EQUAL(block_size_of(make_matrix(with_blocks(gallery_csr("mesh-shuffled", 6), run + 1))),
                 run + 1);
}

TEST(scalar_problems_and_bands_have_no_blocks, F64_ONLY)
{
    ASSERT_EQUAL(block_size_of(make_matrix(physics("lattice", 6, 0).csr)), 3);
    const HostCsr scalar[] = {
        gallery_csr("band", 2400),   gallery_csr("grid3d-27", 12), physics("quadratic", 6, 0).csr,
        tridiagonal(840, -1, 2, -1), tridiagonal(840, 0, 1, 0),    DENSE(2, 2, 1, 1, 1, 1),
        empty_csr(0, 0, 0)};
    for (int k = 0; k < COUNT_OF(scalar); k++) {
        describe("matrix %d", k);
        ASSERT_EQUAL(block_size_of(make_matrix(scalar[k])), 1);
    }
}

TEST(facts_outlast_updates_and_failures_and_can_be_withdrawn, EVERYWHERE)
{
    const Physics system = truss(24, true);
    const int32_t n = system.csr.rows;
    const int64_t bare = summary_of(precond_from(make_matrix(system.csr), "precond=amg")).rows[1];
    strata_matrix *matrix = matrix_with_facts(system);
    const int64_t informed = summary_of(precond_from(matrix, "precond=amg")).rows[1];
    ck_assert_int_ne(informed, bare);

    set_values(matrix, scaled_csr(system.csr, 2));
    system.coordinates[2 * 7 + 1] = NAN;
    REFUSED(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_ROW_MAJOR, n / 2, 2,
                                          to_typed(system.coordinates, n)),
            "row 7 ");
    REFUSED(strata_matrix_set_block_size(matrix, 3), "576 nodes, but the 1152 rows make 384");
    ASSERT_EQUAL(summary_of(precond_from(matrix, "precond=amg")).rows[1], informed);

    OK(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 0, 0, NULL));
    ASSERT_EQUAL(summary_of(precond_from(matrix, "precond=amg")).rows[1], bare);
}

TEST(a_preconditioners_own_block_size_wins, F64_ONLY)
{
    const Physics system = truss(24, true);
    strata_matrix *scalar = make_matrix(system.csr);
    OK(strata_matrix_set_block_size(scalar, 1));
    ASSERT_EQUAL(block_size_of(scalar), 1);
    ASSERT_EQUAL(summary_of(precond_from(matrix_with_facts(system),
                                         "precond=amg precond.unknowns_per_node=1"))
                     .nnz[1],
                 summary_of(precond_from(scalar, "precond=amg")).nnz[1]);
}
