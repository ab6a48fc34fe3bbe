/* Facts: poor hints, withdrawn ones, and null spaces. */
#include "property/texts.h"
#include "support/columns.h"
#include "support/node_blocks.h"
#include "support/orders.h"

#include <math.h>

/* Columns as a fact takes them, in any memory and layout. */
typedef struct {
    strata_memory memory;
    strata_layout layout;
    const void *values;
} Given;

static Given given(Value *const *columns, int32_t rows, int32_t count)
{
    const strata_memory memory = random_memory();
    const bool by_rows = one_in(2);
    Value *values = HOST_ARRAY(Value, rows * count);
    for (int32_t k = 0; k < rows * count; k++) {
        values[k] = by_rows ? columns[k % count][k / count] : columns[k / rows][k % rows];
    }
    return (Given){memory, by_rows ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR,
                   placed_values(memory, values, (int64_t)rows * count)};
}

/* Noise, constants, copies of each other, and columns that are zero but in a few rows. */
static Given draw_nonsense(int32_t rows, int32_t count, bool is_real)
{
    Value **columns = random_columns(rows, count);
    for (int32_t j = 0; j < count; j++) {
        const int32_t style = random_below(5);
        const double scale = ANY_OF(1, 1, 0x1p-20, 0x1p20);
        for (int32_t i = 0; i < rows; i++) {
            const Value values[] = {columns[j][i], columns[j][i], 1, columns[0][i],
                                    i == 0 || one_in(50)};
            columns[j][i] =
                (style == 3 ? 1 : scale) * (is_real ? creal(values[style]) : values[style]);
        }
    }
    return given(columns, rows, count);
}

static void state_poor_hints(strata_matrix *matrix, NodalSystem system)
{
    const int32_t n = system.csr.rows;
    int32_t size = 1 + random_below(8);
    while (n % size != 0) {
        size--;
    }
    if (one_in(2)) {
        note("block size %d", size);
        OK(strata_matrix_set_block_size(matrix, size));
    }
    if (one_in(2)) {
        const int32_t dimensions = size == 2 || (size != 3 && one_in(2)) ? 2 : 3;
        note("points in %d for %d", dimensions, size);
        const Given points = draw_nonsense(n / size, dimensions, true);
        OK(strata_matrix_set_coordinates(matrix, points.memory, points.layout, n / size, dimensions,
                                         points.values));
    }
    if (one_in(2)) {
        /* Real and imaginary parts count apart. */
        const int32_t most = STRATA_MAX_NULL_VECTORS / (1 + fixture.is_complex);
        const int32_t count = 1 + random_below(one_in(4) ? most : 4);
        note("%d near-null", count);
        const Given vectors = draw_nonsense(n, count, false);
        OK(strata_matrix_set_near_null(matrix, vectors.memory, vectors.layout, n, count,
                                       vectors.values));
    }
    if (one_in(2)) {
        int32_t rows = 0;
        for (int32_t row = 0; row < n; row++) {
            rows += system.fields[row];
        }
        note("fields");
        OK(strata_matrix_set_fields(matrix, STRATA_HOST, n, system.fields));
        OK(strata_matrix_set_schur_matrix(
            matrix, one_in(2) ? make_matrix(scaled_csr(identity(rows), ANY_OF(1, -8))) : NULL));
    }
    OK(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST, random_order(n)));
}

static const char *draw_hint_user(void)
{
    const char *text =
        text_of("rtol=1e-4 precond=%s", any_word("auto auto amg amg amg ilu direct"));
    note("%s", text);
    return text;
}

PROPERTY(a_poor_hint_never_gives_a_wrong_answer, EVERYWHERE, 30)
{
    NodalSystem system = draw_nodal_system();
    /* So little dominance starts the automatic choice with multigrid. */
    system.csr = with_diffusion_values(system.csr, system.is_hermitian, 0.02);
    strata_matrix *matrix = hand_over(system.csr).matrix;
    state_poor_hints(matrix, system);
    const Value *b = random_vector(system.csr.rows);
    const Solution solution =
        solve(solver_from(matrix, draw_hint_user()), b, NULL, system.csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    check_verdict(system.csr, STRATA_PLAIN, b, solution, 1e-4);
}

PROPERTY(withdrawn_facts_leave_no_trace, EVERYWHERE, 12)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = make_matrix(system.csr);
    state_poor_hints(matrix, system);
    const char *text = draw_hint_user();
    const Value *b = random_vector(n);
    solve(solver_from(matrix, text), b, NULL, n);
    OK(strata_matrix_set_schur_matrix(matrix, NULL));
    OK(strata_matrix_set_fields(matrix, STRATA_HOST, 0, NULL));
    OK(strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 0, 0, NULL));
    OK(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 0, 0, NULL));
    OK(strata_matrix_set_block_size(matrix, 0));
    OK(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST, NULL));
    ASSERT_CLOSE(solve(solver_from(matrix, text), b, NULL, n).x,
                 finite_values(solve(solver_from(make_matrix(system.csr), text), b, NULL, n).x, n),
                 n, 0);
}

