// A short row, in shared memory, by a group of lanes. For each k left of the diagonal, in order:
//
//     l(i,k) = w(k) / u(k,k);   w(j) -= l(i,k) u(k,j) wherever row i has an entry j.
//
// All of a warp's groups advance in step; one with no work has an empty row.
#ifndef STRATA_KERNELS_FACTOR_SHORT_ROW_CUH
#define STRATA_KERNELS_FACTOR_SHORT_ROW_CUH

#include "kernels/common/access.cuh"
#include "kernels/factor/factoring.cuh"

template <typename T, int capacity>
class ShortRow
{
  public:
    static constexpr int lanes = std::min<int>(WARP, capacity / ENTRIES_PER_LANE);

    // The odd lengths spread a warp's rows over the banks.
    struct Storage {
        T w[capacity + 1];
        int32_t columns[capacity + 1]; // Padded with the largest number.
    };

    // `lower` is the number of entries left of the diagonal.
    __device__ ShortRow(const Factoring<T> &matrix, Storage &storage, Span span, int32_t lower)
        : matrix(matrix), storage(storage), span(span), lower(lower)
    {
    }

    // Rows of U come in batches, which are loaded and matched against this row before any wait.
    // Batches are counted back from the diagonal, as the nearest rows are the last to be ready.
    __device__ void factor(int32_t row) const
    {
        load();
        const int32_t steps = uniform(warp_max(lower) + batch_rows - 1) / batch_rows * batch_rows;
        Span uppers = {};
#pragma unroll 1
        for (int32_t step = 0; step < steps; step += batch_rows) {
            const int32_t first = lower - steps + step;
            if (step % lanes == 0) {
                uppers = upper_row(first + member());
            }
            Piece batch[batch_rows];
#pragma unroll
            for (int q = 0; q < batch_rows; q++) {
                batch[q] = load_piece(span_from_member(uppers, step + q));
            }
#pragma unroll
            for (Piece &piece : batch) {
                match(piece);
            }
            const bool has_rest = __any_sync(all_lanes, span_length(uppers) > piece_length);
#pragma unroll
            for (int q = 0; q < batch_rows; q++) {
                await_piece(batch, q);
                const T multiplier = subtract(first + q, batch[q]);
                if (has_rest) {
                    subtract_rest(first + q, multiplier, span_from_member(uppers, step + q));
                }
                __syncwarp();
            }
        }
        publish_row(row);
    }

  private:
    static constexpr int batch_rows = 4;
    static constexpr int piece_entries = 2;
    static constexpr int piece_length = piece_entries * lanes;
    static_assert(lanes % batch_rows == 0);

    // A lane's entries from the start of a row of U. The first lane's first is the pivot.
    struct Piece {
        int32_t first_entry;
        int32_t targets[piece_entries]; // Columns at first, and then places in this row.
        T u[piece_entries];

        __device__ bool is_waiting() const
        {
            bool any = false;
#pragma unroll
            for (const T value : u) {
                any |= is_pending(value);
            }
            return __any_sync(all_lanes, any);
        }
    };

    const Factoring<T> &matrix;
    Storage &storage;
    Span span;
    int32_t lower;

    __device__ static int member()
    {
        return lane_id() & (lanes - 1);
    }

    __device__ void load() const
    {
#pragma unroll 1
        for (int first = member(); first < capacity; first += ENTRIES_PER_LANE * lanes) {
            int32_t columns[ENTRIES_PER_LANE];
            int32_t sources[ENTRIES_PER_LANE];
            T values[ENTRIES_PER_LANE];
#pragma unroll
            for (int j = 0; j < ENTRIES_PER_LANE; j++) {
                const bool exists = first + j * lanes < span_length(span);
                const int32_t entry = span.begin + (exists ? first + j * lanes : 0);
                columns[j] = exists ? matrix.column(entry) : INT32_MAX;
                sources[j] = source_of(matrix.sources, entry);
            }
#pragma unroll
            for (int j = 0; j < ENTRIES_PER_LANE; j++) {
                values[j] = value_or_zero<T>(matrix.input, sources[j]);
            }
#pragma unroll
            for (int j = 0; j < ENTRIES_PER_LANE; j++) {
                const int k = first + j * lanes;
                storage.columns[k] = columns[j];
                const T value = k > lower ? matrix.right_of_diagonal(values[j]) : values[j];
                storage.w[k] = k == lower ? matrix.shifted(value) : value;
            }
        }
        __syncwarp();
    }

    // The place of a column in this row, or `capacity`.
    __device__ int find(int32_t column) const
    {
        int place = 0;
#pragma unroll
        for (int step = capacity / 2; step > 0; step /= 2) {
            if (storage.columns[place + step] <= column) {
                place += step;
            }
        }
        return storage.columns[place] == column ? place : capacity;
    }

