/* Jacobi sweeps over a triangular factor. */
#include "backend/cpu/cpu.h"
#include "common/contract/jacobi_sweep_ops.h"

static strata_status list_entries(Arena *arena, JacobiTriangle *pass)
{
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)pass->csr.rows + 1);
    TRY(arena_status(arena));
    offsets[0] = 0;
    for (int32_t k = 0; k < pass->csr.rows; k++) {
        offsets[k + 1] = offsets[k] + span_length(triangle_row(pass->triangle, k));
    }
    const int32_t nnz = offsets[pass->csr.rows];
    int32_t *columns = ARENA_ARRAY(arena, int32_t, nnz);
    TRY(arena_status(arena));
    pass->csr = (Csr){pass->csr.rows, pass->csr.cols, nnz, offsets, columns};
    for (int32_t k = 0; k < pass->csr.rows; k++) {
        for (int32_t e = offsets[k]; e < offsets[k + 1]; e++) {
            columns[e] = pass_column(pass, k, e);
        }
    }
    return STRATA_OK;
}

static Number pivot_of(const Elimination *factors, int32_t row)
{
    return load(factors->type, factors->factors, factors->splits[row]);
}

static strata_status load_pass(strata_context *context, const JacobiTriangle *pass,
                               const Elimination *factors)
{
    (void)context;
    for (int32_t k = 0; k < pass->csr.rows; k++) {
        for (int32_t e = pass->csr.offsets[k]; e < pass->csr.offsets[k + 1]; e++) {
            const int32_t entry = pass_source_entry(pass, k, e);
            const Number value =
                load(factors->type, factors->factors, source_of(pass->sources, entry));
            store(pass->stored, pass->values, e,
                  pass->of_upper ? over(factors->type, value,
                                        pivot_of(factors, pass_pivot_row(pass, k, entry)))
                                 : value);
        }
    }
    return STRATA_OK;
}

static strata_status invert_pivots(strata_context *context, const Elimination *factors,
                                   void *inverses)
{
    (void)context;
    for (int32_t i = 0; i < factors->csr.rows; i++) {
        store(factors->type, inverses, i,
              pivot_log_failed(*factors->log) ? NAN : over(factors->type, 1, pivot_of(factors, i)));
    }
    return STRATA_OK;
}

static strata_status run(strata_context *context, const JacobiTriangle *pass, JacobiVectors vectors)
{
    (void)context;
    const strata_type type = vectors.type;
    for (int32_t i = 0; i < pass->csr.rows; i++) {
        Number rest = load(type, vectors.rhs, i);
        for (int32_t e = pass->csr.offsets[i]; e < pass->csr.offsets[i + 1]; e++) {
            rest -= times(type, load(pass->stored, pass->values, e),
                          load(type, vectors.in, pass->csr.columns[e]));
        }
        store(type, vectors.out, i,
              vectors.scales != NULL ? times(type, load(type, vectors.scales, i), rest) : rest);
    }
    return STRATA_OK;
}

const JacobiSweepOps cpu_jacobi_sweep_ops = {
    .list_entries = list_entries,
    .load = load_pass,
    .invert_pivots = invert_pivots,
    .run = run,
};