/* The Laplacian of a graph of several components, in a random order. In a complex type each unknown
 * is turned by a multiple of a right angle, so the null vectors are complex, and still exact. */
typedef struct {
    HostCsr csr;
    int32_t count;
    Value **null_vectors; /* Orthogonal. */
} Singular;

static Singular draw_singular(void)
{
    Singular system = {.csr = empty_csr(0, 0, 0), .count = 1 + random_below(3)};
    int32_t ends[3];
    for (int32_t k = 0; k < system.count; k++) {
        system.csr = side_by_side(system.csr, neumann(2 + random_below(14), 1));
        ends[k] = system.csr.rows;
    }
    const int32_t n = system.csr.rows;
    const HostCsr turns = identity(n);
    for (int32_t row = 0; row < n && fixture.is_complex; row++) {
        turns.values[row] = one_in(2) ? 1 : I;
    }
    const HostCsr mixer = host_permute(turns, one_in(2) ? random_order(n) : NULL, NULL);
    system.csr = host_multiply(1, host_multiply(1, mixer, system.csr), host_op(last_op(), mixer));
    system.null_vectors = HOST_ARRAY(Value *, system.count);
    for (int32_t k = 0, row = 0; k < system.count; k++) {
        Value *ones = filled(0, n);
        while (row < ends[k]) {
            ones[row++] = 1;
        }
        system.null_vectors[k] = host_product(mixer, STRATA_PLAIN, ones);
    }
    note("%d rows in %d components", n, system.count);
    return system;
}

static Value *null_part(Singular system, const Value *v)
{
    const int32_t n = system.csr.rows;
    Value *part = filled(0, n);
    for (int32_t k = 0; k < system.count; k++) {
        const Value *z = system.null_vectors[k];
        const Value weight = inner_product(z, v, n) / inner_product(z, z, n);
        part = plus(part, weight, z, n);
    }
    return part;
}

static const char *draw_singular_text(void)
{
    const char *method = any_word("cg minres gmres");
    const char *text =
        one_in(3) ? "" : text_of("method=%s precond=%s", method, any_word("none jacobi"));
    note("%s", text);
    return text_of("rtol=1e-4 %s", text);
}

PROPERTY(any_basis_of_a_null_space_is_left_out_of_b_and_x, EVERYWHERE, 16)
{
    const Singular system = draw_singular();
    const int32_t n = system.csr.rows;
    const int32_t count = system.count + random_below(3);
    Value **basis = HOST_ARRAY(Value *, count);
    for (int32_t j = 0; j < count; j++) {
        const Value *earlier = j > 0 ? basis[j - 1] : filled(0, n);
        basis[j] = plus(earlier, ANY_OF(1, 2), system.null_vectors[j % system.count], n);
    }
    strata_matrix *matrix = hand_over(system.csr).matrix;
    const Given vectors = given(basis, n, count);
    OK(strata_matrix_set_null_space(matrix, vectors.memory, vectors.layout, n, count,
                                    vectors.values));
    const BlockForm form = {.by_rows = one_in(2)};
    const int32_t width = 1 + random_below(3);
    Value **b = random_columns(n, width);
    const Solution *solutions =
        solve_columns(solver_from(matrix, draw_singular_text()), form, n, width, b, NULL);
    for (int32_t j = 0; j < width; j++) {
        ASSERT_REASON(solutions[j], STRATA_REASON_CONVERGED);
        const Value *left_out = null_part(system, b[j]);
        check_verdict(system.csr, STRATA_PLAIN, plus(b[j], -1, left_out, n), solutions[j], 1e-4);
        HOLDS(fabs(solutions[j].report.null_share - norm2(left_out, n) / norm2(b[j], n)) <=
              fixture.tolerance);
        HOLDS(norm2(null_part(system, solutions[j].x), n) <=
              fixture.tolerance * norm2(solutions[j].x, n));
    }
}

PROPERTY(b_is_called_inconsistent_just_if_it_is, EVERYWHERE, 12)
{
    const Singular system = draw_singular();
    const int32_t n = system.csr.rows;
    const Value *b = host_product(system.csr, STRATA_PLAIN, random_vector(n));
    const double share = ANY_OF(0, 0.01, 1);
    const Value *outside = null_part(system, random_vector(n));
    b = plus(b, share * norm2(b, n) / norm2(outside, n), outside, n);
    note("share %g", share);
    const Solution solution =
        solve(solver_from(hand_over(system.csr).matrix, draw_singular_text()), b, NULL, n);
    note("%s", solution.report.account);
    HOLDS(solution.report.converged == (share == 0));
    HOLDS(solution.report.inconsistent == (share > 0));
}
