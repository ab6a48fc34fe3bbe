#include "support/physics.h"

#include "applications/applications.h"
#include "support/orders.h"

#include <math.h>
#include <stdlib.h>

static void free_application(void *application)
{
    application_free(application);
}

static Value *widened(const double *reals, int64_t count)
{
    Value *values = reals != NULL ? HOST_ARRAY(Value, count) : NULL;
    for (int64_t k = 0; values != NULL && k < count; k++) {
        values[k] = reals[k];
    }
    return values;
}

static HostCsr csr_of(const Application *made)
{
    const int32_t n = made->rows;
    Value *values = widened(made->values, made->offsets[n]);
    for (int32_t e = 0; made->imaginary != NULL && e < made->offsets[n]; e++) {
        values[e] = value_of(made->values[e], made->imaginary[e]);
    }
    return (HostCsr){n, n, made->offsets[n], made->offsets, made->columns, values};
}

Physics physics(const char *name, int64_t size, int32_t step)
{
    describe("%s:%d", name, (int)size);
    Application *made = defer(free_application, HOST_ARRAY(Application, 1));
    ck_assert(application_create(name, size, step, made));
    return (Physics){.csr = csr_of(made),
                     .b = widened(made->b, made->rows),
                     .dimensions = 3,
                     .coordinates = widened(made->coordinates, made->rows),
                     .block_size =
                         made->coordinates == NULL && made->block_size > 1 ? made->block_size : 0,
                     .fields = made->fields,
                     .schur = made->schur != NULL ? csr_of(made->schur) : (HostCsr){0}};
}

void check_definition(const char *name, const double norms[2])
{
    const Physics system = physics(name, 9, 0);
    const int32_t n = system.csr.rows;
    const double product = norm2(host_product(system.csr, STRATA_PLAIN, cosines(n)), n);
    ck_assert_double_eq_tol(product / norms[0], 1, 1e-11);
    ck_assert_double_eq_tol(norm2(system.b, n) / norms[1], 1, 1e-11);
}

/* Entry (r, c) of the stiffness of a spring along (dx, dy). */
static double spring(int32_t dx, int32_t dy, int32_t r, int32_t c)
{
    return dx != 0 || dy != 0 ? (r == 0 ? dx : dy) * (c == 0 ? dx : dy) / hypot(dx, dy) : 0;
}

static bool is_inside(int32_t edge, int32_t x, int32_t y)
{
    return x >= 0 && x < edge && y >= 0 && y < edge;
}

static double own_stiffness(int32_t edge, bool is_held, int32_t row, int32_t c)
{
    const int32_t x = row / 2 % edge;
    const int32_t y = row / 2 / edge;
    double sum = is_held && x == 0 && c == row % 2 ? 2 : 0;
    for (int32_t k = 0; k < 9; k++) {
        sum += is_inside(edge, x + k % 3 - 1, y + k / 3 - 1)
                   ? spring(k % 3 - 1, k / 3 - 1, row % 2, c)
                   : 0;
    }
    return sum;
}

/* Zeros are left out, so its blocks are not full. */
Physics truss(int32_t edge, bool is_held)
{
    const int32_t n = 2 * edge * edge;
    Physics system = {
        .csr = empty_csr(n, n, 18 * (int64_t)n), .dimensions = 2, .coordinates = filled(0, n)};
    for (int32_t row = 0; row < n; row++) {
        const int32_t x = row / 2 % edge;
        const int32_t y = row / 2 / edge;
        system.coordinates[row] = row % 2 == 0 ? x : y;
        for (int32_t k = 0; k < 18; k++) {
            const int32_t dx = k / 2 % 3 - 1;
            const int32_t dy = k / 6 - 1;
            const double value = dx == 0 && dy == 0 ? own_stiffness(edge, is_held, row, k % 2)
                                                    : -spring(dx, dy, row % 2, k % 2);
            if (is_inside(edge, x + dx, y + dy) && fabs(value) > 1e-12) {
                append_entry(&system.csr, 2 * ((y + dy) * edge + x + dx) + k % 2, value);
            }
        }
        end_row(&system.csr, row);
    }
    system.b = host_product(system.csr, STRATA_PLAIN, random_vector(n));
    return system;
}

static double neumann_coupling(int32_t edge, double ratio, int32_t cell, int32_t other)
{
    const double width = pow(ratio, cell / (edge - 1.0) - 1);
    const double others = pow(ratio, other / (edge - 1.0) - 1);
    return other >= 0 && other < edge ? 2 / (width + others) / width : 0;
}

