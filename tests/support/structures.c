#include "support/structures.h"

#include "support/solving.h"

#include <math.h>
#include <stdlib.h>

/* Undirected edges, each listed both ways. Repeats are allowed. */
typedef struct {
    int32_t nodes;
    int32_t count;
    int32_t *from;
    int32_t *to;
} Graph;

enum { MAX_EDGES = 1 << 23 };

static void join(Graph *graph, int32_t first, int32_t second)
{
    if (first < 0 || second < 0 || first >= graph->nodes || second >= graph->nodes) {
        return;
    }
    if (graph->count + 2 > MAX_EDGES) {
        ck_abort_msg("a structure has too many edges");
    }
    graph->from[graph->count] = graph->to[graph->count + 1] = first;
    graph->to[graph->count] = graph->from[graph->count + 1] = second;
    graph->count += 2;
}

static void scatter(Graph *graph, int32_t nodes, int32_t edges_a_node)
{
    graph->nodes = nodes;
    for (int32_t k = 0; k < nodes * edges_a_node; k++) {
        join(graph, k % nodes, random_below(nodes));
    }
}

static void band(Graph *graph, int32_t nodes, int32_t half_width)
{
    graph->nodes = nodes;
    for (int32_t k = 0; k < nodes * half_width; k++) {
        join(graph, k / half_width, k / half_width - 1 - k % half_width);
    }
}

/* Most rows are short, some reach far back with gaps, and now and then the chain breaks. */
static void skyline(Graph *graph, int32_t nodes, int32_t reach)
{
    graph->nodes = nodes;
    for (int32_t node = 0; node < nodes; node++) {
        const int32_t width =
            random_below(50) == 0 ? 0 : 1 + (int32_t)(pow(random_unit(), 3) * reach);
        for (int32_t back = 1; back <= width; back += 1 + random_below(2)) {
            join(graph, node, node - back);
        }
    }
}

/* Interleaved chains, with a few links up to thousands of rows back. */
static void chains(Graph *graph, int32_t nodes, int32_t count)
{
    graph->nodes = nodes;
    for (int32_t node = 0; node < nodes; node++) {
        join(graph, node, node - count);
        if (random_below(20) == 0) {
            join(graph, node, node - 1 - random_below(5000));
        }
    }
}

/* `ends` has bit 0 set for a full first row and column, and bit 1 for full last ones. */
static void arrow(Graph *graph, int32_t nodes, int32_t ends)
{
    graph->nodes = nodes;
    for (int32_t node = 0; node < nodes; node++) {
        join(graph, node, ends & 1 ? 0 : node);
        join(graph, node, ends & 2 ? nodes - 1 : node);
    }
}

static bool is_inside(int32_t coordinate, int32_t edge)
{
    return coordinate >= 0 && coordinate < edge;
}

/* The 5- and 9-point stencils are flat; the 7- and 27-point ones are solid. */
static void grid(Graph *graph, int32_t edge, int32_t points)
{
    const int32_t depth = points == 5 || points == 9 ? 1 : edge;
    graph->nodes = edge * edge * depth;
    for (int32_t node = 0; node < graph->nodes; node++) {
        for (int32_t earlier = 0; earlier < 13; earlier++) {
            const int32_t x = earlier % 3 - 1;
            const int32_t y = earlier / 3 % 3 - 1;
            const int32_t z = earlier / 9 - 1;
            if ((points > 7 || abs(x) + abs(y) + abs(z) == 1) && is_inside(node % edge + x, edge) &&
                is_inside(node / edge % edge + y, edge)) {
                join(graph, node, node + x + edge * (y + edge * z));
            }
        }
    }
}

enum { MESH, MESH_SHUFFLED, POWERLAW, ELASTIC };

static void gallery(Graph *graph, int32_t size, int32_t problem)
{
    static const char *const names[] = {"mesh", "mesh-shuffled", "powerlaw", "elastic3d"};
    const HostCsr csr = real_gallery_csr(names[problem], size);
    graph->nodes = csr.rows;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; csr.columns[e] < row; e++) {
            join(graph, row, csr.columns[e]);
        }
    }
}

