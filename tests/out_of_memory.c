/* Each allocation fails in turn. The error must be clean, and trying again with the same objects
 * must give the same result as a run in which nothing failed. */
#include "support/objects.h"
#include "support/structures.h"

#include "core/error.h"

/* A scenario makes only the objects that are still NULL, and leaves its result in x. */
typedef struct {
    strata_csr arrays;
    const void *b;
    void *x; /* Two columns. */
    void *host_b;
    void *host_x;
    strata_matrix *matrix;
    strata_matrix *derived;
    strata_levels *levels;
    strata_sweep *sweep;
    strata_precond *precond;
    strata_solver *solver;
} Scene;

static strata_status deliver(Scene *scene, strata_memory memory, const void *result, int64_t bytes)
{
    return strata_buffer_copy(fixture.context, bytes, memory, result, STRATA_DEVICE, scene->x);
}

static strata_status multiply_unsorted(Scene *scene)
{
    if (scene->derived == NULL) {
        TRY(strata_matrix_create(fixture.context, &scene->arrays, &scene->derived));
    }
    TRY(strata_matrix_update(scene->derived, STRATA_HOST, scene->arrays.values));
    return strata_matrix_apply(scene->derived, STRATA_TRANSPOSED, 1, scene->b, 0, scene->x);
}

static strata_status assemble(Scene *scene)
{
    const strata_csr arrays = scene->arrays;
    const strata_coo coo = {.size = sizeof coo,
                            .rows = arrays.rows,
                            .cols = arrays.cols,
                            .nnz = arrays.nnz - 1,
                            .row_indices = (const int32_t *)arrays.col_indices + 1,
                            .col_indices = arrays.col_indices,
                            .values = arrays.values,
                            .transposed_use = 1};
    TRY(strata_matrix_assemble(fixture.context, &coo, &scene->derived));
    return strata_matrix_apply(scene->derived, STRATA_TRANSPOSED, 1, scene->b, 0, scene->x);
}

static strata_status examine(Scene *scene)
{
    if (scene->derived == NULL) {
        strata_csr view = view_of(scene->matrix);
        view.transposed_use = 1;
        TRY(strata_matrix_borrow(fixture.context, &view, &scene->derived));
    }
    strata_matrix_properties properties = {.size = sizeof properties};
    TRY(strata_matrix_inspect(scene->derived, &properties));
    TRY(strata_matrix_export(scene->derived, STRATA_I64, 1, STRATA_HOST, scene->host_x, NULL,
                             NULL));
    TRY(strata_matrix_diagonal(scene->derived, STRATA_I32, 0, STRATA_HOST, NULL, scene->host_x));
    *(double *)scene->host_x = properties.frobenius_norm;
    return deliver(scene, STRATA_HOST, scene->host_x, 8 * (scene->arrays.rows + 1));
}

static strata_status schedule(Scene *scene)
{
    TRY(strata_levels_create(scene->matrix, STRATA_UPPER, &scene->levels));
    strata_levels_arrays view = {.size = sizeof view};
    TRY(strata_levels_view(scene->levels, &view));
    return deliver(scene, STRATA_DEVICE, view.level_rows, 4 * view.rows);
}

/* Both uses are undeclared, so they add to a live object. */
static strata_status sweep(Scene *scene)
{
    if (scene->sweep == NULL) {
        TRY(strata_sweep_create(scene->matrix, STRATA_LOWER, NULL, &scene->sweep));
    }
    return strata_sweep_apply_block(scene->sweep, STRATA_TRANSPOSED, STRATA_ROW_MAJOR, 2, 1,
                                    scene->b, 2, scene->x, 2);
}

/* In place, so a failure that has written x shows. */
static strata_status apply_ilu(Scene *scene)
{
    if (scene->precond == NULL) {
        TRY(strata_precond_create(scene->matrix, STRATA_PRECOND_ILU, NULL, &scene->precond));
    }
    return strata_precond_apply_block(scene->precond, STRATA_TRANSPOSED, STRATA_ROW_MAJOR, 2,
                                      scene->x, 2, scene->x, 2);
}

static strata_status extract_cholesky(Scene *scene)
{
    if (scene->precond == NULL) {
        TRY(strata_precond_create(scene->matrix, STRATA_PRECOND_IC, NULL, &scene->precond));
    }
    TRY(strata_precond_extract_factor(scene->precond, STRATA_LOWER, &scene->derived));
    return strata_matrix_apply(scene->derived, STRATA_PLAIN, 1, scene->b, 0, scene->x);
}

