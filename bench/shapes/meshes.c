/* A random point in each cell of a cube, joined to those near it, in two orders. */
#include "core/random.h"
#include "patterns.h"

#include <stdlib.h>

enum { AXES = 3, REACH_CELLS = 2, MORTON_BITS = 10 };
static const double radius = 1.55;

typedef struct {
    double along[AXES];
} Point;

static Point point_in(int32_t cell, int32_t side)
{
    const int32_t corner[AXES] = {cell / side / side, cell / side % side, cell % side};
    Point point;
    for (int32_t axis = 0; axis < AXES; axis++) {
        point.along[axis] = corner[axis] + random_fraction(axis, cell);
    }
    return point;
}

static bool are_near(const Point *first, const Point *second)
{
    const double x = first->along[0] - second->along[0];
    const double y = first->along[1] - second->along[1];
    const double z = first->along[2] - second->along[2];
    return x * x + y * y + z * z <= radius * radius;
}

/* A step past a face lands in some other cell, which does no harm: the distance decides. */
static void join_earlier(const Point *points, int32_t side, int32_t cell, Graph *graph)
{
    for (int32_t plane = -REACH_CELLS; plane <= 0; plane++) {
        for (int32_t line = -REACH_CELLS; line <= REACH_CELLS; line++) {
            const int32_t middle = cell + (plane * side + line) * side;
            for (int32_t other = middle > REACH_CELLS ? middle - REACH_CELLS : 0;
                 other <= middle + REACH_CELLS && other < cell; other++) {
                if (are_near(&points[cell], &points[other])) {
                    graph_join(graph, cell, other);
                }
            }
        }
    }
}

static void make_mesh(int32_t side, Graph *graph)
{
    graph->nodes = side * side * side;
    Point *points = calloc((size_t)graph->nodes, sizeof *points);
    graph->out_of_memory = points == NULL;
    for (int32_t cell = 0; points != NULL && cell < graph->nodes; cell++) {
        points[cell] = point_in(cell, side);
        join_earlier(points, side, cell, graph);
    }
    free(points);
}

static int compare_keys(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t morton_code(Point point, int32_t side)
{
    int64_t code = 0;
    for (int32_t axis = 0; axis < AXES; axis++) {
        const int64_t slab = (int64_t)(point.along[axis] * (1 << MORTON_BITS) / side);
        for (int32_t bit = 0; bit < MORTON_BITS; bit++) {
            code |= (slab >> bit & 1) << (AXES * bit + axis);
        }
    }
    return code;
}

void mesh_morton_graph(int32_t side, Graph *graph)
{
    make_mesh(side, graph);
    const int32_t nodes = graph->nodes;
    int64_t *keys = calloc((size_t)nodes, sizeof *keys);
    int32_t *order = keys == NULL ? NULL : calloc((size_t)nodes, sizeof *order);
    if (order != NULL) {
        for (int32_t node = 0; node < nodes; node++) {
            keys[node] = morton_code(point_in(node, side), side) * nodes + node;
        }
        qsort(keys, (size_t)nodes, sizeof *keys, compare_keys);
        for (int32_t k = 0; k < nodes; k++) {
            order[k] = (int32_t)(keys[k] % nodes);
        }
    }
    free(keys);
    graph_reorder(graph, order);
}

static int32_t degree(const Adjacency *adjacency, int32_t node)
{
    return adjacency->offsets[node + 1] - adjacency->offsets[node];
}

static int32_t least_connected(const Adjacency *adjacency, int32_t nodes, const bool *listed)
{
    int32_t least = -1;
    for (int32_t node = 0; node < nodes; node++) {
        if (!listed[node] && (least < 0 || degree(adjacency, node) < degree(adjacency, least))) {
            least = node;
        }
    }
    return least;
}

/* Cuthill and McKee's breadth-first order, with a node's new neighbours by rising degree. It is
 * listed from the end, which reverses it. */
static void order_by_rcm(const Adjacency *adjacency, int32_t nodes, bool *listed, int32_t *order)
{
    int32_t newest = nodes;
    for (int32_t place = nodes - 1; place >= 0; place--) {
        if (place < newest) {
            order[--newest] = least_connected(adjacency, nodes, listed);
            listed[order[newest]] = true;
        }
        const int32_t node = order[place];
        const int32_t end = newest;
        for (int32_t k = adjacency->offsets[node]; k < adjacency->offsets[node + 1]; k++) {
            const int32_t neighbour = adjacency->columns[k];
            /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it is one of the nodes. */
            if (listed[neighbour]) {
                continue;
            }
            listed[neighbour] = true;
            int32_t slot = --newest;
            for (; slot + 1 < end &&
                   degree(adjacency, order[slot + 1]) > degree(adjacency, neighbour);
                 slot++) {
                order[slot] = order[slot + 1];
            }
            order[slot] = neighbour;
        }
    }
}

void mesh_rcm_graph(int32_t side, Graph *graph)
{
    make_mesh(side, graph);
    Adjacency adjacency;
    bool *listed = calloc((size_t)graph->nodes, sizeof *listed);
    int32_t *order = graph_adjacency(graph, &adjacency) && listed != NULL
                         ? calloc((size_t)graph->nodes, sizeof *order)
                         : NULL;
    if (order != NULL) {
        order_by_rcm(&adjacency, graph->nodes, listed, order);
    }
    free(listed);
    free(adjacency.offsets);
    free(adjacency.columns);
    graph_reorder(graph, order);
}
