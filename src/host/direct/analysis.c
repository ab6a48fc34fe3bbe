/* From a matrix to the arrays of its factors on the device. */
#include "core/transfer.h"
#include "direct/multifrontal.h"

#include <string.h>

/* The d of the augmented system (pivot_order.h). Singular values below it are lost, and a solve's
 * rounding errors can grow by 1 / d^2. So those factors are always in double precision. */
static const double damping = 1e-6;

/* The arrays that the host makes are packed into one, for one allocation and one copy. While `host`
 * is NULL, packing only adds up their bytes. */
typedef struct {
    char *host;
    char *device;
    size_t bytes;
} PackedArrays;

typedef struct {
    PivotOrder pivots;
    AssemblyTree tree;
    FrontSchedule schedule;
} Analysis;

/* A NULL source leaves zeros. It gives the device's address. */
static void *pack(PackedArrays *packed, const void *source, size_t bytes)
{
    const size_t start = packed->bytes;
    packed->bytes += (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    if (packed->host == NULL) {
        return NULL;
    }
    if (source != NULL) {
        memcpy(packed->host + start, source, bytes);
    }
    return packed->device + start;
}

static void *host_side(const PackedArrays *packed, const void *device)
{
    return packed->host + ((const char *)device - packed->device);
}

#define PACK(packed, source, Type, count) \
    ((Type *)pack(packed, source, sizeof(Type) * (size_t)(count)))

static void pack_analysis(PackedArrays *packed, const Analysis *analysis, Multifrontal *solver)
{
    const AssemblyTree *tree = &analysis->tree;
    const FrontSchedule *schedule = &analysis->schedule;
    const Matching *matching = &analysis->pivots.matching;
    const int32_t n = solver->nodes;
    Factors *factors = &solver->factors;
    solver->tasks.tasks = PACK(packed, schedule->lists.tasks, FrontTask, task_count(schedule));
    factors->of_rows.order = PACK(packed, NULL, int32_t, n);
    factors->of_rows.scales = PACK(packed, matching->row_scales, double, n);
    factors->of_columns.order = PACK(packed, tree->order, int32_t, n);
    factors->of_columns.scales = PACK(packed, matching->column_scales, double, n);
    factors->fronts = PACK(packed, tree->fronts, Front, tree->count);
    factors->children = PACK(packed, schedule->children, Child, tree->count);
    factors->maps = PACK(packed, schedule->maps, int32_t, schedule->map_count);
    factors->rows = PACK(packed, tree->rows, int32_t, tree->row_count);
    factors->targets =
        PACK(packed, NULL, int64_t,
             (int64_t)analysis->pivots.pattern.nnz + (analysis->pivots.is_augmented ? n : 0));
}

static size_t log_bytes(int32_t rows)
{
    return sizeof(FrontLog) + sizeof(uint64_t) * (size_t)rows;
}

/* The values in the pivots and a solve's work arrays. The last one holds the tickets. */
static int64_t work_count(int64_t rows, const AssemblyTree *tree)
{
    return 3 * rows + tree->row_count + part_place(tree->row_count) + 1;
}

static size_t copy_bytes(const Analysis *analysis, const Multifrontal *solver)
{
    return may_have_inertia(solver) ? value_bytes(solver->type, analysis->pivots.pattern.nnz) : 0;
}

static void measure(const Analysis *analysis, Multifrontal *solver)
{
    const FrontSchedule *schedule = &analysis->schedule;
    const strata_type stored = solver->factors.stored;
    PackedArrays packed = {0};
    pack_analysis(&packed, analysis, solver);
    strata_direct_info *info = &solver->info;
    info->entries = schedule->factor_entries;
    info->flops = schedule->flops;
    info->levels = schedule->lists.level_count;
    info->factor_bytes = (int64_t)value_bytes(stored, schedule->panel_entries);
    info->bytes = info->factor_bytes +
                  (int64_t)(value_bytes(stored, schedule->update_entries) + packed.bytes +
                            copy_bytes(analysis, solver) + log_bytes(solver->nodes) +
                            value_bytes(working_type(&solver->factors),
                                        work_count(solver->nodes, &analysis->tree)));
}

static strata_status refuse_size(const Multifrontal *solver)
{
    return FAIL(STRATA_ERROR_OUT_OF_MEMORY,
                "out of memory: the factorization needs %lld bytes or more, for %lld entries; try "
                "precond.store_f32, precond.ordering=dissection, or an iterative method",
                (long long)solver->info.bytes, (long long)solver->info.entries);
}

static void *past(const Factors *factors, void *work, int64_t count)
{
    return (char *)work + value_bytes(working_type(factors), count);
}

static strata_status allocate(Arena *arena, const Analysis *analysis, Multifrontal *solver,
                              PackedArrays *packed)
{
    Factors *factors = &solver->factors;
    pack_analysis(packed, analysis, solver);
    factors->panels = arena_bytes(arena, (size_t)solver->info.factor_bytes);
    factors->updates = arena_values(arena, factors->stored, analysis->schedule.update_entries);
    factors->pivots =
        arena_values(arena, working_type(factors), work_count(solver->nodes, &analysis->tree));
    factors->log = arena_bytes(arena, log_bytes(solver->nodes));
    solver->values =
        may_have_inertia(solver) ? arena_bytes(arena, copy_bytes(analysis, solver)) : NULL;
    packed->device = arena_bytes(arena, packed->bytes);
    const strata_status status = arena_status(arena);
    TRY(status == STRATA_ERROR_OUT_OF_MEMORY ? refuse_size(solver) : status);
    factors->sizes = (uint64_t *)(factors->log + 1);
    factors->halfway = past(factors, factors->pivots, solver->nodes);
    factors->solution = past(factors, factors->halfway, solver->nodes);
    factors->carries = past(factors, factors->solution, solver->nodes);
    factors->parts = past(factors, factors->carries, analysis->tree.row_count);
    factors->tickets = past(factors, factors->parts, part_place(analysis->tree.row_count));
    return STRATA_OK;
}

static strata_status upload(Arena *arena, Arena *scratch, const Analysis *analysis,
                            Multifrontal *solver)
{
    PackedArrays packed = {0};
    TRY(allocate(arena, analysis, solver, &packed));
    const size_t start_bytes = sizeof(int64_t) * (size_t)(list_count(&analysis->schedule) + 1);
    int64_t *starts = arena_host(arena, start_bytes);
    packed = (PackedArrays){arena_host(scratch, packed.bytes), packed.device, 0};
    TRY(arena_status(arena));
    TRY(arena_status(scratch));
    solver->tasks.starts = memcpy(starts, analysis->schedule.lists.starts, start_bytes);
    solver->tasks.level_count = analysis->schedule.lists.level_count;
    pack_analysis(&packed, analysis, solver);
    find_targets(&analysis->pivots, &analysis->tree, host_side(&packed, solver->factors.targets));
    int32_t *row_order = host_side(&packed, solver->factors.of_rows.order);
    for (int32_t row = 0; row < solver->nodes; row++) {
        row_order[analysis->tree.places[analysis->pivots.row_nodes[row]]] = row;
    }
    return host_copy(solver->context, packed.device, packed.host, packed.bytes);
}

/* The column counts take nearly linear time, and listing the fronts' rows does not. So factors that
 * cannot fit are refused from the counts alone. */
static strata_status analyze(Arena *arena, Arena *scratch, const strata_matrix *matrix,
                             const PrecondSettings *settings, Multifrontal *solver)
{
    const FactorForm form = solver->factors.form;
    Analysis analysis;
    size_t capacity = 0;
    TRY(pivot_order_choose(scratch, matrix, form, settings, &analysis.pivots));
    TRY(solver->context->backend->runtime->total_bytes(solver->context, &capacity));
    const EliminationTree *columns = &analysis.pivots.tree;
    const double entries = panel_count(form) * (columns->entries - columns->nodes) + columns->nodes;
    const double bytes = entries * (double)value_bytes(solver->factors.stored, 1);
    solver->nodes = columns->nodes;
    solver->info.entries = (int64_t)entries;
    solver->info.flops = panel_count(form) * columns->flops;
    solver->info.bytes = solver->info.factor_bytes = (int64_t)fmin(bytes, 0x1p62);
    if (bytes <= (double)capacity) {
        TRY(fronts_create(scratch, &analysis.pivots, &analysis.tree));
        TRY(schedule_create(scratch, form, &analysis.tree, &analysis.schedule));
        measure(&analysis, solver);
    }
    if (arena == NULL) {
        return STRATA_OK;
    }
    return bytes > (double)capacity || (size_t)solver->info.bytes > capacity
               ? refuse_size(solver)
               : upload(arena, scratch, &analysis, solver);
}

strata_status multifrontal_analyze(Arena *arena, const strata_matrix *matrix, FactorForm form,
                                   const PrecondSettings *settings, Multifrontal *solver)
{
    const strata_type stored =
        settings->store_f32 ? scalar_traits(matrix->type).storage : matrix->type;
    *solver = (Multifrontal){
        .context = matrix->context,
        .type = matrix->type,
        .factors = {.form = form, .stored = stored, .size = matrix->pattern->csr.rows},
        .info = {.negative_eigenvalues = -1,
                 .positive_eigenvalues = -1,
                 .kind = (strata_precond_kind)(STRATA_PRECOND_CHOLESKY + form)}};
    if (settings->augmented) {
        solver->factors.of_rows.first = solver->factors.size;
        solver->factors.damping = damping;
        solver->factors.stored = working_type(&solver->factors);
    }
    Arena scratch = {.context = matrix->context};
    return arena_release(&scratch, analyze(arena, &scratch, matrix, settings, solver));
}
