#include "support/node_blocks.h"

#include <math.h>

enum { LINKS_MADE = 4 };

HostCsr random_graph(int32_t nodes, int32_t hub_links, bool is_symmetric)
{
    const int64_t most = (2 * LINKS_MADE + 1) * (int64_t)nodes + 2 * (int64_t)hub_links;
    int32_t *from = HOST_ARRAY(int32_t, most);
    int32_t *to = HOST_ARRAY(int32_t, most);
    int32_t count = 0;
    for (int32_t node = 0; node < nodes; node++) {
        from[count] = to[count] = node;
        count++;
        for (int32_t k = 0; k < LINKS_MADE + (node == nodes / 2 ? hub_links : 0); k++) {
            from[count] = to[count + 1] = node;
            to[count] = from[count + 1] = random_below(nodes);
            count += is_symmetric || random_below(4) > 0 ? 2 : 1;
        }
    }
    const strata_coo triplets = {.size = sizeof triplets,
                                 .rows = nodes,
                                 .cols = nodes,
                                 .nnz = count,
                                 .row_indices = from,
                                 .col_indices = to,
                                 .values = HOST_ARRAY(Value, count),
                                 .type = fixture.type};
    strata_matrix *matrix = NULL;
    OK(strata_matrix_assemble(fixture.context, &triplets, &matrix));
    return read_back(keep_matrix(matrix));
}

static int32_t length_of(HostCsr csr, int32_t row)
{
    return row < csr.rows ? csr.offsets[row + 1] - csr.offsets[row] : 0;
}

HostCsr blocks_on(HostCsr graph, int32_t size)
{
    HostCsr csr = empty_csr(graph.rows * size, graph.cols * size, (int64_t)graph.nnz * size * size);
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t node = row / size;
        for (int32_t e = graph.offsets[node]; e < graph.offsets[node + 1]; e++) {
            const int32_t other = graph.columns[e];
            const double neighbours = size * fmax(length_of(graph, node), length_of(graph, other));
            for (int32_t column = other * size; column < (other + 1) * size; column++) {
                append_entry(&csr, column,
                             column == row ? turned(2 + random_unit() / 2, 0.3)
                                           : turned((random_unit() - 0.6) / neighbours, 1.5));
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr with_rows_rotated(HostCsr csr, int32_t size)
{
    HostCsr rotated = empty_csr(csr.rows, csr.cols, csr.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t source = row - row % size + (row + 1) % size;
        for (int32_t e = csr.offsets[source]; e < csr.offsets[source + 1]; e++) {
            append_entry(&rotated, csr.columns[e], csr.columns[e] == row ? 0 : csr.values[e]);
        }
        end_row(&rotated, row);
    }
    return rotated;
}

HostCsr with_holes(HostCsr csr, int32_t period, bool as_zeros)
{
    HostCsr holed = empty_csr(csr.rows, csr.cols, csr.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const bool is_hole = e % period == 1 && csr.columns[e] != row;
            if (!is_hole || as_zeros) {
                append_entry(&holed, csr.columns[e], is_hole ? 0 : csr.values[e]);
            }
        }
        end_row(&holed, row);
    }
    return holed;
}

strata_matrix *matrix_of_blocks(HostCsr csr, int32_t size)
{
    return matrix_with_facts((Physics){.csr = csr, .block_size = size});
}