static strata_status solve(Scene *scene)
{
    if (scene->solver == NULL) {
        TRY(strata_solver_create(scene->matrix, scene->precond, NULL, &scene->solver));
    }
    strata_solve_report report = {.size = sizeof report};
    TRY(strata_solver_solve(scene->solver, STRATA_HOST, scene->host_b, scene->host_x, &report));
    return deliver(scene, STRATA_HOST, scene->host_x, 8 * scene->arrays.rows);
}

static strata_status solve_with_jacobi(Scene *scene)
{
    if (scene->precond == NULL) {
        TRY(strata_precond_create(scene->matrix, STRATA_PRECOND_JACOBI, NULL, &scene->precond));
    }
    return solve(scene);
}

static const struct {
    strata_status (*act)(Scene *scene);
    const char *structure;
} scenarios[] = {
    {multiply_unsorted, "arrow both ways"},
    {assemble, "random 513"},
    {examine, "random 513"},
    {schedule, "random 513"},
    {sweep, "random 513"},
    {sweep, "5-point, small"},
    {sweep, "band of 513"},
    {sweep, "arrow both ways"},
    {apply_ilu, "5-point, small"},
    {apply_ilu, "dense 33"},
    {extract_cholesky, "random 33"},
    {solve, "band of 31"},
    {solve_with_jacobi, "random 33"},
};

static Scene new_scene(HostCsr csr, const double *b)
{
    const int64_t count = 2 * (int64_t)csr.rows;
    Scene scene = {.arrays = host_arrays(csr),
                   .b = to_device(b, count),
                   .x = to_device(b, count),
                   .host_b = to_typed(b, count),
                   .host_x = to_typed(b, count),
                   .matrix = make_matrix(csr)};
    int32_t *backwards = HOST_ARRAY(int32_t, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        backwards[e] = csr.cols - 1 - csr.columns[e];
    }
    scene.arrays.col_indices = backwards;
    return scene;
}

static const void *end_scene(const Scene *scene)
{
    keep_matrix(scene->derived);
    keep_levels(scene->levels);
    keep_sweep(scene->sweep);
    keep_precond(scene->precond);
    keep_solver(scene->solver);
    return download(scene->x, 2 * scene->arrays.rows, sizeof(double));
}

TEST_EACH(each_allocation_fails_in_turn, F64_ONLY, COUNT_OF(scenarios))
{
    const HostCsr csr = structure_named(scenarios[run].structure).csr;
    const double *b = random_vector(2 * (int64_t)csr.rows);
    TestAllocator *allocator = fixture.allocator;
    Scene scene = new_scene(csr, b);
    const int64_t start = allocator->requests;
    OK(scenarios[run].act(&scene));
    const int64_t requests = allocator->requests - start;
    const void *wanted = end_scene(&scene);
    ck_assert_int_gt(requests, 0);

    const int64_t held = bytes_held();
    for (int64_t k = 1; k <= requests; k++) {
        describe("scenario %d, allocation %lld of %lld", run, (long long)k, (long long)requests);
        const void *mark = defer_mark();
        scene = new_scene(csr, b);
        allocator->failing_request = allocator->requests + k;
        FAILS(scenarios[run].act(&scene), STRATA_ERROR_OUT_OF_MEMORY, "out of memory");
        OK(scenarios[run].act(&scene));
        ASSERT_SAME_BYTES(end_scene(&scene), wanted, 2 * sizeof(double) * (size_t)csr.rows);
        release_since(mark);
        ASSERT_EQUAL(bytes_held(), held);
    }
}

TEST(a_context_or_a_buffer_that_cannot_be_made, F64_ONLY)
{
    TestAllocator allocator = {.backend = fixture.backend, .failing_request = 1};
    const strata_context_options options = allocator_options(&allocator);
    strata_context *context = NULL;
    FAILS(strata_context_create(&options, &context), STRATA_ERROR_OUT_OF_MEMORY, "out of memory");
    ck_assert(context == NULL && allocator.live_bytes == 0);

    fixture.allocator->failing_request = fixture.allocator->requests + 1;
    void *buffer = NULL;
    FAILS(strata_buffer_create(fixture.context, 12345, &buffer), STRATA_ERROR_OUT_OF_MEMORY,
          "12345 bytes");
    ASSERT_VECTOR(DEVICE_VECTOR(1, 2), 1, 2);
}
