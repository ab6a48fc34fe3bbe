/* Levels, sweeps and preconditioners, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/solving.h"
#include "support/structures.h"
#include "support/variants.h"

TEST_EACH(level_schedules, F64_ONLY, 2)
{
    const HostCsr csr = structure_named("random 33").csr;
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(csr);
        strata_levels *levels = NULL;
        ATTEMPT_TO_MAKE(levels, keep_levels, strata_levels_create, matrix, (strata_triangle)run);
        strata_levels_arrays view = {.size = sizeof view};
        OK(strata_levels_view(levels, &view));
        note_bytes(download(view.level_rows, view.rows, 4), 4 * (size_t)view.rows);
        note_bytes(download(view.level_ptrs, view.count + 1, 4), 4 * (size_t)(view.count + 1));
    }
}

/* On a GPU these are swept by level, in one tile, by chain, and in several tiles. */
static const char *const swept_names[] = {"random 513", "5-point, small", "band of 513", "7-point"};

/* The first also declares its uses. For the others, an update comes between the failure of an
 * undeclared use and the next try, so half a plan would be stale. */
TEST_EACH(sweeps_and_their_first_uses, F64_ONLY, COUNT_OF(swept_names) + 1)
{
    const HostCsr csr = structure_named(swept_names[run > 0 ? run - 1 : 0]).csr;
    const strata_sweep_options options = {sizeof options, 0, run == 0, run == 0 ? 2 : 0};
    const strata_matrix *twin = make_matrix(scaled_csr(csr, 2));
    const int64_t count = 2 * (int64_t)csr.rows;
    const Value *b = random_vector(count);
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(csr);
        strata_sweep *sweep = NULL;
        ATTEMPT_TO_MAKE(sweep, keep_sweep, strata_sweep_create, matrix, STRATA_LOWER, &options);
        void *x = to_device(b, count);
        if (FALLS_SHORT(strata_sweep_apply_block(sweep, STRATA_TRANSPOSED, STRATA_ROW_MAJOR, 2, 1,
                                                 x, 2, x, 2))) {
            ASSERT_CLOSE(to_host(x, count), b, count, 0);
        }
        ATTEMPT(strata_sweep_update(sweep, twin));
        overwrite(x, b, count);
        for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
            OK(strata_sweep_apply_block(sweep, op, STRATA_ROW_MAJOR, 2, 1, x, 2, x, 2));
        }
        note_vector(x, count);
    }
}

/* As for sweeps, an update follows the first use. */
static void attempt_precond(HostCsr csr, Variant tested)
{
    tested.options.size = sizeof tested.options;
    const strata_op op = tested.kind <= STRATA_PRECOND_DILU ? STRATA_TRANSPOSED : STRATA_PLAIN;
    const strata_matrix *twin = make_matrix(scaled_csr(csr, 2));
    const int64_t count = 2 * (int64_t)csr.rows;
    const Value *b = random_vector(count);
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(csr);
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create, matrix, tested.kind,
                        &tested.options);
        void *x = to_device(b, count);
        if (FALLS_SHORT(strata_precond_apply_block(precond, op, STRATA_ROW_MAJOR, 2, x, 2, x, 2))) {
            ASSERT_CLOSE(to_host(x, count), b, count, 0);
        }
        ATTEMPT(strata_precond_update(precond, twin));
        overwrite(x, b, count);
        OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
        OK(strata_precond_apply_block(precond, op, STRATA_ROW_MAJOR, 2, x, 2, x, 2));
        note_vector(x, count);
    }
}

