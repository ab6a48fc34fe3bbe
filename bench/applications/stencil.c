#include "stencil.h"

#include "threads.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NEIGHBOURS = 125 };

/* A node's row of blocks. */
typedef struct {
    int32_t count;
    int32_t nodes[MOST_NEIGHBOURS];
    Block blocks[MOST_NEIGHBOURS];
} Neighbours;

typedef struct {
    const Stencil *stencil;
    Application *application;
} Assembly;

static double most_entries(const Stencil *stencil)
{
    const int32_t *edges = stencil->edges.at;
    return (double)edges[0] * edges[1] * edges[2] * stencil->most_neighbours * stencil->unknowns *
           stencil->unknowns;
}

bool stencil_fits(const Stencil *stencil)
{
    return most_entries(stencil) <= INT32_MAX;
}

int32_t stencil_nodes(const Stencil *stencil)
{
    return stencil->edges.at[0] * stencil->edges.at[1] * stencil->edges.at[2];
}

bool stencil_contains(const Stencil *stencil, Point point)
{
    bool inside = true;
    for (int axis = 0; axis < AXES; axis++) {
        inside &= point.at[axis] >= 0 && point.at[axis] < stencil->edges.at[axis];
    }
    return inside;
}

int32_t stencil_index(const Stencil *stencil, Point point)
{
    return point.at[0] + stencil->edges.at[0] * (point.at[1] + stencil->edges.at[1] * point.at[2]);
}

Point stencil_point(const Stencil *stencil, int32_t index)
{
    const int32_t *edges = stencil->edges.at;
    return (Point){{index % edges[0], index / edges[0] % edges[1], index / edges[0] / edges[1]}};
}

void load_one(const Stencil *stencil, Point node, double *b)
{
    (void)stencil;
    (void)node;
    *b = 1;
}

static void find_neighbours(const Stencil *stencil, Point node, Neighbours *found)
{
    const int32_t reach = stencil->reach;
    const int32_t side = 2 * reach + 1;
    found->count = 0;
    for (int32_t k = 0; k < side * side * side; k++) {
        const Point other = {{node.at[0] + k % side - reach, node.at[1] + k / side % side - reach,
                              node.at[2] + k / side / side - reach}};
        if (!stencil_contains(stencil, other)) {
            continue;
        }
        memset(found->blocks[found->count], 0,
               (size_t)stencil->unknowns * sizeof(double[MOST_UNKNOWNS]));
        if (stencil->couple(stencil, node, other, found->blocks[found->count])) {
            found->nodes[found->count++] = stencil_index(stencil, other);
        }
    }
}

static void write_rows(const Neighbours *neighbours, int32_t node, Application *application)
{
    const int32_t unknowns = application->block_size;
    for (int32_t r = 0; r < unknowns; r++) {
        const int32_t row = node * unknowns + r;
        int32_t entry = application->offsets[row];
        for (int32_t k = 0; k < neighbours->count; k++) {
            for (int32_t c = 0; c < unknowns; c++, entry++) {
                application->columns[entry] = neighbours->nodes[k] * unknowns + c;
                application->values[entry] = neighbours->blocks[k][r][c];
            }
        }
    }
}

static bool allocate(const Stencil *stencil, Application *application)
{
    const size_t entries = (size_t)most_entries(stencil);
    const int32_t rows = stencil_nodes(stencil) * stencil->unknowns;
    const bool has_coordinates = stencil->gives_coordinates;
    *application = (Application){
        .rows = rows,
        .offsets = calloc((size_t)rows + 1, sizeof(int32_t)),
        .columns = calloc(entries, sizeof(int32_t)),
        .values = calloc(entries, sizeof(double)),
        .b = calloc((size_t)rows, sizeof(double)),
        .block_size = stencil->unknowns,
        .coordinates =
            has_coordinates ? calloc((size_t)stencil_nodes(stencil), sizeof(double[AXES])) : NULL};
    return application->offsets != NULL && application->columns != NULL &&
           application->values != NULL && application->b != NULL &&
           (application->coordinates != NULL || !has_coordinates);
}

/* Leaves each row's length where its end will be. */
static void count_entries(const void *job, int32_t first, int32_t end)
{
    const Assembly *assembly = job;
    const Stencil *stencil = assembly->stencil;
    Neighbours neighbours = {0};
    for (int32_t node = first; node < end; node++) {
        find_neighbours(stencil, stencil_point(stencil, node), &neighbours);
        for (int32_t r = 0; r < stencil->unknowns; r++) {
            assembly->application->offsets[node * stencil->unknowns + r + 1] =
                neighbours.count * stencil->unknowns;
        }
    }
}

static void write_nodes(const void *job, int32_t first, int32_t end)
{
    const Stencil *stencil = ((const Assembly *)job)->stencil;
    Application *application = ((const Assembly *)job)->application;
    Neighbours neighbours = {0};
    for (int32_t node = first; node < end; node++) {
        const Point point = stencil_point(stencil, node);
        find_neighbours(stencil, point, &neighbours);
        write_rows(&neighbours, node, application);
        stencil->load(stencil, point, application->b + (size_t)node * (size_t)stencil->unknowns);
        for (int axis = 0; axis < AXES && application->coordinates != NULL; axis++) {
            application->coordinates[AXES * node + axis] = point.at[axis];
        }
    }
}

bool stencil_assemble(const Stencil *stencil, Application *application)
{
    if (!stencil_fits(stencil) || !allocate(stencil, application)) {
        return false;
    }
    const Assembly assembly = {stencil, application};
    work_in_ranges(stencil_nodes(stencil), count_entries, &assembly);
    for (int32_t row = 0; row < application->rows; row++) {
        application->offsets[row + 1] += application->offsets[row];
    }
    work_in_ranges(stencil_nodes(stencil), write_nodes, &assembly);
    return true;
}
