#include "cpu/cpu.h"

/* Substitution needs no arrangement: the plan is the system itself. */
struct SweepPlan {
    TriangularSystem system;
    const SweepPlan *before;
};

struct FactorPlan {
    double *upper_sums; /* For DILU: those of U's rows, without their pivots. */
};

static strata_status find_levels(strata_context *context, Triangle triangle, Schedule *schedule)
{
    int32_t *levels = schedule->row_levels;
    schedule->count = 0;
    for (int32_t turn = 0; turn < triangle.csr.rows; turn++) {
        const int32_t row = substitution_order(triangle, turn);
        const Span span = triangle_row(triangle, row);
        levels[row] = 0;
        for (int32_t e = span.begin; e < span.end; e++) {
            const int32_t above = levels[triangle.csr.columns[e]] + 1;
            levels[row] = above > levels[row] ? above : levels[row];
        }
        schedule->count += levels[row] == schedule->count;
    }
    Arena scratch = {.context = context};
    int32_t *starts = ARENA_ARRAY(&scratch, int32_t, (size_t)schedule->count + 1);
    TRY(arena_status(&scratch));
    order_by_key(levels, triangle.csr.rows, schedule->count, starts, schedule->rows);
    return arena_release(&scratch, STRATA_OK);
}

static strata_status level_offsets(strata_context *context, Schedule schedule, int32_t rows,
                                   int32_t *offsets)
{
    (void)context;
    offsets[0] = 0;
    for (int32_t position = 0; position < rows; position++) {
        offsets[schedule.row_levels[schedule.rows[position]] + 1] = position + 1;
    }
    return STRATA_OK;
}

static strata_status runs_backwards(strata_context *context, Triangle triangle, Schedule schedule,
                                    bool *answer)
{
    (void)context;
    *answer = true;
    for (int32_t row = 0; row < triangle.csr.rows; row++) {
        const Span span = triangle_row(triangle, row);
        for (int32_t e = span.begin; e < span.end; e++) {
            *answer &= schedule.row_levels[triangle.csr.columns[e]] > schedule.row_levels[row];
        }
    }
    return STRATA_OK;
}

static strata_status plan_sweep(Arena *arena, const TriangularSystem *system, Schedule schedule,
                                SweepPlan **plan)
{
    (void)schedule;
    SweepPlan *made = arena_host(arena, sizeof *made);
    TRY(arena_status(arena));
    made->system = *system;
    *plan = made;
    return STRATA_OK;
}

static strata_status link_sweeps(Arena *arena, const SweepPlan *first, SweepPlan *second)
{
    (void)arena;
    second->before = first;
    return STRATA_OK;
}

static strata_status widen_sweep(Arena *arena, SweepPlan *plan)
{
    (void)arena;
    (void)plan;
    return STRATA_OK;
}

static strata_status load_sweep(strata_context *context, SweepPlan *plan)
{
    (void)context;
    (void)plan;
    return STRATA_OK;
}

static double entry_value(const TriangularSystem *system, int32_t entry)
{
    return load(system->type, system->values, source_of(system->sources, entry));
}

/* x(i) = (alpha b(i) - sum of t(i,k) x(k)) / t(i,i) */
static double substitute(const TriangularSystem *system, SweepVectors vectors, int32_t row,
                         int32_t j)
{
    const Triangle triangle = system->triangle;
    const Span span = triangle_row(triangle, row);
    const double diagonal = system->unit_diagonal ? 1 : entry_value(system, triangle.splits[row]);
    const int64_t own = dense_index(vectors.b, row, j);
    double sum = vectors.alpha * load(system->type, vectors.b.values, own);
    for (int32_t e = span.begin; e < span.end; e++) {
        const int64_t known = dense_index(vectors.x, triangle.csr.columns[e], j);
        const double t = entry_value(system, e);
        sum -= (system->narrow ? rounded(STRATA_F32, t / diagonal) * diagonal : t) *
               load(system->type, vectors.x.values, known);
    }
    return system->unit_diagonal ? sum : sum / diagonal;
}

