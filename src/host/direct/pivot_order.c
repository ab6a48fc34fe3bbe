#include "direct/pivot_order.h"

#include "core/arguments.h"
#include "matrix/given_order.h"
#include "ordering/fill_order.h"

/* In microseconds, on an H100 and its host. `strata-bench --op direct-refactor --op direct-setup`
 * measures them again. */
static const struct {
    double flop;
    double column; /* Of the tree's height. */
    double dissection_start;
    double dissection_per_edge;
} costs = {.flop = 1e-7, .column = 0.8, .dissection_start = 2000, .dissection_per_edge = 0.6};

/* The share of a factorization's time that nested dissection is expected to save. */
static const double hoped_saving = 0.5;

/* With more entries than this in L, dissection is tried in any case, to save memory. */
static const double many_entries = 5e8;

/* The graph that is ordered, in which a 2 x 2 pivot is one node. */
typedef struct {
    Csr graph;
    int32_t *members; /* Each node's first. */
} Groups;

static strata_status match(Arena *scratch, HostMatrix a, const PrecondSettings *settings,
                           PivotOrder *chosen)
{
    Matching *matching = &chosen->matching;
    if (chosen->form == FACTOR_CHOLESKY || settings->matching == MATCHING_NONE) {
        return matching_of_diagonal(scratch, a, matching);
    }
    TRY(matching_find(scratch, a, matching));
    return chosen->form == FACTOR_LDL ? matching_make_symmetric(scratch, a, matching) : STRATA_OK;
}

/* Forms the augmented system's pattern. A matching of A is found only for its scales. */
static strata_status augment(Arena *scratch, HostMatrix a, PivotOrder *chosen)
{
    const int32_t n = a.csr.rows;
    TRY(check_count(2 * (int64_t)n, "the number of rows in the augmented system"));
    Matching plain;
    TRY(matching_find(scratch, a, &plain));
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, 2 * (size_t)n + 1);
    int32_t *identity = HOST_ARRAY_IN(scratch, int32_t, 2 * (size_t)n);
    double *scales = HOST_ARRAY_IN(scratch, double, 2 * (size_t)n);
    TRY(arena_status(scratch));
    for (int32_t k = 0; k < n; k++) {
        offsets[n + k + 1] = a.csr.offsets[k + 1];
        identity[k] = k;
        identity[n + k] = n + k;
        scales[k] = plain.column_scales[k];
        scales[n + k] = plain.row_scales[k];
    }
    chosen->pattern = (Csr){2 * n, 2 * n, a.csr.nnz, offsets, a.csr.columns};
    chosen->matching = (Matching){identity, scales, scales};
    return STRATA_OK;
}

/* The first node of a 2 x 2 pivot also gets the second's neighbours, so that the two are adjacent
 * in any postorder. */
static strata_status make_graphs(Arena *scratch, Csr csr, PivotOrder *chosen, Groups *groups)
{
    const int32_t n = csr.rows;
    const bool is_lu = chosen->form == FACTOR_LU;
    int32_t *labels = HOST_ARRAY_IN(scratch, int32_t, n);
    groups->members = HOST_ARRAY_IN(scratch, int32_t, n);
    chosen->twins = HOST_ARRAY_IN(scratch, int32_t, n);
    chosen->row_nodes = HOST_ARRAY_IN(scratch, int32_t, n);
    TRY(arena_status(scratch));
    int32_t count = 0;
    for (int32_t node = 0; node < n; node++) {
        const int32_t matched = chosen->matching.columns[node];
        chosen->row_nodes[node] = is_lu ? matched : node;
        chosen->twins[node] = !is_lu && matched < node ? matched : node;
        if (chosen->twins[node] == node) {
            groups->members[count] = node;
        }
        labels[node] = chosen->twins[node] == node ? count++ : labels[matched];
    }
    TRY(adjacency_create(scratch, csr,
                         (NodeLabels){n, chosen->row_nodes, NULL, count < n ? chosen->twins : NULL},
                         &chosen->graph));
    groups->graph = chosen->graph;
    return count < n ? adjacency_create(scratch, csr, (NodeLabels){count, labels, labels, NULL},
                                        &groups->graph)
                     : STRATA_OK;
}

