/* Multigrid with near-null vectors. */
#include "support/node_blocks.h"

#include <math.h>

/* The larger two have levels for the GPU's block kernels, with blocks of each shape. */
enum { BODIES = 4, SMALL_BODIES = 2 };

static Physics body(int run)
{
    return run % 2 == 0 ? physics("cube", run < SMALL_BODIES ? 9 : 30, 0)
                        : truss(run < SMALL_BODIES ? 40 : 230, true);
}

static strata_precond *multigrid_with_facts(Physics system)
{
    return precond_from(matrix_with_facts(system), "precond=amg");
}

TEST_EACH(the_cycle_is_definite_and_follows_new_values, EVERYWHERE, 2 * SMALL_BODIES)
{
    const Physics system = body(run / 2);
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = matrix_with_facts(system);
    strata_precond *precond =
        precond_from(matrix, run % 2 == 0 ? "precond=amg" : "precond=amg precond.cycle=w");
    check_definite(precond, n);
    ASSERT_EQUAL(summary_of(precond).rows[1] % (system.dimensions == 2 ? 3 : 6), 0);
    const Value *first = precond_result(precond, STRATA_PLAIN, system.b, n);

    set_values(matrix, scaled_csr(system.csr, -4));
    void *x = to_device(system.b, n);
    const int64_t requests = allocations();
    OK(strata_precond_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_CLOSE(to_host(x, n), scaled(first, -0.25, n), n, 10 * fixture.tolerance);
}

TEST_EACH(the_gpu_makes_the_cycle_that_the_cpu_does, GPU_ONLY | HALVED, 2 * BODIES)
{
    const Physics system = body(run / 2);
    const int32_t n = system.csr.rows;
    const char *settings = run % 2 == 0 ? "precond=amg" : "precond=amg precond.store_f32=true";
    const Value *b = random_vector(n);
    const Value *results[3];
    for (int k = 0; k < 3; k++) {
        if (k == 2) {
            switch_to_cpu();
        }
        results[k] =
            precond_result(precond_from(matrix_with_facts(system), settings), STRATA_PLAIN, b, n);
    }
    ASSERT_CLOSE(results[1], results[0], n, 0);
    ASSERT_CLOSE(results[0], results[2], n, !fixture.is_wide ? 3e-2 : (run % 2 == 0 ? 1e-8 : 1e-4));
}

TEST(rigid_motions_halve_the_iterations_of_a_beam, F64_ONLY)
{
    const Physics beam = physics("beam", 6, 0);
    const int64_t with =
        solve_well(matrix_with_facts(beam), "precond=amg", beam.csr, beam.b).report.iterations;
    ck_assert_int_le(
        2 * with,
        solve_well(make_matrix(beam.csr), "precond=amg", beam.csr, beam.b).report.iterations);
}

/* The three rigid motions by columns, then a copy of one, zeros, and a sum of two. */
static Value *motions_and_dependents(Physics system)
{
    const int64_t n = system.csr.rows;
    Value *vectors = filled(0, 6 * n);
    for (int64_t row = 0; row < n; row++) {
        const Value rotation =
            row % 2 == 0 ? -system.coordinates[row + 1] : system.coordinates[row - 1];
        const Value values[] = {row % 2 == 0, row % 2 == 1, rotation, 3 * rotation, 0, 1};
        for (int k = 0; k < 6; k++) {
            vectors[k * n + row] = values[k];
        }
    }
    return vectors;
}

/* The second time, three dependent vectors follow them, which must add no coarse rows. */
TEST(stated_vectors_do_as_well_as_coordinates, EVERYWHERE)
{
    const Physics system = truss(40, true);
    const int32_t n = system.csr.rows;
    const int64_t with_coordinates = cg_count(system.csr, multigrid_with_facts(system));
    int64_t coarse_rows[2];
    for (int64_t k = 0; k < 2; k++) {
        strata_matrix *matrix = make_matrix(system.csr);
        OK(strata_matrix_set_block_size(matrix, 2));
        OK(strata_matrix_set_near_null(matrix, STRATA_DEVICE, STRATA_COLUMN_MAJOR, n, 3 + 3 * k,
                                       to_device(motions_and_dependents(system), 6 * (int64_t)n)));
        strata_precond *precond = precond_from(matrix, "precond=amg");
        check_definite(precond, n);
        coarse_rows[k] = summary_of(precond).rows[1];
        ck_assert_int_le(cg_count(system.csr, precond), with_coordinates + 2);
    }
    ASSERT_EQUAL(coarse_rows[0] % 3, 0);
    ASSERT_EQUAL(coarse_rows[1], coarse_rows[0]);
}

/* Collinear, all in one place, unrelated to the mesh, and far from the origin. */
TEST_EACH(poor_coordinates_give_a_valid_cycle, EVERYWHERE, 4)
{
    const Physics system = physics("cube", 8, 0);
    const int32_t n = system.csr.rows;
    for (int32_t row = n - 1; row >= 0; row--) {
        const Value given[] = {system.coordinates[row - row % 3], 5, random_unit(),
                               system.coordinates[row] + 1024};
        system.coordinates[row] = given[run];
    }
    strata_precond *precond = multigrid_with_facts(system);
    check_definite(precond, n);
    ck_assert_int_le(cg_count(system.csr, precond), 60);
}

/* Its row and its column become the identity's. */
static void constrain(HostCsr csr, int32_t unknown)
{
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            if (row == unknown || csr.columns[e] == unknown) {
                csr.values[e] = row == csr.columns[e];
            }
        }
    }
}

