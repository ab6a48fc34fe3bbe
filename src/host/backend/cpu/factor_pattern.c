/* The operations on patterns that finding the fill needs. */
#include "backend/cpu/cpu.h"
#include "common/contract/factor_ops.h"

static strata_status bound_product(strata_context *context, Csr a, Csr b, int64_t *least)
{
    (void)context;
    *least = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        int32_t longest = 0;
        for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
            const int32_t length = row_length(b, a.columns[e]);
            longest = length > longest ? length : longest;
        }
        *least += longest;
    }
    return STRATA_OK;
}

/* Sets the offsets, and the columns too once there is room for them. */
static int32_t list_difference(Csr a, Csr b, const CsrBuilder *c)
{
    int32_t count = 0;
    c->offsets[0] = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        for (int32_t e = a.offsets[row]; e < a.offsets[row + 1]; e++) {
            const bool stays = find_entry(b, row, a.columns[e]) < 0;
            if (stays && c->columns != NULL) {
                c->columns[count] = a.columns[e];
            }
            count += stays;
        }
        c->offsets[row + 1] = count;
    }
    return count;
}

static strata_status subtract(Csr a, Csr b, CsrBuilder *c)
{
    TRY(builder_allocate(c, list_difference(a, b, c), "nnz"));
    list_difference(a, b, c);
    return STRATA_OK;
}

static strata_status locate(strata_context *context, Sourced pattern, bool mirrors, Csr wider,
                            int32_t *sources)
{
    (void)context;
    for (int32_t row = 0; row < wider.rows; row++) {
        for (int32_t e = wider.offsets[row]; e < wider.offsets[row + 1]; e++) {
            sources[e] = source_at(pattern, mirrors, row, wider.columns[e]);
        }
    }
    return STRATA_OK;
}

const FactorOps cpu_factor_ops = {
    .bound_product = bound_product,
    .subtract = subtract,
    .locate = locate,
};
