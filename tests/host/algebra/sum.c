/* C = alpha op(A) + beta op(B), and where their entries go. */
#include "support/algebra.h"

static strata_matrix *row_of(const int32_t *columns, int32_t count, int32_t base)
{
    const int32_t offsets[] = {base, base + count};
    return create_matrix((strata_csr){.size = sizeof(strata_csr),
                                      .rows = 1,
                                      .cols = 3,
                                      .nnz = count,
                                      .row_offsets = offsets,
                                      .col_indices = columns,
                                      .values = to_typed(VECTOR(1, 2, 4), count),
                                      .type = fixture.type,
                                      .base = base});
}

TEST(maps_follow_the_callers_order_and_ignore_the_base, EVERYWHERE)
{
    const strata_matrix *a = row_of((const int32_t[]){2, 0, 2}, 3, 0);
    const strata_matrix *b = row_of((const int32_t[]){2, 3}, 2, 1);
    const strata_matrix *c = sum_of(a, b);
    ASSERT_MATRIX(c, DENSE(1, 3, 2, 1, 7), 0);
    int32_t maps[5] = {0};
    int32_t *on_device = upload(maps, 5, sizeof *maps);
    OK(strata_matrix_add_maps(c, a, b, STRATA_I32, 0, STRATA_DEVICE, on_device, NULL));
    ASSERT_INDICES(on_device, 2, 0, 2, 0, 0);
    OK(strata_matrix_add_maps(c, a, b, STRATA_I32, 0, STRATA_HOST, maps, maps + 3));
    ASSERT_SAME_BYTES(maps, ((const int32_t[]){2, 0, 2, 1, 2}), sizeof maps);
}

TEST(a_zero_alpha_keeps_its_entries, EVERYWHERE)
{
    HostCsr wanted = DENSE(1, 3, 1, 3, 6);
    wanted.values[0] = 0;
    ASSERT_MATRIX(MADE(strata_matrix_add, 0, STRATA_PLAIN, make_matrix(DENSE(1, 3, 5, 5, 0)), 3,
                       STRATA_PLAIN, make_matrix(DENSE(1, 3, 0, 1, 2))),
                  wanted, 0);
}

static const int32_t shapes[][4] = {
    {0, 0, 0, 0},       {3, 0, 0, 0},        {0, 3, 0, 0},        {1, 1, 99, 99},
    {2048, 1, 0, 0},    {9000, 5, 1, 0},     {1025, 1, 99, 99},   {1, 9000, 99999, 99999},
    {700, 40, 200, 60}, {3000, 9000, 9, 80}, {40, 9000, 0, 9000}, {30, 7000, 9000, 9000},
};

TEST_EACH(sums_with_their_patterns_maps_and_updates, EVERYWHERE, 2 * COUNT_OF(shapes))
{
    const int32_t *shape = shapes[run / 2];
    const strata_op ops[] = {op_in_turn(run % 2 == 1 && run % 3 != 0, run / 6),
                             op_in_turn(run % 2 == 1 && run % 3 != 1, run / 6 + 1)};
    HostCsr given[2];
    strata_matrix *terms[2];
    int32_t *maps[2];
    for (int k = 0; k < 2; k++) {
        given[k] = host_op(ops[k], with_integers(random_csr(shape[0], shape[1], shape[2 + k])));
        terms[k] = make_matrix(given[k]);
        maps[k] = HOST_ARRAY(int32_t, given[k].nnz);
    }
    const HostCsr wanted = host_add(2, host_op(ops[0], given[0]), -3, host_op(ops[1], given[1]));
    ASSERT_MATRIX(MADE(strata_matrix_add, 2, ops[0], terms[0], -3, ops[1], terms[1]), wanted, 0);

    strata_matrix *c = MADE(strata_matrix_add_pattern, ops[0], terms[0], ops[1], terms[1]);
    ASSERT_MATRIX(c, scaled_csr(wanted, 0), 0);
    set_values(terms[1], scaled_csr(given[1], -3));
    const int64_t requests = allocations();
    OK(strata_matrix_add_update(c, 2, terms[0], 1, terms[1]));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_MATRIX(c, wanted, 0);

    OK(strata_matrix_add_maps(c, terms[0], terms[1], STRATA_I32, 0, STRATA_HOST, maps[0], maps[1]));
    Value *scattered = filled(0, wanted.nnz);
    for (int k = 0; k < 2; k++) {
        for (int32_t e = 0; e < given[k].nnz; e++) {
            scattered[maps[k][e]] += (k == 0 ? 2 : -3) * under_op(ops[k], given[k].values[e]);
        }
    }
    ASSERT_CLOSE(scattered, wanted.values, wanted.nnz, 0);
}

