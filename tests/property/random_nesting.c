/* Preconditioners with parts, against their definitions in terms of those parts. */
#include "property/applications.h"
#include "property/texts.h"
#include "support/physics.h"

/* Each of two or three stages has a condition of some tens. An augmented system has pivots of 1e-6,
 * which cost as many digits as f32 does. */
static double tolerance_for(const char *text)
{
    return strstr(text, "store_f32=true") != NULL || strstr(text, "augmented=true") != NULL ||
                   !fixture.is_wide
               ? 1e-3
               : 1e-10;
}

/* A part's words, under the name that it has in the whole. */
static const char *as_part(const char *text, const char *name)
{
    const char *result = "";
    for (const char *key = strstr(text, "precond"); key != NULL; key = strstr(text, "precond")) {
        key += strlen("precond");
        result = text_of("%s%.*s.%s", result, (int)(key - text), text, name);
        text = key;
    }
    return text_of("%s%s", result, text);
}

static const char *draw_leaf(bool is_definite)
{
    return draw_precond_text((Slot){.key = "precond", .node_size = 1, .is_definite = is_definite});
}

static Value *inverse_times(HostCsr csr, const char *text, const Value *b)
{
    return precond_result(precond_from(make_matrix(csr), text), STRATA_PLAIN, b, csr.rows);
}

/* The rows of the identity whose field this is. */
static HostCsr selector(const int32_t *fields, int32_t n, int32_t field)
{
    HostCsr csr = empty_csr(n, n, n);
    csr.rows = 0;
    for (int32_t row = 0; row < n; row++) {
        if (fields[row] == field) {
            append_entry(&csr, row, 1);
            end_row(&csr, csr.rows++);
        }
    }
    return csr;
}

/* L A R^T */
static HostCsr between(HostCsr left, HostCsr csr, HostCsr right)
{
    return host_multiply(1, host_multiply(1, left, csr), host_op(STRATA_TRANSPOSED, right));
}

/* M = [F G; 0 -S] or [F 0; 0 S], where each inverse is a preconditioner of its own. */
PROPERTY(schur_is_its_parts_by_substitution, EVERYWHERE, 20)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const HostCsr of[] = {selector(system.fields, n, 0), selector(system.fields, n, 1)};
    const HostCsr schur = scaled_csr(between(of[1], system.csr, of[1]), 2);
    const char *parts[2];
    for (int k = 0; k < 2; k++) {
        parts[k] = draw_leaf(system.is_hermitian);
    }
    const bool is_diagonal = one_in(3);
    const char *text =
        text_of("precond=schur precond.form=%s %s %s", is_diagonal ? "diagonal" : "triangular",
                as_part(parts[0], "first"), as_part(parts[1], "second"));
    note("%s", text);
    strata_matrix *matrix = hand_over_nodal(system).matrix;
    OK(strata_matrix_set_schur_matrix(matrix, make_matrix(schur)));

    const Value *b = random_vector(n);
    const Value *p = scaled(inverse_times(schur, parts[1], host_product(of[1], STRATA_PLAIN, b)),
                            is_diagonal ? 1 : -1, schur.rows);
    const Value *spread = host_product(of[1], STRATA_TRANSPOSED, p);
    const Value *rest =
        plus(b, is_diagonal ? 0 : -1, host_product(system.csr, STRATA_PLAIN, spread), n);
    const Value *u = inverse_times(between(of[0], system.csr, of[0]), parts[0],
                                   host_product(of[0], STRATA_PLAIN, rest));
    ASSERT_CLOSE(precond_result(precond_from(matrix, text), STRATA_PLAIN, b, n),
                 plus(spread, 1, host_product(of[0], STRATA_TRANSPOSED, u), n), n,
                 tolerance_for(text));
}

/* x = P (R A P)^-1 R b, and then x += A^-1 (b - A x). The parts here choose nothing by the values,
 * whose sums round differently on the host. */