/* Between them, every kind up to multigrid, and every option that changes what is allocated. */
static const Variant kinds_and_options[] = {
    {STRATA_PRECOND_NONE, {0}},
    {STRATA_PRECOND_JACOBI, {.insert_diagonal = 1}},
    {STRATA_PRECOND_ILU, {0}},
    {STRATA_PRECOND_ILU, {.transposed_use = 1, .block_width = 2, .store_f32 = 1}},
    {STRATA_PRECOND_ILU, {.fill = 2, .sweeps = 2}},
    {STRATA_PRECOND_IC, {.grow_shift = 1}},
    {STRATA_PRECOND_IC, {.fill = 1, .sweeps = 1, .store_f32 = 1}},
    {STRATA_PRECOND_DILU, {.relaxation = 0.5}},
    {STRATA_PRECOND_CHEBYSHEV, {0}},
    {STRATA_PRECOND_CHEBYSHEV, {.store_f32 = 1}},
    {STRATA_PRECOND_AMG, {0}},
};

TEST_EACH(each_kind_and_option, F64_ONLY, COUNT_OF(kinds_and_options))
{
    attempt_precond(structure_named("random 32").csr, kinds_and_options[run]);
}

TEST_EACH(an_inserted_diagonal, F64_ONLY, 2)
{
    attempt_precond(DENSE(3, 3, 2, 1, 1, 1, 0, 0, 1, 0, 3),
                    (Variant){run == 0 ? STRATA_PRECOND_ILU : STRATA_PRECOND_IC,
                              {.insert_diagonal = 1, .absolute_shift = 2, .fill = 1 - run}});
}

/* Fill without a limit on its level is first sampled. On a GPU its many products would take minutes
 * to fail in turn, and the tests of products and of one level of fill reach the same allocations.
 */
TEST(a_complete_fill, ONCE)
{
    attempt_precond(diffusion(5, 1, 1), (Variant){STRATA_PRECOND_ILU, {.fill = 100}});
}

/* On a GPU, a long band is swept by a scan, and factored by fixed-point passes. */
TEST_EACH(a_long_band, GPU_ONLY | F64_ONLY, 2)
{
    attempt_precond(tridiagonal(8000, -1, 4, -2),
                    (Variant){STRATA_PRECOND_ILU, {.store_f32 = run}});
}

/* On a GPU, a grid's pivots come from a sweep by tiles. */
TEST(a_five_point_grid, GPU_ONLY | F64_ONLY)
{
    attempt_precond(structure_named("5-point").csr, (Variant){STRATA_PRECOND_ILU, {0}});
}

/* On a GPU, they take an index of U's columns. */
TEST(long_rows_in_a_factorization, F64_ONLY)
{
    attempt_precond(structure_named("arrow both ways").csr, (Variant){STRATA_PRECOND_ILU, {0}});
}

/* The grid has three levels, and the power-law graph has its P made twice. */
TEST_EACH(the_levels_of_multigrid, F64_ONLY, 2)
{
    attempt_precond(run == 0 ? gallery_csr("grid2d", 24) : gallery_csr("powerlaw", 1000),
                    (Variant){STRATA_PRECOND_AMG,
                              {.store_f32 = run == 0, .unknowns_per_node = run == 0 ? 3 : 0}});
}

TEST_EACH(two_phases_and_their_factors, F64_ONLY, 3)
{
    const strata_precond_kind kind = STRATA_PRECOND_JACOBI + run;
    while (next_shortage()) {
        const strata_matrix *matrix = make_matrix(matrix_t());
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_analyze, matrix, kind, NULL);
        ATTEMPT(strata_precond_enqueue_update(precond, matrix));
        ATTEMPT(strata_precond_check(precond, NULL));
        if (kind != STRATA_PRECOND_JACOBI) {
            strata_matrix *factor = NULL;
            ATTEMPT_TO_MAKE(factor, keep_matrix, strata_precond_extract_factor, precond,
                            kind == STRATA_PRECOND_IC ? STRATA_LOWER : STRATA_UPPER);
            ATTEMPT(strata_matrix_refresh_factor(factor, precond));
            note_matrix(factor);
        }
        note_values(precond_result(precond, STRATA_PLAIN, cosines(3), 3), 3);
    }
}
