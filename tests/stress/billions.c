/* Matrices whose arrays are far past 4 GiB, checked in every row against the CPU back end's result
 * on a small one. They need a GPU with 80 GB. */
#include "stress/periodic.h"
#include "support/objects.h"

/* 1.05 billion entries in f64; 2.11 billion, within 2% of the limit, in f32; and as many bytes of
 * values in c128 and c64. The CPU checks only that the small grid can stand for a larger one. */
static int32_t large_edge(void)
{
    if (fixture.backend == STRATA_BACKEND_CPU) {
        return SMALL_EDGE + 2 * PERIOD;
    }
    if (fixture.is_complex) {
        return fixture.is_wide ? 272 : 340;
    }
    return fixture.is_wide ? 340 : 428;
}

typedef struct {
    strata_matrix *a;
    int32_t rows;
    const void *b;
    void *x;
} System;

static void write_rows(Periodic problem, int32_t rows, strata_backend backend)
{
#ifdef STRATA_WITH_CUDA
    if (backend == STRATA_BACKEND_GPU) {
        ASSERT_EQUAL(launch_periodic_rows(problem), 0);
        return;
    }
#endif
    ASSERT_EQUAL(backend, STRATA_BACKEND_CPU);
    for (int32_t row = 0; row < rows; row++) {
        write_periodic_row(problem, row);
    }
}

static System make_system(int32_t edge, strata_backend backend)
{
    const int32_t rows = edge * edge * edge;
    const int64_t line = neighbours_before(edge, edge);
    const int64_t nnz = line * line * line;
    System system = {.rows = rows};
    void *b = device_array(rows, fixture.value_bytes);
    system.b = b;
    system.x = device_array(rows, fixture.value_bytes);

    const void *mark = defer_mark();
    const Periodic problem = {.edge = edge,
                              .type = fixture.type,
                              .offsets = device_array(rows + 1, sizeof(int32_t)),
                              .columns = device_array(nnz, sizeof(int32_t)),
                              .values = device_array(nnz, fixture.value_bytes),
                              .b = b};
    write_rows(problem, rows, backend);
    const strata_csr csr = {.size = sizeof csr,
                            .rows = rows,
                            .cols = rows,
                            .nnz = nnz,
                            .row_offsets = problem.offsets,
                            .col_indices = problem.columns,
                            .values = problem.values,
                            .type = fixture.type,
                            .memory = STRATA_DEVICE};
    OK(strata_matrix_create(fixture.context, &csr, &system.a));
    release_since(mark);
    keep_matrix(system.a);
    return system;
}

static void multiply(System system)
{
    OK(strata_matrix_apply(system.a, STRATA_PLAIN, 1, system.b, 0, system.x));
}

static void sweep_upper(System system)
{
    strata_sweep *sweep = make_sweep(system.a, STRATA_UPPER, (strata_sweep_options){0});
    OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, system.b, system.x));
}

static void apply_ilu(System system)
{
    OK(strata_precond_apply(make_precond(system.a, STRATA_PRECOND_ILU), STRATA_PLAIN, system.b,
                            system.x));
}

static void solve_by(System system, strata_method method, strata_precond *precond)
{
    const strata_solver_options options = {
        .method = method, .restart = 16, .rtol = fixture.is_wide ? 1e-12 : 2e-6};
    strata_solve_report report = {.size = sizeof report};
    OK(strata_solver_solve(make_solver(system.a, precond, options), STRATA_DEVICE, system.b,
                           system.x, &report));
    ck_assert_msg(report.converged, "%s [%s]", report.account, description());
}

static void solve_with_ilu(System system)
{
    solve_by(system, STRATA_METHOD_GMRES, make_precond(system.a, STRATA_PRECOND_ILU));
}

static void solve_with_defaults(System system)
{
    solve_by(system, STRATA_METHOD_AUTO, NULL);
}

