#include "shapes.h"

#include "core/random.h"
#include "patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Weights are multiples of its inverse, and so exact in f32. */
enum { WEIGHT_STEPS = 1024 };
static const double dominance = 0.01;

typedef struct {
    const char *name;
    void (*make)(int32_t size, Graph *graph);
    int64_t full_size;
    /* It has no more than about `density` times its size to this power of entries. */
    int dimensions;
    double density;
    double square_fill; /* The part of A A that its long rows fill. */
} Shape;

static const Shape shapes[] = {
    {"arrow", arrow_graph, 500000, 1, 13, 1},
    {"blocks50", blocks50_graph, 10000, 1, 500, 0},
    {"circuit", circuit_graph, 1000000, 1, 8, 0.017},
    {"dense", dense_graph, 2000, 2, 1, 0},
    {"dg20", dg20_graph, 60, 2, 2000, 0},
    {"dissection", dissection_graph, 1023, 2, 5, 0},
    {"high-order", high_order_graph, 33, 3, 216, 0},
    {"mesh-morton", mesh_morton_graph, 76, 3, 16, 0},
    {"mesh-rcm", mesh_rcm_graph, 76, 3, 16, 0},
    {"red-black", red_black_graph, 100, 3, 7, 0},
    {"thin3d", thin3d_graph, 16384, 1, 416, 0},
    {"tridiagonal", tridiagonal_graph, 2000000, 1, 3, 0},
    {0},
};

const char *shape_name(int index)
{
    return shapes[index].name;
}

int64_t shape_full_size(int index)
{
    return shapes[index].full_size;
}

bool shape_square_overflows(int index, int64_t size)
{
    return shapes[index].square_fill * (double)size * (double)size > INT32_MAX;
}

/* From 0.5 to 1.5, and the same both ways. */
static double weight(int32_t row, int32_t column)
{
    const int32_t low = row < column ? row : column;
    const int32_t high = row < column ? column : row;
    return 0.5 + (double)random_below(low, high, WEIGHT_STEPS) / WEIGHT_STEPS;
}

/* The graph's weighted Laplacian, shifted. */
static bool add_values(Application *matrix)
{
    matrix->values = calloc((size_t)matrix->offsets[matrix->rows], sizeof(double));
    if (matrix->values == NULL) {
        return false;
    }
    for (int32_t row = 0; row < matrix->rows; row++) {
        int32_t diagonal = 0;
        double sum = 0;
        for (int32_t k = matrix->offsets[row]; k < matrix->offsets[row + 1]; k++) {
            if (matrix->columns[k] == row) {
                diagonal = k;
            } else {
                matrix->values[k] = -weight(row, matrix->columns[k]);
                sum -= matrix->values[k];
            }
        }
        matrix->values[diagonal] = sum + dominance;
    }
    return true;
}

bool shape_create(const char *name, int64_t size, Application *matrix)
{
    *matrix = (Application){.block_size = 1};
    const Shape *shape = shapes;
    while (shape->name != NULL && strcmp(shape->name, name) != 0) {
        shape++;
    }
    if (shape->name == NULL || size < 2 ||
        shape->density * pow((double)size, shape->dimensions) > INT32_MAX) {
        return false;
    }
    Graph graph = {0};
    Adjacency adjacency;
    shape->make((int32_t)size, &graph);
    const bool made = graph_adjacency(&graph, &adjacency);
    free(graph.ends);
    matrix->rows = graph.nodes;
    matrix->offsets = adjacency.offsets;
    matrix->columns = adjacency.columns;
    return made && add_values(matrix);
}