static void substitute_all(const TriangularSystem *system, SweepVectors vectors)
{
    for (int32_t j = 0; j < vectors.columns; j++) {
        for (int32_t turn = 0; turn < system->triangle.csr.rows; turn++) {
            const int32_t row = substitution_order(system->triangle, turn);
            store(system->type, vectors.x.values, dense_index(vectors.x, row, j),
                  pivot_log_failed(*system->log) ? NAN : substitute(system, vectors, row, j));
        }
    }
}

static strata_status sweep(strata_context *context, const SweepPlan *plan, SweepVectors vectors)
{
    (void)context;
    if (plan->before != NULL) {
        substitute_all(&plan->before->system, vectors);
        vectors.b = vectors.x;
        vectors.alpha = 1;
    }
    substitute_all(&plan->system, vectors);
    return STRATA_OK;
}

static strata_status find_zero_diagonal(strata_context *context, strata_type type,
                                        Triangle triangle, const void *values, PivotLog *log)
{
    (void)context;
    for (int32_t row = 0; row < triangle.csr.rows; row++) {
        const double diagonal = load(type, values, triangle.splits[row]);
        if (diagonal_is_singular(diagonal, rounded(type, 1 / diagonal))) {
            log_failure(log, row);
        }
    }
    return STRATA_OK;
}

static strata_status plan_factor(Arena *arena, const Elimination *elimination, FactorPlan **plan)
{
    *plan = arena_host(arena, sizeof **plan);
    TRY(arena_status(arena));
    if (elimination->diagonal_only) {
        (*plan)->upper_sums = ARENA_ARRAY(arena, double, elimination->csr.rows);
    }
    return arena_status(arena);
}

static double settle_pivot(const Elimination *elimination, int32_t row, double pivot)
{
    if (pivot_needs_replacing(elimination->rule, pivot)) {
        pivot = rounded(elimination->type, pivot_replacement(elimination->rule, pivot));
        elimination->log->replaced_less_one++;
    }
    if (pivot_is_bad(elimination->rule, pivot, rounded(elimination->type, 1 / pivot))) {
        log_failure(elimination->log, row);
    }
    return pivot;
}

/* Takes `multiplier` times U's row k from the entries in `rest`, looking the shorter of the two up
 * in the longer, so that one dense row does not make the whole quadratic. */
static void subtract_row(const Elimination *elimination, double multiplier, int32_t k, Span rest)
{
    const strata_type type = elimination->type;
    const int32_t *columns = elimination->csr.columns;
    void *factors = elimination->factors;
    const Span upper = {elimination->splits[k] + 1, elimination->csr.offsets[k + 1]};
    const bool walks_upper = span_length(upper) < span_length(rest);
    const Span walked = walks_upper ? upper : rest;
    Span searched = walks_upper ? rest : upper;
    for (int32_t e = walked.begin; e < walked.end && span_length(searched) > 0; e++) {
        if (columns[searched.begin] < columns[e]) {
            searched.begin = lower_bound(columns, searched.begin, searched.end, columns[e]);
        }
        if (span_length(searched) > 0 && columns[searched.begin] == columns[e]) {
            const int32_t match = searched.begin++;
            const int32_t target = walks_upper ? match : e;
            const double u = load(type, factors, walks_upper ? e : match);
            store(type, factors, target, load(type, factors, target) - multiplier * u);
        }
    }
}

/* The same for DILU, where it changes the pivot alone. */
static void subtract_from_pivot(const Elimination *elimination, double multiplier, int32_t k,
                                int32_t row, double upper_sum)
{
    const strata_type type = elimination->type;
    void *factors = elimination->factors;
    const int32_t diagonal = elimination->splits[row];
    const double across = load_or_zero(type, factors, find_mirror(elimination->csr, row, k));
    store(type, factors, diagonal,
          load(type, factors, diagonal) -
              multiplier * felt_by_pivot(elimination->relaxation, across, upper_sum));
}