/* On the GPU a chunk has 2,048 rows and entries, and with up to 1,024 of them no scan is run. */
TEST_EACH(sums_around_the_most_chunks_without_a_scan, GPU_ONLY | F64_ONLY, 2)
{
    const int32_t rows = 524000 + 1000 * run;
    const HostCsr a = tridiagonal(rows, 1, 2, 0);
    const HostCsr b = tridiagonal(rows, 0, 0, 3);
    ASSERT_MATRIX(sum_of(make_matrix(a), make_matrix(b)), tridiagonal(rows, 1, 2, 3), 0);
}

TEST(a_sum_repeats_its_bits, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(random_csr(500, 500, 300));
    strata_matrix *c = MADE(strata_matrix_add, 0.1, STRATA_PLAIN, a, 0.7, STRATA_TRANSPOSED, a);
    const HostCsr first = read_back(c);
    OK(strata_matrix_add_update(c, 0.1, a, 0.7, a));
    ASSERT_SAME_BYTES(read_back(c).values, first.values, sizeof(Value) * (size_t)first.nnz);
}

static strata_csr block_arrays(HostCsr graph, int32_t size, strata_layout layout,
                               const Value *values)
{
    strata_csr arrays = host_arrays(graph);
    arrays.values = to_typed(values, (int64_t)graph.nnz * size * size);
    arrays.block_size = size;
    arrays.block_layout = layout;
    return arrays;
}

TEST(the_map_of_block_csr_goes_block_by_block, EVERYWHERE)
{
    const strata_matrix *a =
        create_matrix(block_arrays(DENSE(1, 2, 1, 1), 2, STRATA_COLUMN_MAJOR, filled(1, 8)));
    int32_t map[8];
    OK(strata_matrix_add_maps(sum_of(a, a), a, a, STRATA_I32, 0, STRATA_HOST, map, NULL));
    ASSERT_SAME_BYTES(map, ((const int32_t[]){0, 4, 1, 5, 2, 6, 3, 7}), sizeof map);
}

/* In either layout, transposed or not, with blocks in order or unsorted and repeated. */
TEST_EACH(the_map_of_block_csr_scatters_its_values_into_the_sum, EVERYWHERE, 8)
{
    enum { SIZE = 3 };
    const strata_layout layout = run % 2 == 0 ? STRATA_COLUMN_MAJOR : STRATA_ROW_MAJOR;
    const strata_op op = run / 2 % 2 == 0 ? STRATA_PLAIN : STRATA_TRANSPOSED;
    const HostCsr graph = random_csr(20, 9, 9);
    for (int32_t e = 0; run >= 4 && e < graph.nnz; e++) {
        graph.columns[e] = random_below(graph.cols);
    }
    const int32_t count = graph.nnz * SIZE * SIZE;
    const Value *values = with_integers(csr_from_dense(1, count, filled(1, count))).values;
    const strata_matrix *a = create_matrix(block_arrays(graph, SIZE, layout, values));
    const strata_matrix *b = make_matrix(random_csr(graph.rows * SIZE, graph.cols * SIZE, 9));
    const strata_matrix *c = MADE(strata_matrix_add, 0, op, b, 1, op, a);

    int32_t *map = HOST_ARRAY(int32_t, count);
    OK(strata_matrix_add_maps(c, b, a, STRATA_I32, 0, STRATA_HOST, NULL, map));
    const HostCsr sum = read_back(c);
    Value *scattered = filled(0, sum.nnz);
    for (int32_t k = 0; k < count; k++) {
        scattered[map[k]] += values[k];
    }
    ASSERT_CLOSE(scattered, sum.values, sum.nnz, 0);
}
