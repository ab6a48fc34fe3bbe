/* What each gallery problem is. Every random choice is a hash of its place, in integers, so the
 * result is the same on any machine and with any number of threads. */
#include "gallery/problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_HALF_WIDTH = 16,
    CHECKERBOARD_BLOCKS = 8,
    EDGES_A_ROW = 4,
    CELL_STEPS = 1 << 20, /* A mesh point's coordinates are whole steps. */
    MESH_RADIUS = CELL_STEPS / 100 * 155,
    MESH_REACH = 2, /* Cells further apart than this hold no neighbours. */
};

typedef enum { FOR_WEIGHT = 1, FOR_POINT, FOR_SHUFFLE, FOR_EDGE } Purpose;

/* The output function of SplitMix64. */
static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t hash(Purpose purpose, uint64_t key)
{
    return mix((key + 1) * 0x9e3779b97f4a7c15U + ((uint64_t)purpose << 56));
}

static int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static int compare_columns(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int32_t sort_unique(int32_t *columns, int32_t count)
{
    qsort(columns, (size_t)count, sizeof *columns, compare_columns);
    int32_t kept = 0;
    for (int32_t k = 0; k < count; k++) {
        if (kept == 0 || columns[k] != columns[kept - 1]) {
            columns[kept++] = columns[k];
        }
    }
    return kept;
}

/* Grids. */

typedef struct {
    int32_t at[3];
} Cell;

static Cell cell_of(const Problem *problem, int32_t node)
{
    const int32_t edge = problem->size;
    return (Cell){{node % edge, node / edge % edge, node / edge / edge}};
}

static int32_t axis_stride(const Problem *problem, int axis)
{
    return (axis > 0 ? problem->size : 1) * (axis > 1 ? problem->size : 1);
}

/* The 5-point and 7-point stencils. */
static int32_t star_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    const Cell cell = cell_of(problem, row);
    int32_t count = 0;
    for (int axis = problem->kind->dimensions - 1; axis >= 0; axis--) {
        if (cell.at[axis] > 0) {
            columns[count++] = row - axis_stride(problem, axis);
        }
    }
    columns[count++] = row;
    for (int axis = 0; axis < problem->kind->dimensions; axis++) {
        if (cell.at[axis] < problem->size - 1) {
            columns[count++] = row + axis_stride(problem, axis);
        }
    }
    return count;
}

/* The cells of a cubic grid within `reach` of one, along every axis. Both ends are included. */
typedef struct {
    Cell first;
    Cell last;
} Box;

static Box box_around(const Problem *problem, Cell cell, int32_t reach)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.first.at[axis] = larger(cell.at[axis] - reach, 0);
        box.last.at[axis] = smaller(cell.at[axis] + reach, problem->size - 1);
    }
    return box;
}

static int32_t list_range(int32_t first, int32_t end, int32_t *columns)
{
    for (int32_t column = first; column < end; column++) {
        columns[column - first] = column;
    }
    return end - first;
}

/* The 27-point stencil, coupling all the unknowns of its nodes. */
static int32_t box_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    const int32_t unknowns = problem->kind->unknowns;
    const Box box = box_around(problem, cell_of(problem, row / unknowns), 1);
    int32_t count = 0;
    for (int32_t z = box.first.at[2]; z <= box.last.at[2]; z++) {
        for (int32_t y = box.first.at[1]; y <= box.last.at[1]; y++) {
            const int32_t line = (z * problem->size + y) * problem->size;
            count += list_range((line + box.first.at[0]) * unknowns,
                                (line + box.last.at[0] + 1) * unknowns, columns + count);
        }
    }
    return count;
}

static int32_t band_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    return list_range(larger(row - BAND_HALF_WIDTH, 0),
                      smaller(row + BAND_HALF_WIDTH + 1, problem->rows), columns);
}

/* Meshes. */

static Cell point_in(Cell cell, int32_t node)
{
    const uint64_t bits = hash(FOR_POINT, (uint64_t)node);
    return (Cell){
        {cell.at[0] * CELL_STEPS + (int32_t)(bits % CELL_STEPS),
         cell.at[1] * CELL_STEPS + (int32_t)(bits / CELL_STEPS % CELL_STEPS),
         cell.at[2] * CELL_STEPS + (int32_t)(bits / CELL_STEPS / CELL_STEPS % CELL_STEPS)}};
}

static bool is_within_radius(int64_t x, int64_t y, int64_t z)
{
    return x * x + y * y + z * z <= (int64_t)MESH_RADIUS * MESH_RADIUS;
}

static bool are_joined(Cell a, Cell b)
{
    return is_within_radius(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]);
}

/* The distance along one axis from a point to the nearest part of a cell. */
static int64_t gap(int32_t coordinate, int32_t cell)
{
    return larger(larger(cell * CELL_STEPS - coordinate, coordinate - (cell + 1) * CELL_STEPS), 0);
}

