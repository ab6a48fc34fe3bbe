#include "support/comparisons.h"

#include "support/algebra.h"
#include "support/blocks.h"

#include <stdio.h>

static bool is_strictly_in(strata_triangle side, int32_t row, int32_t column)
{
    return side == STRATA_LOWER ? column < row : column > row;
}

static const char *side_name(strata_triangle side)
{
    return side == STRATA_LOWER ? "lower" : "upper";
}

static strata_levels_arrays host_levels(HostCsr csr, strata_triangle side)
{
    strata_levels_arrays levels = make_levels(make_matrix(csr), side);
    ASSERT_EQUAL(levels.rows, csr.rows);
    levels.level_ptrs = download(levels.level_ptrs, levels.count + 1, sizeof(int32_t));
    levels.level_rows = download(levels.level_rows, levels.rows, sizeof(int32_t));
    levels.row_levels = download(levels.row_levels, levels.rows, sizeof(int32_t));
    return levels;
}

static int32_t level_by_definition(HostCsr csr, strata_triangle side, const int32_t *row_levels,
                                   int32_t row)
{
    int32_t level = 0;
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        if (is_strictly_in(side, row, csr.columns[e]) && row_levels[csr.columns[e]] >= level) {
            level = row_levels[csr.columns[e]] + 1;
        }
    }
    return level;
}

static void check_schedule(HostCsr csr, strata_triangle side, strata_levels_arrays levels)
{
    ASSERT_EQUAL(levels.level_ptrs[0], 0);
    ASSERT_EQUAL(levels.level_ptrs[levels.count], csr.rows);
    int64_t faults = 0;
    for (int32_t level = 0; level < levels.count; level++) {
        int32_t previous = -1;
        for (int32_t k = levels.level_ptrs[level]; k < levels.level_ptrs[level + 1]; k++) {
            const int32_t row = levels.level_rows[k];
            faults += row <= previous || levels.row_levels[row] != level ||
                      level_by_definition(csr, side, levels.row_levels, row) != level;
            previous = row;
        }
        faults += previous < 0;
    }
    ASSERT_EQUAL(faults, 0);
}

void compare_levels(Structure structure)
{
    for (strata_triangle side = STRATA_LOWER; side <= STRATA_UPPER; side++) {
        describe("%s, %s", structure.name, side_name(side));
        const strata_levels_arrays got = host_levels(structure.csr, side);
        strata_context *tested = switch_to_cpu();
        const strata_levels_arrays wanted = host_levels(structure.csr, side);
        fixture.context = tested;
        check_schedule(structure.csr, side, wanted);
        ASSERT_EQUAL(got.count, wanted.count);
        ASSERT_SAME_BYTES(got.row_levels, wanted.row_levels, sizeof(int32_t) * (size_t)got.rows);
        ASSERT_SAME_BYTES(got.level_rows, wanted.level_rows, sizeof(int32_t) * (size_t)got.rows);
        ASSERT_SAME_BYTES(got.level_ptrs, wanted.level_ptrs,
                          sizeof(int32_t) * ((size_t)got.count + 1));
    }
}

/* The matrix that a sweep inverts. */
static HostCsr triangle_of(HostCsr csr, strata_triangle side, bool unit)
{
    HostCsr triangle = empty_csr(csr.rows, csr.cols, (int64_t)csr.nnz + csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        if (unit && side == STRATA_UPPER) {
            append_entry(&triangle, row, 1);
        }
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            if (is_strictly_in(side, row, csr.columns[e]) || (!unit && csr.columns[e] == row)) {
                append_entry(&triangle, csr.columns[e], csr.values[e]);
            }
        }
        if (unit && side == STRATA_LOWER) {
            append_entry(&triangle, row, 1);
        }
        end_row(&triangle, row);
    }
    return triangle;
}