static const struct {
    const char *name;
    void (*run)(System);
    double tolerance[2]; /* With wide parts, and with narrow ones. */
} operations[] = {
    {"SpMV", multiply, {0, 0}},
    {"sweep", sweep_upper, {1e-9, 1e-5}},
    {"ILU(0)", apply_ilu, {1e-9, 1e-5}},
    {"GMRES with ILU(0)", solve_with_ilu, {1e-8, 1e-3}},
    {"the automatic solver", solve_with_defaults, {1e-8, 1e-3}},
};

/* The cell of the small grid that has the same surroundings. */
static int32_t fold(int32_t edge, int32_t at)
{
    if (at >= edge - MARGIN) {
        return at - (edge - SMALL_EDGE);
    }
    return at < MARGIN ? at : MARGIN + at % PERIOD;
}

static void expect_unfolded(System large, int32_t edge, const Value *small, double tolerance)
{
    for (int32_t z = 0; z < edge; z++) {
        const void *mark = defer_mark();
        const int64_t plane = (int64_t)edge * edge;
        Value *wanted = HOST_ARRAY(Value, plane);
        for (int32_t y = 0; y < edge; y++) {
            const int64_t line = fold(edge, y) + SMALL_EDGE * fold(edge, z);
            for (int32_t x = 0; x < edge; x++) {
                wanted[x + edge * y] = small[fold(edge, x) + SMALL_EDGE * line];
            }
        }
        const char *got = (const char *)large.x + (size_t)(z * plane) * fixture.value_bytes;
        ASSERT_CLOSE(to_host(got, plane), wanted, plane, tolerance);
        release_since(mark);
    }
}

TEST_EACH(every_row_is_right, EVERYWHERE, COUNT_OF(operations))
{
    describe("%s", operations[run].name);
    strata_context *tested = switch_to_cpu();
    const System small = make_system(SMALL_EDGE, STRATA_BACKEND_CPU);
    operations[run].run(small);
    const Value *wanted = to_host(small.x, small.rows);

    fixture.context = tested;
    const System large = make_system(large_edge(), fixture.backend);
    operations[run].run(large);
    expect_unfolded(large, large_edge(), wanted, operations[run].tolerance[!fixture.is_wide]);
}

/* Mirrored and given a diagonal, this triangle has 2^32 entries, which 32 bits would read as 0. */
TEST(a_factor_of_four_billion_entries_is_refused, GPU_ONLY | F64_ONLY)
{
    enum { ROWS = 65536 };
    int32_t *offsets = HOST_ARRAY(int32_t, ROWS + 1);
    int32_t *counting = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        offsets[row + 1] = offsets[row] + row;
        counting[row] = row;
    }
    const int32_t *longest_row = upload(counting, ROWS, sizeof(int32_t));
    int32_t *columns = device_array(offsets[ROWS], sizeof(int32_t));
    for (int32_t row = 1; row < ROWS; row++) {
        OK(strata_buffer_copy(fixture.context, row * (int64_t)sizeof(int32_t), STRATA_DEVICE,
                              longest_row, STRATA_DEVICE, columns + offsets[row]));
    }
    /* An analysis reads no values, so any array will do. */
    const strata_csr csr = {.size = sizeof csr,
                            .rows = ROWS,
                            .cols = ROWS,
                            .nnz = offsets[ROWS],
                            .row_offsets = upload(offsets, ROWS + 1, sizeof(int32_t)),
                            .col_indices = columns,
                            .values = columns,
                            .type = STRATA_F32,
                            .memory = STRATA_DEVICE};
    strata_matrix *a = NULL;
    OK(strata_matrix_borrow(fixture.context, &csr, &a));
    const strata_precond_options options = {.size = sizeof options, .insert_diagonal = 1};
    strata_precond *ic = NULL;
    FAILS(strata_precond_analyze(keep_matrix(a), STRATA_PRECOND_IC, &options, &ic),
          STRATA_ERROR_OVERFLOW, "4294967296");
}