    // The span, from its pivot on, of the row of U that entry k calls for.
    __device__ Span upper_row(int32_t k) const
    {
        if (k < 0 || k >= lower) {
            return {0, 0};
        }
        const int32_t row = storage.columns[k];
        return {__ldg(matrix.splits + row), __ldg(matrix.csr.offsets + row + 1)};
    }

    __device__ static Span span_from_member(Span own, int source)
    {
        return {__shfl_sync(all_lanes, own.begin, source, lanes),
                __shfl_sync(all_lanes, own.end, source, lanes)};
    }

    __device__ Piece load_piece(Span upper) const
    {
        Piece piece;
        piece.first_entry = upper.begin + min(member(), span_length(upper));
        const int32_t *columns = matrix.csr.columns + piece.first_entry;
        const T *values = matrix.slot(piece.first_entry);
#pragma unroll
        for (int j = 0; j < piece_entries; j++) {
            const bool exists = j * lanes < upper.end - piece.first_entry;
            piece.targets[j] = exists ? __ldg(columns + ptrdiff_t{j} * lanes) : -1;
            piece.u[j] = exists ? peek(values + ptrdiff_t{j} * lanes) : 1;
        }
        return piece;
    }

    // An entry that matches nothing is not waited for.
    __device__ void match(Piece &piece) const
    {
#pragma unroll
        for (int j = 0; j < piece_entries; j++) {
            piece.targets[j] = find(piece.targets[j]);
            piece.u[j] = piece.targets[j] < capacity ? piece.u[j] : 1;
        }
    }

    // Later pieces are polled too, as they often arrive with the one that is due.
    __device__ void await_piece(Piece (&batch)[batch_rows], int due) const
    {
        while (batch[due].is_waiting()) {
#pragma unroll
            for (int q = 0; q < batch_rows; q++) {
                if (q >= due) {
                    poll(batch[q]);
                }
            }
        }
    }

    // Returns l(i,k).
    __device__ T subtract(int32_t k, const Piece &piece) const
    {
        const T own = k >= 0 ? storage.w[k] : 1;
        T before[piece_entries];
#pragma unroll
        for (int j = 0; j < piece_entries; j++) {
            before[j] = piece.targets[j] < capacity ? storage.w[piece.targets[j]] : 0;
        }
        const T multiplier = own / __shfl_sync(all_lanes, piece.u[0], 0, lanes);
        __syncwarp();
#pragma unroll
        for (int j = 0; j < piece_entries; j++) {
            const T after =
                piece.targets[j] == k ? multiplier : before[j] - multiplier * piece.u[j];
            if (piece.targets[j] < capacity) {
                storage.w[piece.targets[j]] = after;
            }
        }
        return multiplier;
    }

    __device__ void poll(Piece &piece) const
    {
        const T *values = matrix.slot(piece.first_entry);
#pragma unroll
        for (int j = 0; j < piece_entries; j++) {
            if (is_pending(piece.u[j])) {
                piece.u[j] = peek(values + ptrdiff_t{j} * lanes);
            }
        }
    }

    // What a piece left out of a row of U. If that is far longer than this row, it is searched and
    // not walked, so that one dense row does not make the whole quadratic.
    __device__ void subtract_rest(int32_t k, T multiplier, Span upper) const
    {
        upper.begin += min(span_length(upper), piece_length);
        const bool walks_upper = span_length(upper) <= capacity;
        const int32_t count = walks_upper ? span_length(upper) : span_length(span) - k - 1;
#pragma unroll 1
        for (int32_t t = member(); t < count; t += lanes) {
            const int target = walks_upper ? find(matrix.column(upper.begin + t)) : k + 1 + t;
            const int32_t source = walks_upper ? upper.begin + t
                                               : find_sorted(matrix.csr.columns, upper.begin,
                                                             upper.end, storage.columns[target]);
            if (target < capacity && source >= 0) {
                storage.w[target] -= multiplier * await(matrix.slot(source), pending<T>());
            }
        }
    }

    // The pivot is checked last, since other rows are waiting.
    __device__ void publish_row(int32_t row) const
    {
        const bool holds_pivot = member() == lower % lanes && span_length(span) > 0;
        const T pivot =
            holds_pivot ? replace_small_pivot(matrix.rule, matrix.log, row, storage.w[lower]) : 1;
#pragma unroll ENTRIES_PER_LANE
        for (int first = capacity - lanes; first >= 0; first -= lanes) {
            const int k = first + member();
            if (k < span_length(span)) {
                publish(*matrix.slot(span.begin + k), k == lower ? pivot : storage.w[k]);
            }
        }
        check_pivot(matrix.rule, matrix.log, row, pivot);
        __syncwarp();
    }
};

#endif
