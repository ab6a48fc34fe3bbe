/* One solve across several ranks, which are threads here, each with a context. One has no rows. */
#include "support/solving.h"

#include <math.h>
#include <pthread.h>

enum { RANKS = 3, ROWS = 169, MOST_SUMS = 64 };

static const int32_t first_rows[RANKS + 1] = {0, 100, 100, ROWS};

typedef struct World World;

typedef struct {
    World *world;
    int number;
    strata_context *context;
    strata_matrix *rows; /* Its own, at full width. */
    strata_precond *precond;
    strata_solver *solver;
    void *whole_x; /* On the device. */
    int64_t applied;
    int64_t fail_at;
    double sums[MOST_SUMS];
    int64_t count;

    strata_status status;
    strata_solve_report report;
} Rank;

struct World {
    pthread_barrier_t barrier;
    Rank ranks[RANKS];
    char *gathered; /* These three are whole vectors on the host. */
    char *b;
    char *x;
};

static int64_t offset_of(int rank)
{
    return first_rows[rank] * (int64_t)fixture.value_bytes;
}

static int32_t apply_rows(void *user, const void *x, void *y)
{
    Rank *rank = user;
    World *world = rank->world;
    const int64_t offset = offset_of(rank->number);
    bool failed = ++rank->applied == rank->fail_at;
    failed |= strata_buffer_copy(rank->context, offset_of(rank->number + 1) - offset, STRATA_DEVICE,
                                 x, STRATA_HOST, world->gathered + offset) != STRATA_OK;
    pthread_barrier_wait(&world->barrier);
    failed |= strata_buffer_copy(rank->context, offset_of(RANKS), STRATA_HOST, world->gathered,
                                 STRATA_DEVICE, rank->whole_x) != STRATA_OK;
    pthread_barrier_wait(&world->barrier);
    return failed || strata_matrix_apply(rank->rows, STRATA_PLAIN, 1, rank->whole_x, 0, y);
}

static int32_t sum_over_threads(void *user, double *values, int64_t count)
{
    Rank *rank = user;
    memcpy(rank->sums, values, sizeof *values * (size_t)count);
    rank->count = count;
    pthread_barrier_wait(&rank->world->barrier);
    bool agreed = true;
    memset(values, 0, sizeof *values * (size_t)count);
    for (const Rank *other = rank->world->ranks; other < rank->world->ranks + RANKS; other++) {
        agreed &= other->count == count;
        for (int64_t k = 0; k < count; k++) {
            values[k] += other->sums[k];
        }
    }
    pthread_barrier_wait(&rank->world->barrier);
    return !agreed;
}

/* A rank's rows, either whole or only within its own columns. */
static HostCsr part_of(HostCsr csr, int rank, bool square)
{
    const int32_t first = first_rows[rank];
    const int32_t rows = first_rows[rank + 1] - first;
    HostCsr part = empty_csr(rows, square ? rows : csr.cols, csr.nnz);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t e = csr.offsets[first + row]; e < csr.offsets[first + row + 1]; e++) {
            const int32_t column = csr.columns[e] - (square ? first : 0);
            if (column >= 0 && column < part.cols) {
                append_entry(&part, column, csr.values[e]);
            }
        }
        end_row(&part, row);
    }
    return part;
}

/* Only the empty rank gets the options' monitor, and it has no preconditioner. */
static World *make_world(HostCsr csr, strata_precond_kind kind, strata_solver_options options)
{
    World *world = HOST_ARRAY(World, 1);
    world->gathered = host_bytes((size_t)offset_of(RANKS));
    world->x = host_bytes((size_t)offset_of(RANKS));
    world->b = to_typed(host_product(csr, STRATA_PLAIN, cosines(ROWS)), ROWS);
    for (int k = 0; k < RANKS; k++) {
        switch_context((strata_context_options){.backend = fixture.backend});
        Rank *rank = &world->ranks[k];
        *rank = (Rank){.world = world,
                       .number = k,
                       .context = fixture.context,
                       .rows = make_matrix(part_of(csr, k, false)),
                       .precond = make_precond(make_matrix(part_of(csr, k, true)), kind),
                       .whole_x = device_nans(ROWS)};
        const strata_operator matrix = {sizeof matrix, first_rows[k + 1] - first_rows[k],
                                        apply_rows, sum_over_threads, rank};
        strata_solver_options own = options;
        own.size = sizeof own;
        own.monitor = matrix.rows == 0 ? options.monitor : NULL;
        OK(strata_solver_create_matrix_free(rank->context, fixture.type, &matrix,
                                            matrix.rows > 0 ? rank->precond : NULL, &own,
                                            &rank->solver));
        keep_solver(rank->solver);
    }
    return world;
}

