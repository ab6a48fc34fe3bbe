#include "support/variants.h"

#include "support/entries.h"

#include <math.h>

Variant variant(int index)
{
    static const Variant variants[VARIANTS] = {
        {STRATA_PRECOND_IC, {.store_f32 = 1}},
        {STRATA_PRECOND_DILU, {.relaxation = 0.5}},
        {STRATA_PRECOND_ILU, {.store_f32 = 1}},
        {STRATA_PRECOND_ILU, {.sweeps = 1, .store_f32 = 1}},
        {STRATA_PRECOND_IC, {.sweeps = 2}},
        {STRATA_PRECOND_DILU, {.sweeps = 3, .relaxation = 0.25}},
        {STRATA_PRECOND_DILU, {.store_f32 = 1}},
        {STRATA_PRECOND_DILU, {.store_f32 = 1, .relaxation = 0.5}},
        {STRATA_PRECOND_IC, {.fill = 2, .store_f32 = 1}},
        {STRATA_PRECOND_ILU, {.sweeps = 4, .fill = 1}},
        {STRATA_PRECOND_IC, {.sweeps = 2, .fill = 1}},
    };
    return variants[index];
}

double variant_tolerance(Variant variant)
{
    return fmax(4 * fixture.tolerance, variant.options.store_f32 ? 1e-6 : 0);
}

/* x = x + D^-1 (b - T x) from x = 0, for a triangle T with the diagonal D. That takes one step more
 * than there are sweeps. */
static Value *jacobi(HostCsr t, strata_op op, bool unit, int sweeps, const Value *b)
{
    Value *x = filled(0, t.rows);
    for (int step = 0; step <= sweeps; step++) {
        const Value *product = host_product(t, op, x);
        for (int32_t i = 0; i < t.rows; i++) {
            x[i] = unit ? b[i] - product[i]
                        : x[i] + (b[i] - product[i]) / under_op(op, t.values[t.offsets[i]]);
        }
    }
    return x;
}

static const Value *solve_with_factors(strata_precond *exact, int sweeps, strata_op op,
                                       const Value *b, int32_t n)
{
    if (sweeps == 0) {
        return precond_result(exact, op, b, n);
    }
    const HostCsr l = read_back(make_factor(exact, STRATA_LOWER));
    const HostCsr u = read_back(make_factor(exact, STRATA_UPPER));
    return op == STRATA_PLAIN ? jacobi(u, op, false, sweeps, jacobi(l, op, true, sweeps, b))
                              : jacobi(l, op, true, sweeps, jacobi(u, op, false, sweeps, b));
}

void variant_results(Variant variant, HostCsr csr, const Value *const *b, int count,
                     const Value *x[][OPS])
{
    strata_context *tested = switch_to_cpu();
    const int32_t n = csr.rows;
    if (variant.kind == STRATA_PRECOND_IC) {
        csr = mirror_lower(csr);
        variant.kind = STRATA_PRECOND_ILU;
    }
    strata_precond *exact =
        make_precond_with(make_matrix(csr), variant.kind,
                          (strata_precond_options){.fill = variant.options.fill,
                                                   .relaxation = variant.options.relaxation});
    for (int k = 0; k < count; k++) {
        for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
            x[k][op] = solve_with_factors(exact, (int)variant.options.sweeps, op, b[k], n);
        }
    }
    fixture.context = tested;
}
