/* The generated problems. */
#include "support/objects.h"

#include <math.h>
#include <sched.h>

enum { SUITE_PROBLEMS = 9, ALL_PROBLEMS = 13 };

static strata_matrix *generate(const char *name, int64_t size)
{
    strata_matrix *matrix = NULL;
    OK(strata_gallery_create(fixture.context, name, size, fixture.type, &matrix));
    return keep_matrix(matrix);
}

static void expect_row(const strata_matrix *matrix, int32_t row, const Value *wanted, int count)
{
    const HostCsr csr = read_back(matrix);
    ck_assert_int_eq(csr.offsets[row + 1] - csr.offsets[row], count);
    ASSERT_CLOSE(csr.values + csr.offsets[row], wanted, count, fixture.tolerance);
}

TEST(regular_problems_have_their_rows_entries_and_levels, ONCE)
{
    static const struct {
        const char *name;
        int64_t size, rows, nnz, levels;
    } cases[] = {
        {"grid2d-small", 0, 16384, 81408, 255}, {"grid2d", 10, 100, 460, 19},
        {"grid3d-7", 10, 1000, 6400, 28},       {"grid3d-27", 10, 1000, 21952, 64},
        {"elastic3d", 10, 3000, 197568, 192},   {"band", 100, 100, 3028, 100},
        {"poisson3d", 10, 1000, 6400, 28},      {"contrast3d", 10, 1000, 6400, 28},
        {"aniso2d", 10, 100, 460, 19},          {"convdiff3d", 10, 1000, 6400, 28},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const strata_matrix *matrix = generate(cases[k].name, cases[k].size);
        ck_assert_int_eq(view_of(matrix).rows, cases[k].rows);
        ck_assert_int_eq(view_of(matrix).nnz, cases[k].nnz);
        ck_assert_int_eq(make_levels(matrix, STRATA_LOWER).count, cases[k].levels);
    }
}

TEST(random_problems_have_their_density_and_depth, ONCE)
{
    const strata_matrix *mesh = generate("mesh", 32);
    const strata_matrix *shuffled = generate("mesh-shuffled", 32);
    ck_assert_double_eq_tol((double)view_of(mesh).nnz / 32768, 14.9, 0.3);
    ck_assert_int_eq(view_of(shuffled).nnz, view_of(mesh).nnz);
    ck_assert_int_gt(make_levels(mesh, STRATA_LOWER).count, 250);
    ck_assert_int_lt(make_levels(shuffled, STRATA_LOWER).count, 40);

    const HostCsr graph = read_back(generate("powerlaw", 30000));
    ck_assert_double_eq_tol(graph.nnz / 30000.0, 8.9, 0.1);
    int hubs = 0;
    for (int32_t row = 0; row < graph.rows; row++) {
        hubs += graph.offsets[row + 1] - graph.offsets[row] > 300;
    }
    ck_assert_int_gt(hubs, 0);
}

TEST(every_problem_exists_from_size_one, EVERYWHERE)
{
    for (int k = 0; k < ALL_PROBLEMS; k++) {
        for (int64_t size = 1; size <= 9; size += size < 3 ? 1 : 6) {
            const char *name = strata_gallery_name(k);
            const strata_matrix *matrix = generate(name, size);
            strata_matrix_properties found = {.size = sizeof found};
            OK(strata_matrix_inspect(matrix, &found));
            ck_assert_int_eq(found.positive_diagonals, view_of(matrix).rows);
            ck_assert_int_eq(found.symmetric, size == 1 || strcmp(name, "convdiff3d") != 0);
        }
    }
    ck_assert_ptr_null(strata_gallery_name(ALL_PROBLEMS));
    ck_assert_ptr_null(strata_gallery_name(-1));
}

TEST(suite_problems_are_shifted_laplacians, ONCE)
{
    for (int k = 0; k < SUITE_PROBLEMS; k++) {
        const HostCsr csr = read_back(generate(strata_gallery_name(k), 6));
        ASSERT_CLOSE(host_product(csr, STRATA_PLAIN, filled(1, csr.rows)), filled(0.01, csr.rows),
                     csr.rows, 1e-10);
        int weights = 0;
        for (int32_t entry = 0; entry < csr.nnz; entry++) {
            weights += creal(csr.values[entry]) <= -0.5 && creal(csr.values[entry]) > -1.5;
        }
        ck_assert_int_eq(weights, csr.nnz - csr.rows);
    }
}

TEST(diffusion_problems_have_their_stencils, EVERYWHERE)
{
    expect_row(generate("poisson3d", 3), 0, (const Value[]){6, -1, -1, -1}, 4);
    expect_row(generate("aniso2d", 3), 4, (const Value[]){-0.001, -1, 2.002, -1, -0.001}, 5);
    expect_row(generate("convdiff3d", 3), 13,
               (const Value[]){-1.125, -1.25, -1.5, 6.875, -1, -1, -1}, 7);
    const double face = 2000.0 / 1001;
    expect_row(generate("contrast3d", 16), 2,
               (const Value[]){-face, 5000 + face, -1000, -1000, -1000}, 5);
}

TEST(the_result_does_not_depend_on_the_threads, ONCE)
{
    const HostCsr threaded = read_back(generate("mesh-shuffled", 24));
    cpu_set_t all;
    cpu_set_t one;
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const strata_matrix *serial = generate("mesh-shuffled", 24);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
    ASSERT_MATRIX(serial, threaded, 0);
}

TEST(right_sides_are_ones_or_a_times_cosines, EVERYWHERE)
{
    strata_matrix *matrix = generate("poisson3d", 3);
    void *b = device_nans(27);
    OK(strata_gallery_rhs(matrix, "poisson3d", STRATA_DEVICE, b));
    ASSERT_CLOSE(to_host(b, 27), filled(1, 27), 27, 0);
    OK(strata_gallery_rhs(matrix, "grid3d-7", STRATA_DEVICE, b));
    ASSERT_CLOSE(to_host(b, 27), host_product(read_back(matrix), STRATA_PLAIN, cosines(27)), 27,
                 fixture.tolerance);

    void *host = to_typed(filled(NAN, 2), 2);
    OK(strata_gallery_rhs(make_matrix(DENSE(2, 3, 1, 0, 2, 0, 3, 0)), NULL, STRATA_HOST, host));
    ASSERT_CLOSE(from_typed(host, 2),
                 ((const Value[]){1 + 2 * value_of(cos(2), sin(4)), 3 * value_of(cos(1), sin(2))}),
                 2, fixture.tolerance);
}
