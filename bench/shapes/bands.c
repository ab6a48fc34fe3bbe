/* Shapes whose entries lie near the diagonal, but for some long rows. */
#include "core/random.h"
#include "patterns.h"

#include <math.h>

enum { BLOCK_ROWS = 50, ARROW_HEAD = 5, HUBS = 200 };
/* Streams of random numbers. Each hub has its own, from HUB_LINKS on. */
enum { SECOND_LINK, FIRST_REACH, SECOND_REACH, HUB_PLACE, HUB_LINKS };
/* The parts of all rows that the smallest and the largest hub reach. */
static const double smallest_hub = 0.002;
static const double largest_hub = 0.02;
static const double mean_reach = 10;

static void append_band(Graph *graph, int32_t rows, int32_t half_width)
{
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t j = i > half_width ? i - half_width : 0; j < i; j++) {
            graph_join(graph, graph->nodes + i, graph->nodes + j);
        }
    }
    graph->nodes += rows;
}

void tridiagonal_graph(int32_t rows, Graph *graph)
{
    append_band(graph, rows, 1);
}

void dense_graph(int32_t rows, Graph *graph)
{
    append_band(graph, rows, rows);
}

void blocks50_graph(int32_t pairs, Graph *graph)
{
    for (int32_t pair = 0; pair < pairs; pair++) {
        append_band(graph, BLOCK_ROWS, 1);
        append_band(graph, BLOCK_ROWS, 3);
    }
}

void arrow_graph(int32_t shaft, Graph *graph)
{
    append_band(graph, shaft, 1);
    graph->nodes += ARROW_HEAD;
    for (int32_t i = shaft; i < graph->nodes; i++) {
        for (int32_t j = 0; j < i; j++) {
            graph_join(graph, i, j);
        }
    }
}

/* To a later node, at a distance that is geometrically distributed. */
static void join_nearby(Graph *graph, int32_t stream, int32_t node)
{
    const double skipped = log1p(-random_fraction(stream, node)) / log1p(-1 / mean_reach);
    graph_join(graph, node, (int32_t)fmin(node + 1 + skipped, graph->nodes - 1));
}

void circuit_graph(int32_t rows, Graph *graph)
{
    graph->nodes = rows;
    for (int32_t node = 0; node < rows; node++) {
        join_nearby(graph, FIRST_REACH, node);
        if (random_below(SECOND_LINK, node, 2) == 0) {
            join_nearby(graph, SECOND_REACH, node);
        }
    }
    for (int32_t hub = 0; hub < HUBS; hub++) {
        const int32_t node = random_below(HUB_PLACE, hub, rows);
        const double part = smallest_hub * pow(largest_hub / smallest_hub, hub / (HUBS - 1.0));
        for (int32_t link = 0; link < (int32_t)(part * rows); link++) {
            graph_join(graph, node, random_below(HUB_LINKS + hub, link, rows));
        }
    }
}