TEST(single_components_may_be_constrained, EVERYWHERE)
{
    const Physics system = truss(32, true);
    const int64_t unconstrained = cg_count(system.csr, multigrid_with_facts(system));
    for (int32_t node = 0; node < 3 * 32; node++) {
        constrain(system.csr, 2 * node + 1);
        constrain(system.csr, random_below(system.csr.rows));
    }
    strata_precond *precond = multigrid_with_facts(system);
    check_definite(precond, system.csr.rows);
    ck_assert_int_le(cg_count(system.csr, precond), unconstrained + 3);
}

/* Only the smoother acts on it, so its right side reaches no other unknown. */
TEST(the_coarse_levels_leave_a_constrained_unknown_at_rest, EVERYWHERE)
{
    enum { HELD = 1001 };
    const Physics system = truss(32, true);
    const int32_t n = system.csr.rows;
    constrain(system.csr, HELD);
    Value *b = filled(0, n);
    b[HELD] = 1;
    const Value *x = precond_result(multigrid_with_facts(system), STRATA_PLAIN, b, n);
    ck_assert_double_gt(creal(x[HELD]), 0);
    ASSERT_CLOSE(x, scaled(b, x[HELD], n), n, 0);
}

/* A product of blocks takes six columns at a time. The vectors are the twelve linear displacements,
 * which span the rigid motions. */
TEST(blocks_of_more_than_six_vectors_give_a_valid_cycle, F64_ONLY)
{
    enum { VECTORS = 12 };
    const Physics system = physics("cube", 10, 0);
    const int32_t n = system.csr.rows;
    Value *vectors = filled(0, VECTORS * (int64_t)n);
    for (int64_t row = 0; row < n; row++) {
        for (int64_t k = 0; k < 4; k++) {
            vectors[(3 * k + row % 3) * n + row] =
                k < 3 ? system.coordinates[row - row % 3 + k] : 1;
        }
    }
    strata_matrix *matrix = matrix_of_blocks(system.csr, 3);
    OK(strata_matrix_set_near_null(matrix, STRATA_DEVICE, STRATA_COLUMN_MAJOR, n, VECTORS,
                                   to_device(vectors, VECTORS * (int64_t)n)));
    strata_precond *precond = precond_from(matrix, "precond=amg");
    ASSERT_EQUAL(summary_of(precond).rows[1] % VECTORS, 0);
    check_definite(precond, n);
    ck_assert_int_le(cg_count(system.csr, precond),
                     cg_count(system.csr, multigrid_with_facts(system)) + 1);
}

/* Beside a large body: a loose one, a loose one that is a single aggregate, and a node alone, which
 * has fewer unknowns than there are vectors. */
TEST_EACH(disconnected_parts_give_a_valid_cycle, EVERYWHERE, 3)
{
    const Physics large = truss(32, true);
    const Physics part = truss(run == 0 ? 12 : 3 - run, run == 2);
    Physics both = {.csr = side_by_side(large.csr, part.csr), .dimensions = 2};
    both.coordinates = filled(0, both.csr.rows);
    memcpy(both.coordinates, large.coordinates, sizeof(Value) * (size_t)large.csr.rows);
    memcpy(both.coordinates + large.csr.rows, part.coordinates,
           sizeof(Value) * (size_t)part.csr.rows);
    ck_assert_int_le(cg_count(both.csr, multigrid_with_facts(both)), 30);
}

TEST(an_unsymmetric_system_keeps_its_vectors_too, F64_ONLY)
{
    const Physics system = physics("beam", 5, 0);
    for (int32_t row = 0; row < system.csr.rows; row++) {
        for (int32_t e = system.csr.offsets[row]; e < system.csr.offsets[row + 1]; e++) {
            system.csr.values[e] *= 1 + 0.1 * sin(creal(system.coordinates[row - row % 3]));
        }
    }
    const int64_t with = solve_well(matrix_with_facts(system), "precond=amg", system.csr, system.b)
                             .report.iterations;
    ck_assert_int_lt(
        with,
        solve_well(make_matrix(system.csr), "precond=amg", system.csr, system.b).report.iterations);
}

TEST(the_scaling_of_unknowns_does_not_matter_if_the_vectors_follow_it, WIDE_ONLY)
{
    const Physics system = truss(40, true);
    const int32_t n = system.csr.rows;
    Value *factors = filled(0, n);
    Value *vectors = motions_and_dependents(system);
    Value *b = scaled(system.b, 1, n);
    for (int32_t row = 0; row < n; row++) {
        factors[row] = pow(10, random_unit());
        b[row] *= factors[row];
        for (int64_t k = 0; k < 3; k++) {
            vectors[k * n + row] /= factors[row];
        }
    }
    const HostCsr csr = scaled_both_ways(system.csr, factors);
    strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_set_block_size(matrix, 2));
    OK(strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, n, 3,
                                   to_typed(vectors, 3 * (int64_t)n)));
    ck_assert_int_le(solve_well(matrix, "precond=amg", csr, b).report.iterations,
                     solve_well(matrix_with_facts(system), "precond=amg", system.csr, system.b)
                             .report.iterations +
                         2);
}
