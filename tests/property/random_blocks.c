/* Block CSR, and products and factorizations by blocks, against the same matrix in scalars. */
#include "property/applications.h"
#include "property/texts.h"
#include "support/node_blocks.h"
#include "support/orders.h"

static int32_t draw_block_size(void)
{
    const int32_t size = one_in(5) ? 9 + random_below(26) : 2 + random_below(7);
    note("blocks of %d", size);
    return size;
}

/* The values of a matrix of full blocks, block after block. */
static Value *by_blocks(HostCsr graph, HostCsr csr, int32_t size, strata_layout layout)
{
    const Triplet *blocks = triplets_of(graph, 0);
    Value *values = HOST_ARRAY(Value, csr.nnz);
    for (int32_t k = 0; k < csr.nnz; k++) {
        const Triplet block = blocks[k / size / size];
        const int32_t within[] = {k / size % size, k % size};
        values[k] = value_at(csr, block.row * size + within[layout != STRATA_ROW_MAJOR],
                             block.column * size + within[layout == STRATA_ROW_MAJOR]);
    }
    return values;
}

static strata_layout random_layout(void)
{
    return one_in(2) ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR;
}

static void check_export(const strata_matrix *matrix, HostCsr graph, HostCsr csr, int32_t size)
{
    int64_t count = 0;
    OK(strata_matrix_count_blocks(matrix, size, &count));
    HOLDS(count == graph.nnz);
    const Form form = random_form();
    const strata_layout layout = random_layout();
    void *offsets = room_for_indices(form, graph.rows + 1);
    void *columns = room_for_indices(form, graph.nnz);
    void *values = placed_values(form.memory, filled(7, csr.nnz), csr.nnz);
    OK(strata_matrix_export_blocks(matrix, size, layout, form.index, form.base, form.memory,
                                   offsets, columns, values));
    ASSERT_SAME_BYTES(get_indices(form, offsets, graph.rows + 1), graph.offsets,
                      sizeof(int32_t) * ((size_t)graph.rows + 1));
    ASSERT_SAME_BYTES(get_indices(form, columns, graph.nnz), graph.columns,
                      sizeof(int32_t) * (size_t)graph.nnz);
    ASSERT_CLOSE(get_values(form.memory, values, csr.nnz), by_blocks(graph, csr, size, layout),
                 csr.nnz, 0);
}

static void check_product(strata_matrix *matrix, HostCsr csr)
{
    const strata_op op = one_in(2) ? STRATA_PLAIN : random_op();
    const Value *x = exact_values(op == STRATA_PLAIN ? csr.cols : csr.rows);
    ASSERT_CLOSE(matrix_result(matrix, op, x), host_product(csr, op, x),
                 op == STRATA_PLAIN ? csr.rows : csr.cols, 0);
}

PROPERTY(block_csr_is_its_expansion, EVERYWHERE, 16)
{
    const int32_t size = draw_block_size();
    const int32_t rows = random_size(6000 / size);
    const int32_t cols = one_in(2) ? rows : random_size(6000 / size);
    const HostCsr graph =
        draw_matrix((Shape){rows, cols, random_size(9), cols, 50000 / size / size});
    const HostCsr pattern = blocks_on(graph, size);
    const Form form = random_form();
    strata_csr arrays = noted_arrays(form, graph);
    arrays.block_size = size;
    arrays.block_layout = random_layout();
    strata_matrix *matrix = NULL;
    for (int turn = 0; turn < 2; turn++) {
        const HostCsr csr = with_exact_values(pattern);
        arrays.values =
            placed_values(form.memory, by_blocks(graph, csr, size, arrays.block_layout), csr.nnz);
        if (turn == 0) {
            matrix = create_matrix(arrays);
        } else {
            OK(strata_matrix_update(matrix, form.memory, arrays.values));
        }
        ASSERT_MATRIX(matrix, csr, 0);
        check_product(matrix, csr);
        check_export(matrix, graph, csr, size);
    }
}

/* There are enough nodes for the GPU to go by blocks, and some blocks are partly filled. */
PROPERTY(a_stated_block_size_changes_no_product, EVERYWHERE, 8)
{
    const int32_t size = 2 + random_below(7);
    const int32_t nodes = 512 + random_size(300);
    const HostCsr graph =
        draw_matrix((Shape){nodes, nodes, 1 + random_size(9), nodes, 60000 / size / size});
    const int32_t period = (int32_t)ANY_OF(5, 300, 3000, 1e9);
    const HostCsr pattern = with_holes(blocks_on(graph, size), period, false);
    const Input input = hand_over(with_exact_values(pattern));
    OK(strata_matrix_set_block_size(input.matrix, size));
    for (int turn = 0; turn < 2; turn++) {
        const HostCsr csr = with_exact_values(pattern);
        hand_over_values(input, csr);
        check_product(input.matrix, csr);
    }
}

static HostCsr draw_blocks(int32_t size, bool symmetric)
{
    const HostCsr graph = draw_nonempty_square(1 + 1500 / size / size, symmetric);
    return with_dominant_values(blocks_on(graph, size), false);
}

/* With absent entries as stored zeros, the scalar one has the same pattern. */
PROPERTY(factors_by_blocks_are_the_scalar_ones, EVERYWHERE, 16)
{
    const int32_t size = draw_block_size();
    const bool is_ic = one_in(3);
    const HostCsr full = draw_blocks(size, is_ic);
    const int32_t n = full.rows;
    const int32_t period = size > 2 && one_in(2) ? 7 : INT32_MAX;
    const char *text = text_of("precond=%s precond.unknowns_per_node=", is_ic ? "ic" : "ilu");
    const Input input = hand_over(with_holes(with_dominant_values(full, false), period, false));
    strata_precond *precond = precond_from(input.matrix, text_of("%s%d", text, size));
    OK(strata_precond_update(precond, renewed(input, with_holes(full, period, false))));
    const Application application = with_samples((Application){
        .precond = precond, .op = random_op(), .rows = n, .tolerance = 5 * fixture.tolerance});
    strata_precond *scalar =
        precond_from(make_matrix(with_holes(full, period, true)), text_of("%s1", text));
    ASSERT_CLOSE(application.x[0], precond_result(scalar, application.op, application.b[0], n), n,
                 application.tolerance);
    check_random_block(&application);
}

PROPERTY(the_order_of_a_nodes_equations_does_not_matter, EVERYWHERE, 16)
{
    const int32_t size = draw_block_size();
    const HostCsr csr = draw_blocks(size, false);
    const int32_t n = csr.rows;
    int32_t *rows = HOST_ARRAY(int32_t, n);
    for (int32_t first = 0; first < n; first += size) {
        const int32_t *within = random_order(size);
        for (int32_t k = 0; k < size; k++) {
            rows[first + k] = first + within[k];
        }
    }
    const char *text =
        text_of("precond=%s precond.unknowns_per_node=%d", any_word("jacobi ilu dilu"), size);
    note("%s", text);
    strata_precond *mixed = precond_from(hand_over(host_permute(csr, rows, NULL)).matrix, text);
    const Value *b = random_vector(n);
    ASSERT_CLOSE(precond_result(mixed, STRATA_PLAIN, gathered(b, rows, n), n),
                 precond_result(precond_from(make_matrix(csr), text), STRATA_PLAIN, b, n), n,
                 5 * fixture.tolerance);
}