/* Each length comes near the start, in the middle and near the end. */
static void add_long_rows(Graph *graph)
{
    static const int32_t lengths[] = {33, 129, 600, 5000};
    for (int k = 0; k < COUNT_OF(lengths); k++) {
        const int32_t stretch = (graph->nodes - 200) / lengths[k];
        const int32_t hubs[] = {7 + 20 * k, graph->nodes / 2 + 11 * k, graph->nodes - 3 - 20 * k};
        for (int32_t e = 0; e < lengths[k] * COUNT_OF(hubs); e++) {
            join(graph, hubs[e / lengths[k]],
                 100 + e % lengths[k] * stretch + random_below(stretch));
        }
    }
}

enum { LONG_ROWS = 1, UNSYMMETRIC = 2, NO_LOWER = 4, NO_UPPER = 8 };

typedef struct {
    const char *name;
    void (*connect)(Graph *graph, int32_t size, int32_t parameter);
    int32_t size;
    int32_t parameter;
    int changes;
} StructureSpec;

static const StructureSpec specs[] = {
    {"no rows", band, 0, 1, 0},
    {"one row", band, 1, 1, 0},
    {"band of 31", band, 31, 1, 0},
    {"band of 32", band, 32, 3, 0},
    {"dense 33", band, 33, 32, 0},
    {"band of 513", band, 513, 1, 0},
    {"band of 1025", band, 1025, 4, 0},
    {"random 31", scatter, 31, 1, 0},
    {"random 32", scatter, 32, 2, UNSYMMETRIC},
    {"random 33", scatter, 33, 1, 0},
    {"random 513", scatter, 513, 3, UNSYMMETRIC},
    {"random 1025", scatter, 1025, 2, 0},
    {"diagonal", band, 1025, 0, 0},

    {"random", scatter, 20011, 3, 0},
    {"random, fuller", scatter, 3001, 20, 0},
    {"random, unsymmetric", scatter, 9001, 5, UNSYMMETRIC},
    {"random, long rows", scatter, 9001, 2, LONG_ROWS},
    {"random, no lower", scatter, 4099, 4, NO_LOWER},
    {"mesh-shuffled", gallery, 21, MESH_SHUFFLED, 0},
    {"powerlaw", gallery, 8192, POWERLAW, 0},
    {"arrow up", arrow, 5003, 1, 0},
    {"arrow down", arrow, 5003, 2, 0},
    {"arrow both ways", arrow, 1500, 3, UNSYMMETRIC},

    {"5-point, small", grid, 11, 5, 0},
    {"5-point", grid, 181, 5, 0},
    {"9-point", grid, 97, 9, 0},
    {"7-point", grid, 29, 7, 0},
    {"27-point", grid, 19, 27, 0},
    {"81-point", gallery, 11, ELASTIC, 0},
    {"mesh", gallery, 23, MESH, 0},
    {"5-point, long rows", grid, 101, 5, LONG_ROWS},
    {"7-point, long rows, unsymmetric", grid, 21, 7, LONG_ROWS | UNSYMMETRIC},
    {"27-point, unsymmetric", grid, 15, 27, UNSYMMETRIC},
    {"9-point, no upper", grid, 67, 9, NO_UPPER},

    {"tridiagonal", band, 5001, 1, 0},
    {"half-width 2", band, 3001, 2, 0},
    {"half-width 7", band, 2001, 7, 0},
    {"half-width 16", band, 2501, 16, 0},
    {"half-width 33", band, 1201, 33, 0},
    {"half-width 70", band, 701, 70, 0},
    {"half-width 200", band, 451, 200, 0},
    {"skyline", skyline, 4001, 40, 0},
    {"skyline, wide", skyline, 1301, 300, 0},
    {"one chain, far links", chains, 7001, 1, 0},
    {"two chains, far links", chains, 9001, 2, 0},
    {"three chains, far links", chains, 12001, 3, 0},
    {"tridiagonal, long rows", band, 5503, 1, LONG_ROWS},
    {"skyline, long rows, unsymmetric", skyline, 5503, 12, LONG_ROWS | UNSYMMETRIC},
    {"band, unsymmetric", band, 3001, 5, UNSYMMETRIC},
    {"band, no lower", band, 2001, 3, NO_LOWER},
    {"band, no upper", band, 2001, 3, NO_UPPER},
};

static const StructureSpec large_specs[] = {
    {"large 5-point", grid, 547, 5, 0},
    {"large 7-point, long rows", grid, 53, 7, LONG_ROWS},
    {"large mesh", gallery, 47, MESH, 0},
    {"large random, unsymmetric", scatter, 200003, 3, UNSYMMETRIC},
    {"large three chains", chains, 100003, 3, 0},
};