static void factor_row(const Elimination *elimination, const FactorPlan *plan, int32_t row)
{
    const strata_type type = elimination->type;
    void *factors = elimination->factors;
    const Span span = {elimination->csr.offsets[row], elimination->csr.offsets[row + 1]};
    const int32_t diagonal = elimination->splits[row];
    for (int32_t e = span.begin; e < span.end; e++) {
        const double value =
            load_or_zero(type, elimination->input, source_of(elimination->sources, e));
        store(type, factors, e, e == diagonal ? shifted_diagonal(elimination->rule, value) : value);
    }
    for (int32_t e = span.begin; e < diagonal; e++) {
        const int32_t k = elimination->csr.columns[e];
        store(type, factors, e,
              load(type, factors, e) / load(type, factors, elimination->splits[k]));
        if (elimination->diagonal_only) {
            subtract_from_pivot(elimination, load(type, factors, e), k, row, plan->upper_sums[k]);
        } else {
            subtract_row(elimination, load(type, factors, e), k, (Span){e + 1, span.end});
        }
    }
    if (elimination->diagonal_only) {
        plan->upper_sums[row] = 0;
        for (int32_t e = diagonal + 1; e < span.end; e++) {
            plan->upper_sums[row] += load(type, factors, e);
        }
    }
    store(type, factors, diagonal, settle_pivot(elimination, row, load(type, factors, diagonal)));
}

static strata_status factor(strata_context *context, const FactorPlan *plan,
                            const Elimination *elimination)
{
    (void)context;
    for (int32_t row = 0; row < elimination->csr.rows; row++) {
        factor_row(elimination, plan, row);
    }
    return STRATA_OK;
}

static strata_status check_f32_range(strata_context *context, const Elimination *elimination)
{
    (void)context;
    const Csr csr = elimination->csr;
    const double *factors = elimination->factors;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t column = csr.columns[e];
            if (overflows_f32(column >= row, factors[e], factors[elimination->splits[row]],
                              factors[elimination->splits[column]])) {
                log_failure(elimination->log, column > row ? column : row);
            }
        }
    }
    return STRATA_OK;
}

static strata_status gather_cholesky(strata_context *context, const Elimination *elimination,
                                     const int32_t *sources, int32_t count, void *values)
{
    (void)context;
    const strata_type type = elimination->type;
    for (int32_t e = 0; e < count; e++) {
        const int32_t diagonal = elimination->splits[elimination->csr.columns[sources[e]]];
        const double l = sources[e] == diagonal ? 1 : load(type, elimination->factors, sources[e]);
        store(type, values, e, l * sqrt(load(type, elimination->factors, diagonal)));
    }
    return STRATA_OK;
}

static strata_status invert_diagonal(strata_context *context, const Elimination *elimination,
                                     void *inverses)
{
    (void)context;
    const strata_type type = elimination->type;
    for (int32_t row = 0; row < elimination->csr.rows; row++) {
        const double diagonal = load_or_zero(
            type, elimination->input, diagonal_entry(elimination->csr, elimination->splits, row));
        const double shifted = rounded(type, shifted_diagonal(elimination->rule, diagonal));
        store(type, elimination->factors, row, settle_pivot(elimination, row, shifted));
    }
    for (int32_t row = 0; row < elimination->csr.rows; row++) {
        store(type, inverses, row,
              pivot_log_failed(*elimination->log) ? NAN
                                                  : 1 / load(type, elimination->factors, row));
    }
    return STRATA_OK;
}

const TriangularOps cpu_triangular_ops = {
    .find_levels = find_levels,
    .level_offsets = level_offsets,
    .runs_backwards = runs_backwards,
    .plan_sweep = plan_sweep,
    .link_sweeps = link_sweeps,
    .widen_sweep = widen_sweep,
    .load_sweep = load_sweep,
    .sweep = sweep,
    .find_zero_diagonal = find_zero_diagonal,
    .plan_factor = plan_factor,
    .factor = factor,
    .check_f32_range = check_f32_range,
    .gather_cholesky = gather_cholesky,
    .invert_diagonal = invert_diagonal,
};