static void compare_sweep(Structure structure, strata_triangle side, bool unit, int *form,
                          int forms)
{
    const int32_t n = structure.csr.rows;
    char name[128];
    snprintf(name, sizeof name, "%s, %s%s", structure.name, unit ? "unit " : "", side_name(side));
    describe("%s", name);
    /* Half of the sweeps prepare for their uses at once, and half when first used so. */
    const bool declares = (structure.number + unit) % 2 == 0;
    const strata_sweep_options options = {
        .unit_diagonal = unit, .transposed_use = declares, .block_width = declares ? 4 : 0};
    strata_sweep *sweep = make_sweep(make_matrix(structure.csr), side, options);
    strata_context *tested = switch_to_cpu();
    strata_context *cpu = fixture.context;
    strata_sweep *oracle = make_sweep(make_matrix(structure.csr), side, options);
    const HostCsr triangle = triangle_of(structure.csr, side, unit);

    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        describe("%s, op %d, a vector", name, op);
        Application application = {
            .name = name, .sweep = sweep, .op = op, .rows = n, .tolerance = fixture.tolerance};
        fixture.context = cpu;
        for (int k = 0; k < SAMPLES; k++) {
            application.b[k] = random_vector(n);
            application.x[k] = sweep_result(oracle, op, application.b[k], n);
        }
        ASSERT_CLOSE(host_product(triangle, op, application.x[0]), application.b[0], n,
                     fixture.tolerance);
        fixture.context = tested;
        ASSERT_CLOSE(sweep_result(sweep, op, application.b[0], n), application.x[0], n,
                     fixture.tolerance);
        for (int k = 0; k < forms; k++) {
            check_form(&application, (*form)++ % FORMS);
        }
    }
}

/* Structures and types start at different forms, so that a few each add up to all. */
static int first_form(Structure structure)
{
    return 3 * structure.number + WIDTHS * (int)fixture.type;
}

void compare_sweeps(Structure structure, int forms)
{
    int form = first_form(structure);
    for (int k = 0; k < 4; k++) {
        const void *mark = defer_mark();
        compare_sweep(structure, k % 2 == 0 ? STRATA_LOWER : STRATA_UPPER, k >= 2, &form, forms);
        release_since(mark);
    }
}

void compare_wide_sweep(Structure structure)
{
    /* Forms 5 and 6 have eight and nine columns. */
    int form = 5;
    compare_sweep(structure, STRATA_LOWER, false, &form, 1);
}

/* M = a b. */
static Factors factors_of(strata_precond *precond, strata_precond_kind kind)
{
    const HostCsr lower = read_back(make_factor(precond, STRATA_LOWER));
    if (kind == STRATA_PRECOND_IC) {
        return (Factors){lower, host_op(last_op(), lower)};
    }
    return (Factors){triangle_of(lower, STRATA_LOWER, true),
                     read_back(make_factor(precond, STRATA_UPPER))};
}

/* The values of M at the entries of `pattern`. Sums elsewhere are junk that nothing reads. */
static Value *product_on_pattern(Factors factors, HostCsr pattern)
{
    const HostCsr lower = factors.a;
    const HostCsr upper = factors.b;
    Value *values = HOST_ARRAY(Value, pattern.nnz);
    Value *sums = HOST_ARRAY(Value, pattern.cols);
    for (int32_t row = 0; row < pattern.rows; row++) {
        const int32_t past = pattern.offsets[row + 1];
        for (int32_t e = pattern.offsets[row]; e < past; e++) {
            sums[pattern.columns[e]] = 0;
        }
        for (int32_t l = lower.offsets[row]; l < lower.offsets[row + 1]; l++) {
            const int32_t k = lower.columns[l];
            for (int32_t u = upper.offsets[k];
                 u < upper.offsets[k + 1] && upper.columns[u] <= pattern.columns[past - 1]; u++) {
                sums[upper.columns[u]] += lower.values[l] * upper.values[u];
            }
        }
        for (int32_t e = pattern.offsets[row]; e < past; e++) {
            values[e] = sums[pattern.columns[e]];
        }
    }
    return values;
}