static bool may_reach_line(Cell point, int32_t y, int32_t z)
{
    return is_within_radius(0, gap(point.at[1], y), gap(point.at[2], z));
}

static int32_t mesh_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    const Cell cell = cell_of(problem, row);
    const Cell point = point_in(cell, row);
    const Box box = box_around(problem, cell, MESH_REACH);
    int32_t count = 0;
    for (int32_t z = box.first.at[2]; z <= box.last.at[2]; z++) {
        for (int32_t y = box.first.at[1]; y <= box.last.at[1]; y++) {
            if (!may_reach_line(point, y, z)) {
                continue;
            }
            for (int32_t x = box.first.at[0]; x <= box.last.at[0]; x++) {
                const int32_t node = (z * problem->size + y) * problem->size + x;
                columns[count] = node; /* Kept by the next line, without a branch to mispredict. */
                count += are_joined(point, point_in((Cell){{x, y, z}}, node));
            }
        }
    }
    return count;
}

static strata_status shuffle_nodes(Problem *problem, Arena *arena)
{
    int32_t *row_of_node = arena_host(arena, sizeof(int32_t) * (size_t)problem->rows);
    int32_t *node_of_row = arena_host(arena, sizeof(int32_t) * (size_t)problem->rows);
    TRY(arena_status(arena));
    for (int32_t node = 0; node < problem->rows; node++) {
        const uint64_t other = hash(FOR_SHUFFLE, (uint64_t)node) % (uint64_t)(node + 1);
        row_of_node[node] = row_of_node[other];
        row_of_node[other] = node;
    }
    for (int32_t node = 0; node < problem->rows; node++) {
        node_of_row[row_of_node[node]] = node;
    }
    problem->row_of_node = row_of_node;
    problem->node_of_row = node_of_row;
    return STRATA_OK;
}

static int32_t shuffled_mesh_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    const int32_t count = mesh_columns(problem, problem->node_of_row[row], columns);
    for (int32_t k = 0; k < count; k++) {
        columns[k] = problem->row_of_node[columns[k]];
    }
    return sort_unique(columns, count);
}

/* Power-law graphs. */

/* R-MAT: each bit of the two ends comes from a quadrant, picked with odds of 5, 2, 2 and 1 in 10.
 * An edge that falls outside a size that is no power of two is drawn again. */
static void draw_edge(const Problem *problem, int32_t edge, int32_t ends[2])
{
    static const int32_t quadrants[10] = {0, 0, 0, 0, 0, 1, 1, 2, 2, 3};
    uint64_t state = hash(FOR_EDGE, (uint64_t)edge);
    int32_t from = 0;
    int32_t to = 0;
    do {
        from = to = 0;
        for (int32_t bit = 1; bit < problem->rows; bit *= 2) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            const int32_t quadrant = quadrants[((state >> 32) * 10) >> 32];
            from += bit * (quadrant >> 1);
            to += bit * (quadrant & 1);
        }
    } while (from >= problem->rows || to >= problem->rows);
    ends[0] = problem->row_of_node[from];
    ends[1] = problem->row_of_node[to];
}

static strata_status draw_graph(Problem *problem, Arena *arena)
{
    TRY(shuffle_nodes(problem, arena));
    const int32_t end_count = 2 * EDGES_A_ROW * problem->rows;
    int32_t *ends = arena_host(arena, sizeof(int32_t) * (size_t)end_count);
    int32_t *targets = arena_host(arena, sizeof(int32_t) * (size_t)end_count);
    int32_t *offsets = arena_host(arena, sizeof(int32_t) * ((size_t)problem->rows + 1));
    TRY(arena_status(arena));
    for (int32_t end = 0; end < end_count; end += 2) {
        draw_edge(problem, end / 2, ends + end);
    }
    for (int32_t end = 0; end < end_count; end++) {
        offsets[ends[end]]++;
    }
    for (int32_t row = 0; row < problem->rows; row++) {
        problem->longest_row = larger(problem->longest_row, offsets[row] + 1);
    }
    for (int32_t row = 0; row < problem->rows; row++) {
        offsets[row + 1] += offsets[row];
    }
    /* Filling each row from its end leaves its offset at its start. */
    for (int32_t end = 0; end < end_count; end++) {
        targets[--offsets[ends[end]]] = ends[end ^ 1];
    }
    problem->edge_offsets = offsets;
    problem->edge_targets = targets;
    return STRATA_OK;
}

static int32_t graph_columns(const Problem *problem, int32_t row, int32_t *columns)
{
    int32_t count = 0;
    columns[count++] = row;
    for (int32_t k = problem->edge_offsets[row]; k < problem->edge_offsets[row + 1]; k++) {
        columns[count++] = problem->edge_targets[k];
    }
    return sort_unique(columns, count);
}

/* Values. */

