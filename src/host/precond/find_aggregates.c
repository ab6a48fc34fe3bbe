/* Multigrid's aggregation as a call of its own. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/index_output.h"
#include "matrix/inspect.h"
#include "matrix/nodes.h"
#include "multigrid/aggregation.h"
#include "multigrid/nodal.h"

#include <inttypes.h>
#include <strata/multigrid.h>

enum { NO_AGGREGATE_BYTE = 0xFF };

/* Jacobi's set-up names a row whose diagonal is missing, zero or not finite. */
static strata_status check_diagonal(const strata_matrix *a)
{
    strata_precond *jacobi = NULL;
    const strata_status status = strata_precond_create_from_settings(
        a, "precond=jacobi precond.unknowns_per_node=1", &jacobi);
    strata_precond_destroy(jacobi);
    return status;
}

/* Makes A a finest level, and finds its weights. The passes do not write a level that has a log. */
static strata_status weigh(Arena *scratch, const strata_matrix *a, bool heeds_symmetry,
                           GridLevel *level)
{
    const Sparse sparse = sparse_of(a);
    ValueStatistics statistics = {0};
    if (heeds_symmetry) {
        TRY(matrix_statistics(a, NULL, &statistics));
    }
    level->view = (Level){.a = sparse,
                          .noise = arena_values(scratch, sparse.type, sparse.csr.rows),
                          .log = ARENA_ARRAY(scratch, PivotLog, 1),
                          .is_unsymmetric = lacks_symmetry(&statistics)};
    TRY(level_create(scratch, level));
    TRY(device_fill(a->context, level->view.log, 0, sizeof(PivotLog)));
    return level_weigh(a->context, level);
}

static strata_status group(const strata_matrix *a, int32_t block_size, Aggregates *found)
{
    GridLevel level = {0};
    TRY(weigh(found->scratch, a, block_size == 1, &level));
    if (block_size == 1) {
        return scalar_find_aggregates(found, found->scratch, &level);
    }
    CoarseningRule rule = {.block_size = block_size};
    TRY(pattern_graph(a->pattern, block_size, &rule.graph));
    TRY(nodal_aggregation.begin(found->scratch, &rule, &level));
    return nodal_find_aggregates(found, found->scratch, &level);
}

static strata_status find(const strata_matrix *a, int32_t block_size, IndexOutput output,
                          Aggregates *found)
{
    const int32_t nodes = (int32_t)output.count;
    if (nodes == 0) {
        return STRATA_OK;
    }
    TRY(check_diagonal(a));
    TRY(group(a, block_size, found));
    if (found->view.aggregates == NULL) {
        found->view.aggregates = ARENA_ARRAY(found->scratch, int32_t, nodes);
        TRY(arena_status(found->scratch));
        TRY(device_fill(a->context, found->view.aggregates, NO_AGGREGATE_BYTE,
                        index_bytes(STRATA_I32, nodes)));
    }
    return deliver_indices(found->scratch, found->view.aggregates, output);
}

strata_status strata_multigrid_find_aggregates(const strata_matrix *a, int64_t block_size,
                                               double strength, strata_index index, int32_t base,
                                               strata_memory memory, void *aggregates,
                                               int64_t *count)
{
    TRACE("find aggregates");
    REQUIRE_GIVEN(a);
    REQUIRE_GIVEN(count);
    TRY(matrix_require_square(a, "aggregation"));
    const int32_t rows = a->pattern->csr.rows;
    REQUIRE(block_size >= 1 && block_size <= INT32_MAX && rows % block_size == 0,
            "block_size is %" PRId64 ", and must be positive and divide the %d rows", block_size,
            rows);
    REQUIRE(strength >= 0 && strength <= 1, "strength is %g, and must be from 0 to 1", strength);
    const IndexOutput output = {"aggregates", aggregates, rows / block_size, index, base, memory};
    TRY(check_index_form(index, base));
    TRY(check_array(a->context, memory, aggregates, output.count, index_bytes(index, 1),
                    output.name));
    const double usual = block_size == 1 ? scalar_strength : nodal_strength;
    Arena scratch = {.context = a->context};
    Aggregates found = {.scratch = &scratch, .work.strong_part = strength > 0 ? strength : usual};
    TRY(ON_DEVICE(a->context,
                  arena_release(&scratch, find(a, (int32_t)block_size, output, &found))));
    *count = found.count;
    return STRATA_OK;
}