/* Factors other values first, so that anything left over from them shows. */
static strata_precond *refactored(Structure structure, strata_precond_kind kind)
{
    const bool declares = structure.number % 2 == 0;
    strata_matrix *matrix = make_matrix(scaled_csr(structure.csr, 3));
    strata_precond *precond = make_precond_with(
        matrix, kind,
        (strata_precond_options){.transposed_use = declares, .block_width = declares ? 4 : 0});
    set_values(matrix, structure.csr);
    OK(strata_precond_update(precond, matrix));
    return precond;
}

/* A long row's pivot takes thousands of updates of one sign, each of which is rounded. */
static double elimination_tolerance(HostCsr csr)
{
    int32_t longest = 0;
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t length = csr.offsets[row + 1] - csr.offsets[row];
        longest = length > longest ? length : longest;
    }
    return fixture.tolerance * (1 + longest / 500.0);
}

void compare_factorization(Structure structure, strata_precond_kind kind, int forms)
{
    const HostCsr csr = structure.csr;
    const int32_t n = csr.rows;
    const double tolerance = elimination_tolerance(csr);
    strata_precond *precond = refactored(structure, kind);
    const Factors got = factors_of(precond, kind);
    strata_context *tested = switch_to_cpu();
    strata_context *cpu = fixture.context;
    strata_precond *oracle = make_precond(make_matrix(csr), kind);
    const Factors wanted = factors_of(oracle, kind);

    expect_matrix(got.a, wanted.a, tolerance, __FILE__, __LINE__);
    expect_matrix(got.b, wanted.b, tolerance, __FILE__, __LINE__);
    const HostCsr read =
        kind == STRATA_PRECOND_IC ? with_real_diagonal(triangle_of(csr, STRATA_LOWER, false)) : csr;
    ASSERT_EQUAL(kind == STRATA_PRECOND_IC ? got.a.nnz : got.a.nnz + got.b.nnz - n, read.nnz);
    ASSERT_CLOSE(product_on_pattern(got, read), read.values, read.nnz, tolerance);

    int form = first_form(structure);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        describe("%s, op %d, a vector", structure.name, op);
        Application application = {.name = structure.name,
                                   .precond = precond,
                                   .op = op,
                                   .rows = n,
                                   .tolerance = tolerance};
        fixture.context = cpu;
        for (int k = 0; k < SAMPLES; k++) {
            application.b[k] = random_vector(n);
            application.x[k] = precond_result(oracle, op, application.b[k], n);
        }
        ASSERT_CLOSE(times_m(wanted, op, application.x[0]), application.b[0], n, tolerance);
        fixture.context = tested;
        ASSERT_CLOSE(precond_result(precond, op, application.b[0], n), application.x[0], n,
                     tolerance);
        for (int k = 0; k < forms; k++) {
            check_form(&application, form++ % FORMS);
        }
    }
}

void compare_spmv(HostCsr csr)
{
    strata_matrix *matrix = make_matrix(csr);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        const int32_t inputs = op == STRATA_PLAIN ? csr.cols : csr.rows;
        const int32_t outputs = op == STRATA_PLAIN ? csr.rows : csr.cols;
        const Value *x = random_vector(inputs);
        strata_context *tested = switch_to_cpu();
        Value *wanted = matrix_result(make_matrix(csr), op, x);
        fixture.context = tested;
        ASSERT_CLOSE(wanted, host_product(csr, op, x), outputs, fixture.tolerance);
        ASSERT_CLOSE(matrix_result(matrix, op, x), wanted, outputs, fixture.tolerance);

        const Value *before = random_vector(outputs);
        void *y = to_device(before, outputs);
        OK(strata_matrix_apply(matrix, op, -0.5, to_device(x, inputs), 3, y));
        for (int32_t k = 0; k < outputs; k++) {
            wanted[k] = -0.5 * wanted[k] + 3 * before[k];
        }
        ASSERT_CLOSE(to_host(y, outputs), wanted, outputs, fixture.tolerance);
    }
}