HostCsr neumann(int32_t edge, double ratio)
{
    HostCsr csr = empty_csr(edge * edge, edge * edge, 5 * (int64_t)edge * edge);
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t x = row % edge;
        const int32_t y = row / edge;
        Value values[] = {
            -neumann_coupling(edge, ratio, y, y - 1), -neumann_coupling(edge, ratio, x, x - 1), 0,
            -neumann_coupling(edge, ratio, x, x + 1), -neumann_coupling(edge, ratio, y, y + 1)};
        values[2] = -(values[0] + values[1] + values[3] + values[4]);
        const int32_t steps[] = {-edge, -1, 0, 1, edge};
        for (int k = 0; k < COUNT_OF(steps); k++) {
            if (values[k] != 0) {
                append_entry(&csr, row + steps[k], values[k]);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

bool is_on_boundary(int32_t edge, int32_t row)
{
    return row % edge % (edge - 1) == 0 || row / edge % (edge - 1) == 0;
}

HostCsr with_identity_rows(int32_t edge, double interior)
{
    const HostCsr grid = neumann(edge, 1);
    HostCsr csr = empty_csr(grid.rows, grid.rows, grid.nnz);
    for (int32_t row = 0; row < grid.rows; row++) {
        for (int32_t e = grid.offsets[row]; e < grid.offsets[row + 1]; e++) {
            if (!is_on_boundary(edge, row)) {
                append_entry(&csr, grid.columns[e], interior * grid.values[e]);
            } else if (grid.columns[e] == row) {
                append_entry(&csr, row, 1);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr side_by_side(HostCsr first, HostCsr second)
{
    const int32_t n = first.rows + second.rows;
    HostCsr csr = empty_csr(n, n, (int64_t)first.nnz + second.nnz);
    for (int32_t row = 0; row < n; row++) {
        const int32_t shift = row < first.rows ? 0 : first.rows;
        const HostCsr part = row < first.rows ? first : second;
        for (int32_t e = part.offsets[row - shift]; e < part.offsets[row - shift + 1]; e++) {
            append_entry(&csr, part.columns[e] + shift, part.values[e]);
        }
        end_row(&csr, row);
    }
    return csr;
}

strata_matrix *matrix_with_facts(Physics system)
{
    strata_matrix *matrix = make_matrix(system.csr);
    const int32_t n = system.csr.rows;
    if (system.coordinates != NULL) {
        OK(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_ROW_MAJOR,
                                         n / system.dimensions, system.dimensions,
                                         to_typed(system.coordinates, n)));
    }
    OK(strata_matrix_set_fields(matrix, STRATA_HOST, system.fields != NULL ? n : 0, system.fields));
    if (system.block_size > 0) {
        OK(strata_matrix_set_block_size(matrix, system.block_size));
    }
    if (system.schur.rows > 0) {
        OK(strata_matrix_set_schur_matrix(matrix, make_matrix(system.schur)));
    }
    return matrix;
}

Physics shuffled(Physics system)
{
    const int32_t n = system.csr.rows;
    const int32_t size = system.block_size > 0 ? system.block_size : 1;
    const int32_t *nodes = random_order(n / size);
    int32_t *order = HOST_ARRAY(int32_t, n);
    Value *b = filled(0, n);
    for (int32_t row = 0; row < n; row++) {
        order[row] = nodes[row / size] * size + row % size;
        b[row] = system.b[order[row]];
    }
    return (Physics){.csr = host_permute(system.csr, order, order), .b = b};
}

void check_adjoint(strata_precond *precond, int32_t n)
{
    const Value *u = random_vector(n);
    const Value *v = random_vector(n);
    const Value *of_u = precond_result(precond, STRATA_PLAIN, u, n);
    for (strata_op op = STRATA_TRANSPOSED; op <= last_op(); op++) {
        const bool conjugates = op == STRATA_CONJUGATE_TRANSPOSED;
        const Value *of_v = precond_result(precond, op, conjugates ? v : conjugated(v, n), n);
        const double gap = cabs(inner_product(v, of_u, n) -
                                inner_product(conjugates ? of_v : conjugated(of_v, n), u, n));
        ck_assert_msg(gap <= fixture.tolerance * norm2(v, n) * norm2(of_u, n),
                      "with op %d the forms differ by %g [%s]", op, gap, description());
    }
}

/* In f32 the solver's A and b are the host's, rounded. */
Solution solve_well(strata_matrix *matrix, const char *settings, HostCsr csr, const Value *b)
{
    const Solution solution = solve(solver_from(matrix, settings), b, NULL, csr.rows);
    ck_assert_msg(solution.report.converged, "%s [%s]", solution.report.account, description());
    ck_assert_double_le(true_residual(csr, b, solution.x), 2 * default_rtol());
    return solution;
}