static void *run_rank(void *user)
{
    Rank *rank = user;
    const int64_t offset = offset_of(rank->number);
    rank->applied = 0;
    rank->report.size = sizeof rank->report;
    rank->status = strata_solver_solve(rank->solver, STRATA_HOST, rank->world->b + offset,
                                       rank->world->x + offset, &rank->report);
    return NULL;
}

static void run_world(World *world)
{
    pthread_t threads[RANKS];
    ASSERT_EQUAL(pthread_barrier_init(&world->barrier, NULL, RANKS), 0);
    for (int k = 0; k < RANKS; k++) {
        ASSERT_EQUAL(pthread_create(&threads[k], NULL, run_rank, &world->ranks[k]), 0);
    }
    for (int k = 0; k < RANKS; k++) {
        pthread_join(threads[k], NULL);
    }
    pthread_barrier_destroy(&world->barrier);
}

/* The verdict, on which all ranks must agree. */
static Solution solve_together(World *world)
{
    run_world(world);
    const strata_solve_report first = world->ranks[0].report;
    for (int k = 0; k < RANKS; k++) {
        const strata_solve_report own = world->ranks[k].report;
        ASSERT_EQUAL(world->ranks[k].status, STRATA_OK);
        ck_assert(own.reason == first.reason && own.iterations == first.iterations);
        ck_assert(own.residual == first.residual || isnan(first.residual));
    }
    return (Solution){first, from_typed(world->x, ROWS)};
}

static HostCsr grid(void)
{
    return gallery_csr("grid2d", 13);
}

TEST_EACH(ranks_solve_as_one_does, EVERYWHERE, METHODS)
{
    const HostCsr csr = grid();
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(ROWS));
    const double alone =
        (double)solve_with(csr, STRATA_PRECOND_JACOBI, method_options(run), b).report.iterations;
    const Solution point =
        solve_together(make_world(csr, STRATA_PRECOND_JACOBI, method_options(run)));
    const Solution block = solve_together(make_world(csr, STRATA_PRECOND_IC, method_options(run)));
    ck_assert_double_eq_tol((double)point.report.iterations, alone, 0.15 * alone + 1.5);
    ck_assert_int_lt(block.report.iterations, point.report.iterations);
    ck_assert_double_le(true_residual(csr, b, point.x), 1.1 * default_rtol());
    ck_assert_double_le(true_residual(csr, b, block.x), 1.1 * default_rtol());
}

TEST_EACH(one_monitor_or_one_nan_stops_every_rank, EVERYWHERE, METHODS)
{
    strata_solver_options options = method_options(run);
    options.monitor = stop_at_five;
    World *world = make_world(grid(), STRATA_PRECOND_JACOBI, options);
    const Solution stopped = solve_together(world);
    ASSERT_REASON(stopped, STRATA_REASON_STOPPED);
    ASSERT_EQUAL(stopped.report.iterations, 5);

    memcpy(world->b, to_typed(VECTOR(NAN), 1), fixture.value_bytes);
    const Solution spoiled = solve_together(world);
    ASSERT_REASON(spoiled, STRATA_REASON_NON_FINITE);
}

TEST_EACH(a_failure_on_one_rank_fails_them_all, EVERYWHERE, METHODS)
{
    const HostCsr csr = grid();
    World *world = make_world(csr, STRATA_PRECOND_IC, method_options(run));
    Rank *last = &world->ranks[RANKS - 1];
    last->fail_at = 3;
    run_world(world);
    for (int k = 0; k < RANKS; k++) {
        ASSERT_EQUAL(world->ranks[k].status, STRATA_ERROR_CALLBACK);
    }
    last->fail_at = 0;
    ck_assert(solve_together(world).report.converged);

    const HostCsr negated = scaled_csr(part_of(csr, RANKS - 1, true), -1);
    OK(strata_precond_enqueue_update(last->precond, make_matrix(negated)));
    run_world(world);
    for (int k = 0; k < RANKS; k++) {
        ASSERT_EQUAL(world->ranks[k].status,
                     k == RANKS - 1 ? STRATA_ERROR_PIVOT : STRATA_ERROR_CALLBACK);
    }
}