PROPERTY(cpr_is_its_two_stages, EVERYWHERE, 20)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const int32_t size = system.size;
    const int32_t pressure = random_below(size);
    int32_t *unknowns = HOST_ARRAY(int32_t, n);
    HostCsr sums = empty_csr(n / size, n, n);
    for (int32_t row = 0; row < n; row++) {
        unknowns[row] = row % size;
        append_entry(&sums, row, 1);
        end_row(&sums, row / size);
    }
    const HostCsr pressures = selector(unknowns, n, pressure);
    /* The pressure's own equation has to outweigh the rest, or their sum may cancel. */
    HostCsr weights = identity(n);
    for (int32_t row = 0; row < n; row++) {
        weights.values[row] = unknowns[row] == pressure ? 4 : 1;
    }
    const HostCsr csr = host_multiply(1, weights, system.csr);
    const char *first = text_of("precond=%s", any_word("none jacobi ilu dilu lu"));
    const char *second =
        text_of("precond=%s precond.unknowns_per_node=%d", any_word("jacobi ilu dilu"), size);
    const char *text = text_of("precond=cpr precond.unknowns_per_node=%d precond.pressure=%d %s %s",
                               size, pressure, as_part(first, "first"), as_part(second, "second"));
    note("%s", text);

    const Value *b = random_vector(n);
    const Value *x = host_product(
        pressures, STRATA_TRANSPOSED,
        inverse_times(between(sums, csr, pressures), first, host_product(sums, STRATA_PLAIN, b)));
    const Value *residual = plus(b, -1, host_product(csr, STRATA_PLAIN, x), n);
    ASSERT_CLOSE(precond_result(precond_from(hand_over(csr).matrix, text), STRATA_PLAIN, b, n),
                 plus(x, 1, inverse_times(csr, second, residual), n), n, tolerance_for(text));
}

PROPERTY(an_inner_solve_that_converges_is_the_inverse, WIDE_ONLY, 12)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const strata_matrix *matrix = hand_over_nodal(system).matrix;
    const char *method = any_word(system.is_hermitian ? "cg minres" : "gmres fgmres bicgstab");
    const char *inner = text_of("precond.first=jacobi precond.first.method=%s "
                                "precond.first.rtol=1e-12 precond.first.max_iterations=1000",
                                method);
    const strata_op op = random_op();
    note("%s, op %d", method, op);
    const char *whole = "precond=schur precond.complement=diagonal";
    const Value *b = random_vector(n);
    ASSERT_CLOSE(
        precond_result(precond_from(matrix, text_of("%s %s", whole, inner)), op, b, n),
        precond_result(precond_from(matrix, text_of("%s precond.first=lu", whole)), op, b, n), n,
        1e-8);
}

/* The transposes, blocks and updates of every kind, nested or alone. */
PROPERTY(any_fixed_preconditioner_is_one_linear_map, EVERYWHERE, 30)
{
    const NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const char *text = draw_precond_text(slot_for(system, false));
    note("%s", text);
    const double tolerance = tolerance_for(text);
    const Input input = hand_over_nodal(system);
    strata_precond *precond = precond_from(input.matrix, text);
    OK(strata_precond_update(precond, input.matrix));
    const Application application = with_samples(
        (Application){.precond = precond, .op = random_op(), .rows = n, .tolerance = tolerance});

    /* v^T (op(M)^-1 b) = (op(M)^-T v)^T b */
    const Value *v = application.b[1];
    const bool conjugates = application.op == STRATA_CONJUGATE_TRANSPOSED;
    const Value *back =
        precond_result(precond, application.op == STRATA_PLAIN ? STRATA_TRANSPOSED : STRATA_PLAIN,
                       conjugates ? conjugated(v, n) : v, n);
    const Value gap = inner_product(conjugated(v, n), application.x[0], n) -
                      inner_product(conjugates ? back : conjugated(back, n), application.b[0], n);
    HOLDS(cabs(gap) <= tolerance * norm2(v, n) * norm2(application.x[0], n));

    hand_over_values(input, with_diffusion_values(system.csr, system.is_hermitian, 0.3));
    OK(strata_precond_update(precond, input.matrix));
    hand_over_values(input, system.csr);
    const int64_t requests = allocations();
    OK(strata_precond_enqueue_update(precond, input.matrix));
    HOLDS(allocations() == requests);
    ASSERT_CLOSE(precond_result(precond, application.op, application.b[0], n), application.x[0], n,
                 0);
    check_random_block(&application);
}

/* This finds an i that stands where it should not. */
PROPERTY(a_conjugated_matrix_has_the_conjugated_preconditioner, COMPLEX_ONLY, 20)
{
    NodalSystem system = draw_nodal_system();
    const int32_t n = system.csr.rows;
    const char *text = NULL;
    do {
        text = draw_precond_text(slot_for(system, false));
    } while (strstr(text, "imaginary_shift") != NULL);
    note("%s", text);
    const strata_op op = random_op();
    const Value *b = random_vector(n);
    const Value *x = precond_result(precond_from(hand_over_nodal(system).matrix, text), op, b, n);
    system.csr.values = conjugated(system.csr.values, system.csr.nnz);
    ASSERT_CLOSE(
        precond_result(precond_from(hand_over_nodal(system).matrix, text), op, conjugated(b, n), n),
        conjugated(finite_values(x, n), n), n, tolerance_for(text));
}
