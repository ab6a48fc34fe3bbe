#include "support/combs.h"

#include "support/algebra.h"

HostCsr comb_csr(Comb comb)
{
    const int32_t length = comb.below + 1 + comb.above;
    HostCsr csr = empty_csr(comb.rows, comb.rows, (int64_t)comb.rows * length);
    for (int32_t row = 0; row < comb.rows; row++) {
        for (int32_t k = -comb.below; k <= comb.above; k++) {
            const int32_t column = row + k * comb.stride;
            if (column >= 0 && column < comb.rows) {
                append_entry(&csr, column,
                             k == 0 ? value_of(1, 0.25) : turned(-random_unit() / length, 1.5));
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

HostCsr with_hub(HostCsr csr, int32_t hub, int32_t reach)
{
    Triplet *triplets = triplets_of(csr, 4 * (int64_t)reach);
    int64_t count = csr.nnz;
    for (int32_t other = hub - reach; other <= hub + reach; other++) {
        if (other != hub) {
            triplets[count++] = (Triplet){hub, other, turned(-random_unit() / (4 * reach), 1.5)};
            triplets[count++] = (Triplet){other, hub, turned(-random_unit() / 8, 1.5)};
        }
    }
    return csr_from_triplets(csr.rows, csr.cols, triplets, count);
}
