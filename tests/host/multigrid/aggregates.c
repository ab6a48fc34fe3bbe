/* Multigrid's aggregation on its own. */
#include "support/physics.h"

static int32_t *aggregates_of(const strata_matrix *a, int32_t nodes, int32_t block_size,
                              double strength, int64_t *count)
{
    int32_t *aggregates = HOST_ARRAY(int32_t, nodes);
    OK(strata_multigrid_find_aggregates(a, block_size, strength, STRATA_I32, 0, STRATA_HOST,
                                        aggregates, count));
    return aggregates;
}

TEST_EACH(they_are_those_of_the_first_coarse_level, EVERYWHERE, 3)
{
    static const char *const names[] = {"porous", "recirculating", "beam"};
    const int32_t sizes[] = {12, 40, 4};
    const Physics system = physics(names[run], sizes[run], 0);
    const int32_t block_size = run < 2 ? 1 : 3;
    const int32_t nodes = system.csr.rows / block_size;
    const strata_matrix *a = matrix_with_facts(system);
    strata_multigrid_info info = {.size = sizeof info};
    OK(strata_multigrid_get_info(make_precond(a, STRATA_PRECOND_AMG), &info));

    int64_t count = 0;
    const int32_t *aggregates = aggregates_of(a, nodes, block_size, 0, &count);
    ASSERT_EQUAL(count * (run < 2 ? 1 : 6), info.rows[1]);
    bool *is_used = HOST_ARRAY(bool, count);
    int64_t used = 0;
    for (int32_t node = 0; node < nodes; node++) {
        const int32_t aggregate = aggregates[node];
        ck_assert(aggregate >= -1 && aggregate < count);
        if (aggregate >= 0 && !is_used[aggregate]) {
            is_used[aggregate] = true;
            used++;
        }
    }
    ASSERT_EQUAL(used, count);
}

TEST(they_follow_the_strong_couplings, EVERYWHERE)
{
    enum { EDGE = 12, CELLS = EDGE * EDGE };
    const strata_matrix *a = make_matrix(diffusion(EDGE, 1, 0.1));
    for (int weak_ones_count = 0; weak_ones_count < 2; weak_ones_count++) {
        int64_t count = 0;
        const int32_t *aggregates = aggregates_of(a, CELLS, 1, weak_ones_count ? 0.05 : 0, &count);
        bool crosses_lines = false;
        for (int32_t cell = EDGE; cell < CELLS; cell++) {
            crosses_lines |= aggregates[cell] == aggregates[cell - EDGE];
        }
        ASSERT_EQUAL(crosses_lines, weak_ones_count);
    }
}

/* The second matrix leaves every node to the smoother. */
TEST_EACH(they_come_in_the_index_form_asked_for, F64_ONLY, 2)
{
    enum { NODES = 40 };
    const strata_matrix *a = make_matrix(tridiagonal(NODES, -1, run == 0 ? 2 : 100, -1));
    int64_t count = 0;
    const int32_t *from_zero = aggregates_of(a, NODES, 1, 0, &count);
    int64_t from_one[NODES] = {0};
    OK(strata_multigrid_find_aggregates(a, 1, 0, STRATA_I64, 1, STRATA_HOST, from_one, &count));
    for (int32_t node = 0; node < NODES; node++) {
        ASSERT_EQUAL(from_one[node], from_zero[node] + 1);
    }
}

/* The last blocks are so empty that they are not worth padding. */
TEST_EACH(a_dominant_diagonal_needs_none, EVERYWHERE, 3)
{
    const int32_t block_sizes[] = {1, 2, 20};
    const int32_t nodes = 40 / block_sizes[run];
    int64_t count = -1;
    const int32_t *aggregates = aggregates_of(make_matrix(tridiagonal(40, -1, 100, -1)), nodes,
                                              block_sizes[run], 0, &count);
    ASSERT_EQUAL(count, 0);
    for (int32_t node = 0; node < nodes; node++) {
        ASSERT_EQUAL(aggregates[node], -1);
    }
}
