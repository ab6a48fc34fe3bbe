// The values of a product's long rows, whose columns are known, a piece at a time. Each product
// looks up its place in the piece, and is added there in shared memory, in the order of A's
// entries.
#include "kernels/common/access.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/piece_index.cuh"

namespace
{

// Shared memory holds no more.
template <typename T>
constexpr int resident_threads = sizeof(T) > NARROW_VALUE_BYTES ? 1024 : 1280;
constexpr int piece_threads = 256;

using Team = BlockTeam<piece_threads, true>;

// The entries of a span whose columns are in a range. The two searches overlap.
__device__ Span entries_within(const int32_t *columns, Span span, Span range)
{
    Span found = {span.begin, span.begin};
    for (int32_t left = span_length(span); left > 0; left /= 2) {
        const int32_t step = left - left / 2;
        found.begin += __ldg(columns + found.begin + (step - 1)) < range.begin ? step : 0;
        found.end += __ldg(columns + found.end + (step - 1)) < range.end ? step : 0;
    }
    return found;
}

// How many lower lanes have a product for the same place, or -1 for an idle lane. The products of
// one row of B never meet.
__device__ int rank_at_place(int seat, int place)
{
    int rank = 0;
    if (__any_sync(all_lanes, seat != uniform(seat))) {
        rank = __popc(__match_any_sync(all_lanes, place) & bits_below(lane_id()));
    }
    return seat >= 0 ? rank : -1;
}

// A lane's hand, ready to be added.
template <typename T>
struct Products {
    T factors[deal_depth];
    T values[deal_depth];
    int places[deal_depth];
    int ranks[deal_depth];
    int last_ranks[deal_depth];

    __device__ void add_to(T *sums) const
    {
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            int rank = 0;
#pragma unroll 1
            do {
                if (ranks[j] == rank) {
                    add_product(sums + places[j], factors[j], values[j]);
                }
                __syncwarp();
            } while (rank++ < last_ranks[j]);
        }
    }
};

template <typename T>
struct alignas(16) Piece {
    T sums[sizeof(T) > NARROW_VALUE_BYTES ? int{WIDE_PIECE_CAPACITY} : int{PIECE_CAPACITY}];
    T factors[Team::size];
    PieceIndex<Team::size> index;
    Team::Storage storage;

    // The warps get their runs of the products ready together, and then add them one after another.
    __device__ void add(const TypedOperands<T> &operands, const Dealt (&hand)[deal_depth],
                        int count, Buckets buckets)
    {
        const int own_turn =
            __any_sync(all_lanes, hand[0].seat >= 0) ? uniform(warp_in_block()) : -1;
        Products<T> own = {};
        if (own_turn >= 0) {
            int32_t columns[deal_depth];
            load_hand(operands, hand, columns, own.values);
            index.look_up(columns, count, buckets, own.places);
#pragma unroll
            for (int j = 0; j < deal_depth; j++) {
                own.factors[j] = factors[max(hand[j].seat, 0)];
                own.ranks[j] = rank_at_place(hand[j].seat, own.places[j]);
                own.last_ranks[j] = warp_max(own.ranks[j]);
            }
        }
        int turn = 0;
#pragma unroll 1
        do {
            if (turn == own_turn) {
                own.add_to(sums);
            }
        } while (Team::any(turn++ < own_turn));
    }
};

// A block owns a piece of a row, and takes from each row of B the part that falls within it.
template <typename T>
__global__ void __launch_bounds__(piece_threads,
                                  resident_blocks<piece_threads>(resident_threads<T>))
    sum_by_block(TypedOperands<T> operands, const RowPiece *pieces, Csr c, T *values)
{
    Piece<T> &piece = *dynamic_shared<Piece<T>>();
    const int32_t row = pieces[blockIdx.x].row;
    const Span target = pieces[blockIdx.x].entries;
    const int count = span_length(target);
    const Span entries = row_span(operands.a, row);
    const bool is_whole_row = count == span_length(row_span(c, row));
    const Span range = {__ldg(c.columns + target.begin), __ldg(c.columns + target.end - 1) + 1};
    if (thread_in_block() < span_length(entries)) {
        prefetch(operands.a.columns + entries.begin + thread_in_block());
        prefetch(operands.a_values + entries.begin + thread_in_block());
    }
    const Buckets buckets(range);
    piece.index.build(c.columns + target.begin, count, buckets);
#pragma unroll 4
    for (int k = thread_in_block(); k < count; k += piece_threads) {
        piece.sums[k] = 0;
    }
    const auto span_of = [&](int32_t k) {
        const Span span = row_span(operands.b, k);
        return is_whole_row ? span : entries_within(operands.b.columns, span, range);
    };
    Team team(piece.storage);
    deal_products(
        team, operands.a, {entries}, span_of,
        [&](int seat, int32_t e) { piece.factors[seat] = __ldg(operands.a_values + e); },
        [&](const Dealt(&hand)[deal_depth]) {
            piece.add(operands, hand, count, buckets);
            return true;
        });
#pragma unroll 4
    for (int k = thread_in_block(); k < count; k += piece_threads) {
        stream_value(values + target.begin + k, operands.alpha * piece.sums[k]);
    }
}

template <typename T>
cudaError_t piece_values(cudaStream_t stream, const ProductPlan &plan, const Operands &operands,
                         Sparse c)
{
    return launch_roomy(sum_by_block<T>, {plan.piece_count, piece_threads, sizeof(Piece<T>)},
                        stream, TypedOperands<T>(operands), plan.pieces, c.csr,
                        static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_piece_values(cudaStream_t stream, const ProductPlan *plan,
                                const Operands *operands, Sparse c)
{
    return dispatch(c.type,
                    [&](auto t) { return piece_values<decltype(t)>(stream, *plan, *operands, c); });
}
