// The values of a product's long rows, whose columns are known, a piece at a time. Each product
// looks up its place in the piece, and is added there in shared memory, in the order of A's
// entries.
#include "kernels/product/product.h"

#include "kernels/common/access.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/lookup.cuh"
#include "kernels/product/team.cuh"

namespace
{

// Shared memory holds no more.
constexpr int resident_threads = 1024;
constexpr int piece_threads = 256;

template <typename T>
struct alignas(16) Piece {
    using Team = BlockTeam<piece_threads>;
    static constexpr int unclaimed = INT32_MAX;

    T sums[PIECE_CAPACITY];
    int32_t columns[PIECE_CAPACITY];
    int claims[PIECE_CAPACITY];
    T factors[Team::size];
    Team::Storage storage;

    // A block's hands hold too many rows of B to take one at a time. So each product claims its
    // place, the earliest row wins, and the losers try again: every round adds at least one.
    __device__ void add_by_claims(const Operands<T> &terms, const Dealt (&hand)[deal_depth],
                                  int count)
    {
        int32_t wanted[deal_depth];
        T values[deal_depth];
        load_hand(terms, hand, wanted, values);
        int places[deal_depth];
        search_all(columns, count, wanted, places);
        bool waits[deal_depth];
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            waits[j] = hand[j].seat >= 0;
        }
        bool any_waits = true;
        do {
            if (any_waits) {
#pragma unroll
                for (int j = 0; j < deal_depth; j++) {
                    if (waits[j]) {
                        atomicMin(&claims[places[j]], hand[j].seat);
                    }
                }
            }
            Team::sync();
            if (any_waits) {
                any_waits = false;
#pragma unroll
                for (int j = 0; j < deal_depth; j++) {
                    const int seat = hand[j].seat;
                    if (waits[j] && atomicCAS(&claims[places[j]], seat, unclaimed) == seat) {
                        sums[places[j]] += factors[seat] * values[j];
                        waits[j] = false;
                    }
                    any_waits |= waits[j];
                }
            }
        } while (Team::any(any_waits));
    }
};

// A block owns a piece of a row, and takes from each row of B the part that falls within it.
template <typename T>
__global__ void __launch_bounds__(piece_threads, resident_blocks<piece_threads>(resident_threads))
    sum_by_block(Operands<T> terms, const RowPiece *pieces, Csr c, T *values)
{
    Piece<T> &piece = *dynamic_shared<Piece<T>>();
    const int32_t row = pieces[blockIdx.x].row;
    const Span target = pieces[blockIdx.x].entries;
    const int count = span_length(target);
#pragma unroll 4
    for (int k = thread_in_block(); k < count; k += piece_threads) {
        piece.sums[k] = 0;
        piece.columns[k] = __ldg(c.columns + target.begin + k);
        piece.claims[k] = Piece<T>::unclaimed;
    }
    const Span whole = row_span(c, row);
    const int32_t first_column = __ldg(c.columns + target.begin);
    const int32_t last_column = __ldg(c.columns + target.end - 1);
    const auto span_of = [&](int32_t k) {
        Span span = row_span(terms.b, k);
        if (target.begin > whole.begin) {
            span.begin = lower_bound(terms.b.columns, span.begin, span.end, first_column);
        }
        if (target.end < whole.end) {
            span.end = lower_bound(terms.b.columns, span.begin, span.end, last_column + 1);
        }
        return span;
    };
    typename Piece<T>::Team team(piece.storage);
    deal_products(
        team, terms.a, {row_span(terms.a, row)}, span_of,
        [&](int seat, int32_t e) { piece.factors[seat] = __ldg(terms.a_values + e); },
        [&](const Dealt(&hand)[deal_depth]) {
            piece.add_by_claims(terms, hand, count);
            return true;
        });
    for (int k = thread_in_block(); k < count; k += piece_threads) {
        __stcs(values + target.begin + k, terms.alpha * piece.sums[k]);
    }
}

template <typename T>
cudaError_t piece_values(cudaStream_t stream, const ProductPlan &plan, const Terms &terms, Sparse c)
{
    return launch_roomy(sum_by_block<T>, {plan.piece_count, piece_threads, sizeof(Piece<T>)},
                        stream, Operands<T>(terms), plan.pieces, c.csr, static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_piece_values(cudaStream_t stream, const ProductPlan *plan, const Terms *terms,
                                Sparse c)
{
    return BY_TYPE(c.type, piece_values, stream, *plan, *terms, c);
}
