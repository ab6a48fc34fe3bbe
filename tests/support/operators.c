#include "support/operators.h"

Operators make_operators(HostCsr csr, bool declared)
{
    strata_csr arrays = host_arrays(csr);
    arrays.transposed_use = declared;
    const int64_t width = declared ? 2 : 0;
    Operators operators = {.n = csr.rows, .matrix = create_matrix(arrays)};
    operators.sweep =
        make_sweep(operators.matrix, STRATA_LOWER,
                   (strata_sweep_options){.transposed_use = declared, .block_width = width});
    for (int k = 0; k < COUNT_OF(operators.preconds); k++) {
        operators.preconds[k] = make_precond_with(
            operators.matrix, STRATA_PRECOND_JACOBI + k,
            (strata_precond_options){.transposed_use = declared, .block_width = width});
    }
    return operators;
}

void apply_operators(const Operators *operators, strata_op op, const void *b, void *x)
{
    const size_t bytes = (size_t)operators->n * fixture.value_bytes;
    OK(strata_matrix_apply(operators->matrix, op, 1, b, 0, x));
    OK(strata_sweep_apply(operators->sweep, op, 1, b, (char *)x + bytes));
    for (int k = 0; k < COUNT_OF(operators->preconds); k++) {
        OK(strata_precond_apply(operators->preconds[k], op, b,
                                (char *)x + (size_t)(2 + k) * bytes));
    }
}

void check_operators(HostCsr csr, strata_op op, const Value *b, const void *x)
{
    const int64_t count = (int64_t)OPERATORS * csr.rows;
    const Value *got = to_host(x, count);
    strata_context *tested = switch_to_cpu();
    const Operators oracle = make_operators(csr, false);
    void *result = device_nans(count);
    apply_operators(&oracle, op, to_device(b, csr.rows), result);
    const Value *wanted = to_host(result, count);
    fixture.context = tested;
    ASSERT_CLOSE(got, wanted, count, 4 * fixture.tolerance);
}