/* The graph's pattern with a full diagonal, sorted by the CPU back end. */
static HostCsr pattern_of(const StructureSpec *spec)
{
    strata_context *tested = switch_to_cpu();
    Graph graph = {.from = HOST_ARRAY(int32_t, MAX_EDGES), .to = HOST_ARRAY(int32_t, MAX_EDGES)};
    spec->connect(&graph, spec->size, spec->parameter);
    if (spec->changes & LONG_ROWS) {
        add_long_rows(&graph);
    }
    for (int32_t node = 0; node < graph.nodes; node++) {
        join(&graph, node, node);
    }
    const strata_coo triplets = {.size = sizeof triplets,
                                 .rows = graph.nodes,
                                 .cols = graph.nodes,
                                 .nnz = graph.count,
                                 .row_indices = graph.from,
                                 .col_indices = graph.to,
                                 .values = host_bytes(fixture.value_bytes * (size_t)graph.count),
                                 .type = fixture.type};
    strata_matrix *matrix = NULL;
    OK(strata_matrix_assemble(fixture.context, &triplets, &matrix));
    fixture.context = tested;
    return read_back(keep_matrix(matrix));
}

static bool is_dropped(int changes, int32_t row, int32_t column)
{
    return (changes & (column < row ? NO_LOWER : NO_UPPER)) ||
           ((changes & UNSYMMETRIC) && random_below(4) == 0);
}

static Value coupling(HostCsr pattern, int32_t row, int32_t column)
{
    const double neighbours = fmax(pattern.offsets[row + 1] - pattern.offsets[row],
                                   pattern.offsets[column + 1] - pattern.offsets[column]) -
                              1;
    const double sign = random_below(4) == 0 ? 1 : -1;
    return turned(sign * (0.45 + 0.45 * random_unit()) / neighbours, 1.5);
}

static void *lasting(int64_t count, size_t element_bytes)
{
    void *memory = calloc((size_t)count + 1, element_bytes);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

static HostCsr build(const StructureSpec *spec)
{
    const void *mark = defer_mark();
    const HostCsr pattern = pattern_of(spec);
    HostCsr csr = {.rows = pattern.rows,
                   .cols = pattern.cols,
                   .offsets = lasting(pattern.rows, sizeof(int32_t)),
                   .columns = lasting(pattern.nnz, sizeof(int32_t)),
                   .values = lasting(pattern.nnz, sizeof(Value))};
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = pattern.offsets[row]; e < pattern.offsets[row + 1]; e++) {
            const int32_t column = pattern.columns[e];
            if (column == row) {
                append_entry(&csr, column, turned(1 + random_unit(), 0.3));
            } else if (!is_dropped(spec->changes, row, column)) {
                append_entry(&csr, column, coupling(pattern, row, column));
            }
        }
        end_row(&csr, row);
    }
    release_since(mark);
    return csr;
}

/* The seeds make a test's numbers the same whether or not it is the first to ask. */
static Structure cached(const StructureSpec *spec, int number, HostCsr *cache)
{
    describe("%s", spec->name);
    if (cache->offsets == NULL) {
        random_seed(1000 + (uint64_t)number);
        *cache = build(spec);
    }
    random_seed(1);
    return (Structure){spec->name, number, *cache};
}

int structure_count(void)
{
    return COUNT_OF(specs);
}

Structure structure(int index)
{
    static HostCsr cache[2][COUNT_OF(specs)];
    return cached(&specs[index], index, &cache[fixture.is_complex][index]);
}

int large_structure_count(void)
{
    return COUNT_OF(large_specs);
}

Structure large_structure(int index)
{
    static HostCsr cache[2][COUNT_OF(large_specs)];
    return cached(&large_specs[index], index, &cache[fixture.is_complex][index]);
}

Structure structure_named(const char *name)
{
    for (int index = 0; index < COUNT_OF(specs); index++) {
        if (strcmp(specs[index].name, name) == 0) {
            return structure(index);
        }
    }
    int index = 0;
    while (index + 1 < COUNT_OF(large_specs) && strcmp(large_specs[index].name, name) != 0) {
        index++;
    }
    ck_assert_str_eq(large_specs[index].name, name);
    return large_structure(index);
}

Structure small_structure(int kind)
{
    static const char *const names[SMALL_KINDS] = {"random 1025", "5-point, small", "band of 513",
                                                   "arrow both ways"};
    return structure_named(names[kind]);
}
