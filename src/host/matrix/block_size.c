#include "matrix/block_size.h"

#include "core/transfer.h"

enum { LARGEST_BLOCK = 8, WINDOWS = 3, WINDOW_ROWS = 192, WINDOW_ENTRIES = 1 << 16 };

/* The share of sampled nodes whose rows must agree. Constraints and dropped zeros make
 * exceptions. */
static const double agreeing_part = 0.8;

/* Consecutive rows, on the host. */
typedef struct {
    int32_t first_row;
    int32_t rows;
    int32_t offsets[WINDOW_ROWS + 1];
    int32_t columns[WINDOW_ENTRIES];
} Window;

/* Nodes of `size` rows, where row 0 is unknown `shift` of its node. */
typedef struct {
    int32_t size;
    int32_t shift;
} Grouping;

static int32_t node_of(Grouping nodes, int32_t index)
{
    return (int32_t)(((int64_t)index + nodes.shift) / nodes.size);
}

typedef struct {
    int32_t coupled;  /* Nodes whose first row reaches another node, */
    int32_t agreeing; /* and whose other rows reach the same ones. */
} Votes;

static strata_status load_window(strata_context *context, Csr csr, int32_t middle, Window *window)
{
    window->first_row = middle > WINDOW_ROWS / 2 ? middle - WINDOW_ROWS / 2 : 0;
    window->rows = (int32_t)fmin(WINDOW_ROWS, csr.rows - window->first_row);
    TRY(host_copy(context, window->offsets, csr.offsets + window->first_row,
                  index_bytes(STRATA_I32, window->rows + 1)));
    const int32_t first_entry = window->offsets[0];
    for (int32_t k = 0; k <= window->rows; k++) {
        window->offsets[k] -= first_entry;
    }
    window->rows = lower_bound(window->offsets, 1, window->rows + 1, WINDOW_ENTRIES + 1) - 1;
    return host_copy(context, window->columns, csr.columns + first_entry,
                     index_bytes(STRATA_I32, window->offsets[window->rows]));
}

/* The first entry of a row that lies past a node. */
static int32_t skip_node(const Window *window, int32_t row, int32_t entry, Grouping nodes)
{
    const int32_t node = node_of(nodes, window->columns[entry]);
    while (entry < window->offsets[row + 1] && node_of(nodes, window->columns[entry]) == node) {
        entry++;
    }
    return entry;
}

static bool reach_same_nodes(const Window *window, int32_t first, int32_t second, Grouping nodes)
{
    int32_t a = window->offsets[first];
    int32_t b = window->offsets[second];
    while (a < window->offsets[first + 1] && b < window->offsets[second + 1] &&
           node_of(nodes, window->columns[a]) == node_of(nodes, window->columns[b])) {
        a = skip_node(window, first, a, nodes);
        b = skip_node(window, second, b, nodes);
    }
    return a == window->offsets[first + 1] && b == window->offsets[second + 1];
}

static void count_votes(const Window *window, Grouping nodes, Votes *votes)
{
    const int32_t size = nodes.size;
    for (int32_t row = (size - (window->first_row + nodes.shift) % size) % size;
         row + size <= window->rows; row += size) {
        const int32_t end = window->offsets[row + 1];
        if (window->offsets[row] == end ||
            skip_node(window, row, window->offsets[row], nodes) == end) {
            continue;
        }
        bool agrees = true;
        for (int32_t k = 1; k < size && agrees; k++) {
            agrees = reach_same_nodes(window, row, row + k, nodes);
        }
        votes->coupled++;
        votes->agreeing += agrees;
    }
}

static bool most_agree(Votes votes)
{
    return votes.agreeing > agreeing_part * votes.coupled;
}

static strata_status sample(Arena *scratch, Csr csr, int32_t *block_size)
{
    /* Irrational fractions of the rows, so that the windows do not all fall on a grid's
     * boundaries. */
    static const double places[WINDOWS] = {0.236068, 0.618034, 0.854102};
    Window *window = arena_host(scratch, sizeof *window);
    TRY(arena_status(scratch));
    Votes votes[LARGEST_BLOCK + 1] = {{0}};
    Votes shifted[LARGEST_BLOCK + 1] = {{0}};
    for (int k = 0; k < WINDOWS; k++) {
        TRY(load_window(scratch->context, csr, (int32_t)(places[k] * csr.rows), window));
        bool is_open = false;
        for (int32_t size = 2; size <= LARGEST_BLOCK; size++) {
            if (csr.rows % size == 0) {
                count_votes(window, (Grouping){size, 0}, &votes[size]);
                count_votes(window, (Grouping){size, 1}, &shifted[size]);
                is_open |= votes[size].coupled == 0 || votes[size].agreeing > 0;
            }
        }
        if (!is_open) {
            return STRATA_OK;
        }
    }
    /* A band agrees with any grouping, and so has no nodes. */
    for (int32_t size = 2; size <= LARGEST_BLOCK; size++) {
        *block_size = most_agree(votes[size]) && !most_agree(shifted[size]) ? size : *block_size;
    }
    return STRATA_OK;
}

strata_status find_block_size(strata_context *context, Csr csr, int32_t *block_size)
{
    *block_size = 1;
    /* In a dense matrix every size would do. */
    if (2 * (int64_t)csr.nnz >= (int64_t)csr.rows * csr.rows) {
        return STRATA_OK;
    }
    TRY(context_refuse_capture(context, "finding the block size"));
    Arena scratch = {.context = context};
    return arena_release(&scratch, sample(&scratch, csr, block_size));
}