/* A pair goes where its first member is listed. */
static strata_status grow_tree(Arena *scratch, const PivotOrder *chosen, const int32_t *listed,
                               int32_t count, EliminationTree *tree)
{
    int32_t *order = HOST_ARRAY_IN(scratch, int32_t, chosen->graph.rows);
    TRY(arena_status(scratch));
    for (int32_t k = 0, place = 0; k < count; k++) {
        const int32_t node = listed[k];
        const int32_t matched = chosen->matching.columns[node];
        if (chosen->twins[node] == node) {
            order[place++] = node;
        }
        if (matched != node && chosen->twins[matched] == node) {
            order[place++] = matched;
        }
    }
    return tree_create(scratch, chosen->graph, order, tree);
}

static strata_status try_ordering(Arena *scratch, const PivotOrder *chosen, Groups groups,
                                  int64_t ordering, EliminationTree *tree)
{
    const int32_t count = groups.graph.rows;
    int32_t *order = HOST_ARRAY_IN(scratch, int32_t, count);
    TRY(arena_status(scratch));
    if (ordering != ORDERING_NATURAL) {
        TRY((ordering == ORDERING_AMD ? order_by_minimum_degree
                                      : order_by_dissection)(scratch, groups.graph, order));
    }
    for (int32_t k = 0; k < count; k++) {
        order[k] = groups.members[ordering == ORDERING_NATURAL ? k : order[k]];
    }
    return grow_tree(scratch, chosen, order, count, tree);
}

static double predicted_time(FactorForm form, const EliminationTree *tree)
{
    return costs.flop * panel_count(form) * tree->flops + costs.column * tree->height;
}

/* Minimum degree is several times quicker to find, so it comes first. Either library will do alone.
 */
static strata_status take_cheaper(Arena *scratch, Groups groups, int64_t refactorizations,
                                  PivotOrder *chosen)
{
    const strata_status status = try_ordering(scratch, chosen, groups, ORDERING_AMD, &chosen->tree);
    TRY(status != STRATA_ERROR_UNSUPPORTED ? status : STRATA_OK);
    const double time =
        status == STRATA_OK ? predicted_time(chosen->form, &chosen->tree) : INFINITY;
    if (hoped_saving * time * (1 + (double)refactorizations) <
            costs.dissection_start + costs.dissection_per_edge * groups.graph.nnz &&
        chosen->tree.entries < many_entries) {
        return STRATA_OK;
    }
    EliminationTree other;
    const strata_status second = try_ordering(scratch, chosen, groups, ORDERING_DISSECTION, &other);
    if (second == STRATA_ERROR_UNSUPPORTED) {
        /* With neither library, trying AMD again restores its message. */
        return status == STRATA_OK ? STRATA_OK
                                   : try_ordering(scratch, chosen, groups, ORDERING_AMD, &other);
    }
    TRY(second);
    if (predicted_time(chosen->form, &other) < time) {
        chosen->tree = other;
    }
    return STRATA_OK;
}

static strata_status take_given(Arena *scratch, const strata_matrix *matrix, PivotOrder *chosen)
{
    const int32_t n = matrix->pattern->csr.rows;
    int32_t *order = HOST_ARRAY_IN(scratch, int32_t, chosen->graph.rows);
    TRY(arena_status(scratch));
    TRY(given_order_fetch(matrix, order));
    /* An augmented system's rows follow its columns. */
    for (int32_t k = n; k < chosen->graph.rows; k++) {
        order[k] = n + order[k - n];
    }
    return grow_tree(scratch, chosen, order, chosen->graph.rows, &chosen->tree);
}

strata_status pivot_order_choose(Arena *scratch, const strata_matrix *matrix, FactorForm form,
                                 const PrecondSettings *settings, PivotOrder *chosen)
{
    HostMatrix a;
    TRY(host_matrix_fetch(scratch, matrix, &a));
    *chosen = (PivotOrder){.form = form, .is_augmented = settings->augmented, .pattern = a.csr};
    if (form != FACTOR_LU && !chosen->is_augmented) {
        TRY(host_matrix_mirror(scratch, a, &a));
    }
    Groups groups;
    TRY(chosen->is_augmented ? augment(scratch, a, chosen) : match(scratch, a, settings, chosen));
    TRY(make_graphs(scratch, chosen->is_augmented ? chosen->pattern : a.csr, chosen, &groups));
    if (settings->ordering == ORDERING_GIVEN ||
        (settings->ordering == AUTO && matrix->facts.order != NULL)) {
        return take_given(scratch, matrix, chosen);
    }
    return settings->ordering == AUTO
               ? take_cheaper(scratch, groups, settings->refactorizations, chosen)
               : try_ordering(scratch, chosen, groups, settings->ordering, &chosen->tree);
}
