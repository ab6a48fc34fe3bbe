// Making the masks of masks.h.
#include "kernels/product/product.h"

#include "kernels/algebra/operands.cuh"
#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"

namespace
{

// The grid strides over the rows.
__global__ void size_masks(const uint8_t *bins, ProductBin first_bin, Csr a, Csr c, int32_t *starts,
                           MaskTally *tally)
{
    unsigned long long words = 0;
    unsigned long long rows_left = 0;
    for_own_share(a.rows, [&](int32_t row) {
        const bool is_grouped = bins[row] == BIN_GROUP;
        const bool fits = bins[row] >= first_bin && bins[row] <= BIN_GROUP &&
                          row_length(a, row) <= LONGEST_MASKED_ROW;
        starts[row] = fits ? mask_words(row_length(a, row), row_length(c, row)) : 0;
        words += starts[row];
        rows_left += is_grouped && !fits;
    });
    add_to_total(&tally->words, words);
    add_to_total(&tally->rows_left, rows_left);
}

// Walks C's row beside the row of B that an entry of A names.
__device__ void record_entry(PlaceMasks masks, Csr a, Csr b, Csr c, int32_t row, int32_t entry)
{
    if (masks.starts[row] == masks.starts[row + 1]) {
        return;
    }
    const Span of_a = row_span(a, row);
    const Span of_c = row_span(c, row);
    Span rest = row_span(b, __ldg(a.columns + entry));
    const auto head = [&] {
        return rest.begin < rest.end ? __ldg(b.columns + rest.begin) : no_column;
    };
    int32_t column = head();
    int32_t word = masks.starts[row] + (entry - of_a.begin);
    for (int left = span_length(of_c); left > 0; left -= WARP, word += span_length(of_a)) {
        const int32_t *columns = c.columns + (of_c.end - left);
        const int count = min(left, WARP);
        uint32_t mask = 0;
        for (const int32_t last = __ldg(columns + count - 1); column <= last; column = head()) {
            mask |= 1U << lower_bound(columns, 0, count - 1, column);
            rest.begin++;
        }
        masks.words[word] = mask;
    }
}

} // namespace

cudaError_t launch_size_masks(cudaStream_t stream, const ProductPlan *plan, ProductBin first_bin,
                              Csr a, Csr c, int32_t *starts, MaskTally *tally)
{
    return launch(size_masks, striding_grid(a.rows), stream, plan->bins, first_bin, a, c, starts,
                  tally);
}

cudaError_t launch_move_to_masks(cudaStream_t stream, const ProductPlan *plan, int32_t rows,
                                 const int32_t *starts)
{
    uint8_t *bins = plan->bins;
    return for_each(stream, rows, [=] __device__(int32_t row) {
        if (starts[row] < starts[row + 1]) {
            bins[row] = BIN_MASKS;
        }
    });
}

cudaError_t launch_record_masks(cudaStream_t stream, const PlaceMasks *masks, Csr a, Csr b, Csr c)
{
    const PlaceMasks record = *masks;
    return for_each(stream, a.nnz, [=] __device__(int32_t entry) {
        record_entry(record, a, b, c, row_of_entry(a, 0, a.rows, entry), entry);
    });
}