/* A graph Laplacian with weights in [0.5, 1.5), plus 0.01 I. */
static void weighted_values(const Problem *problem, int32_t row, const int32_t *columns,
                            int32_t count, double *values)
{
    (void)problem;
    int32_t diagonal = 0;
    double sum = 0;
    for (int32_t k = 0; k < count; k++) {
        if (columns[k] == row) {
            diagonal = k;
            continue;
        }
        const uint64_t pair =
            (uint64_t)smaller(row, columns[k]) << 32 | (uint64_t)larger(row, columns[k]);
        const double weight = 0.5 + (double)(int64_t)(hash(FOR_WEIGHT, pair) >> 12) * 0x1p-52;
        values[k] = -weight;
        sum += weight;
    }
    values[diagonal] = sum + 0.01;
}

static double coefficient(const Problem *problem, Cell cell)
{
    const double contrast = problem->kind->physics->contrast;
    int32_t blocks = 0;
    for (int axis = 0; axis < 3 && contrast != 1; axis++) {
        blocks += cell.at[axis] * CHECKERBOARD_BLOCKS / problem->size;
    }
    return blocks % 2 == 0 ? 1 : contrast;
}

/* In the order of star_columns. A ghost cell has its neighbour's coefficient and the value 0. */
static void diffusion_values(const Problem *problem, int32_t row, const int32_t *columns,
                             int32_t count, double *values)
{
    const Physics *physics = problem->kind->physics;
    const Cell cell = cell_of(problem, row);
    const double own = coefficient(problem, cell);
    int32_t diagonal = 0;
    while (diagonal < count && columns[diagonal] != row) {
        diagonal++;
    }
    double sum = 0;
    for (int32_t step = -1; step <= 1; step += 2) {
        int32_t position = diagonal;
        for (int axis = 0; axis < problem->kind->dimensions; axis++) {
            Cell next = cell;
            next.at[axis] += step;
            const bool inside = next.at[axis] >= 0 && next.at[axis] < problem->size;
            const double other = inside ? coefficient(problem, next) : own;
            const double face = physics->coupling[axis] * (2 * own * other / (own + other)) +
                                (step < 0 ? physics->convection[axis] : 0);
            sum += face;
            if (inside) {
                position += step;
                values[position] = -face;
            }
        }
    }
    values[diagonal] = sum;
}

const ProblemKind *gallery_kind(int64_t index)
{
    static const Physics poisson = {{1, 1, 1}, {0, 0, 0}, 1};
    static const Physics checkerboard = {{1, 1, 1}, {0, 0, 0}, 1000};
    static const Physics anisotropic = {{1, 0.001, 0}, {0, 0, 0}, 1};
    static const Physics convective = {{1, 1, 1}, {0.5, 0.25, 0.125}, 1};
    static const ProblemKind kinds[] = {
        {"grid2d-small", 128, 2, 1, 5, NULL, star_columns, weighted_values, NULL},
        {"grid2d", 2048, 2, 1, 5, NULL, star_columns, weighted_values, NULL},
        {"grid3d-7", 200, 3, 1, 7, NULL, star_columns, weighted_values, NULL},
        {"grid3d-27", 128, 3, 1, 27, NULL, box_columns, weighted_values, NULL},
        {"elastic3d", 64, 3, 3, 81, NULL, box_columns, weighted_values, NULL},
        {"mesh", 128, 3, 1, 16, NULL, mesh_columns, weighted_values, NULL},
        {"mesh-shuffled", 128, 3, 1, 16, shuffle_nodes, shuffled_mesh_columns, weighted_values,
         NULL},
        {"powerlaw", 1 << 19, 1, 1, 9, draw_graph, graph_columns, weighted_values, NULL},
        {"band", 100000, 1, 1, 33, NULL, band_columns, weighted_values, NULL},
        {"poisson3d", 256, 3, 1, 7, NULL, star_columns, diffusion_values, &poisson},
        {"contrast3d", 192, 3, 1, 7, NULL, star_columns, diffusion_values, &checkerboard},
        {"aniso2d", 2048, 2, 1, 5, NULL, star_columns, diffusion_values, &anisotropic},
        {"convdiff3d", 160, 3, 1, 7, NULL, star_columns, diffusion_values, &convective},
    };
    return (uint64_t)index < sizeof kinds / sizeof *kinds ? &kinds[index] : NULL;
}

strata_status gallery_find(const char *name, const ProblemKind **kind)
{
    char names[256] = "";
    for (int64_t k = 0; (*kind = gallery_kind(k)) != NULL; k++) {
        if (strcmp((*kind)->name, name) == 0) {
            return STRATA_OK;
        }
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", k > 0 ? ", " : "", (*kind)->name);
    }
    return FAIL(STRATA_ERROR_ARGUMENT, "the gallery has no \"%.100s\"; it has %s", name, names);
}
