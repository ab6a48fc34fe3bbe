// The values of a product's huge rows. One pass over the products finds each entry's largest
// exponent, and a second adds them as integers on that scale. A term is rounded to 2^-63 of the
// largest, so the sum is at least as accurate as one in doubles, whatever its order. The
// two parts of a complex entry are separate sums, each on its own scale.
#include "kernels/common/for_each.cuh"
#include "kernels/product/huge.cuh"
#include "kernels/product/lookup.cuh"

#include <cfloat>
#include <cmath>

namespace
{

constexpr int non_finite_exponent = 0x7FF;
constexpr double low_scale = 0x1p32;

template <typename T>
constexpr int sums_per_entry = is_complex_v<T> ? 2 : 1;

// Times 2 to this power, no term reaches 2^31, so 2^31 of them cannot overflow either part.
__device__ int scale_for(int exponent)
{
    constexpr int bias = DBL_MAX_EXP - 1;
    constexpr int whole_bits = 31;
    return whole_bits - 1 + bias - exponent;
}

__device__ void note_exponent(FixedSum *sum, double term)
{
    const int exponent = (__double2hiint(term) >> 20) & non_finite_exponent;
    if (__ldcg(&sum->exponent) < exponent) {
        atomicMax(&sum->exponent, exponent);
    }
}

// Where a term is not finite, the two parts count the infinities of each sign. A NaN is both.
__device__ void add_term(FixedSum *sum, double term)
{
    long long high = 0;
    long long low = 0;
    if (sum->exponent == non_finite_exponent) {
        high = term <= DBL_MAX ? 0 : 1;
        low = term >= -DBL_MAX ? 0 : 1;
    } else {
        const double scaled = scalbn(term, scale_for(sum->exponent));
        high = __double2ll_rz(scaled);
        low = __double2ll_rn((scaled - trunc(scaled)) * low_scale);
    }
    if (high != 0) {
        atomicAdd(&sum->high, static_cast<unsigned long long>(high));
    }
    if (low != 0) {
        atomicAdd(&sum->low, static_cast<unsigned long long>(low));
    }
}

__device__ double value_of(const FixedSum &sum)
{
    if (sum.exponent == non_finite_exponent) {
        return (sum.high != 0 ? INFINITY : 0) - (sum.low != 0 ? INFINITY : 0);
    }
    // The carry goes first, since the parts may cancel.
    const auto low = static_cast<long long>(sum.low);
    const auto whole = static_cast<double>(static_cast<long long>(sum.high) + (low >> 32));
    const double fraction = static_cast<uint32_t>(sum.low) / low_scale;
    return scalbn(whole + fraction, -scale_for(sum.exponent));
}

template <typename T>
__device__ T entry_of(const FixedSum *sums)
{
    if constexpr (is_complex_v<T>) {
        return as<T>(make_number(value_of(sums[0]), value_of(sums[1])));
    } else {
        return as<T>(value_of(sums[0]));
    }
}

// The terms of these lanes, added in their order. The whole warp makes the call.
template <typename T>
__device__ T sum_over(unsigned lanes, T term)
{
    T sum = 0;
    for (; __any_sync(all_lanes, lanes != 0); lanes &= lanes - 1) {
        const T other = __shfl_sync(all_lanes, term, lowest_lane(lanes));
        sum += lanes != 0 ? other : 0;
    }
    return sum;
}

enum class Pass : uint8_t { exponents, terms };

__device__ void take_term(Pass pass, FixedSum *sum, double term)
{
    if (pass == Pass::exponents) {
        note_exponent(sum, term);
    } else {
        add_term(sum, term);
    }
}

// A warp first adds up its own products of each column, as atomics on one address queue up.
template <typename T>
__device__ void contribute(Pass pass, FixedSum *sums, int32_t place, T product)
{
    if (!__any_sync(all_lanes, place >= 0)) {
        return;
    }
    const unsigned peers = __match_any_sync(all_lanes, place);
    const T term = sum_over(place >= 0 ? peers : 0, product);
    if (place < 0 || lane_id() != lowest_lane(peers)) {
        return;
    }
    FixedSum *own = sums + ptrdiff_t{place} * sums_per_entry<T>;
    take_term(pass, own, real_part(term));
    if constexpr (is_complex_v<T>) {
        take_term(pass, own + 1, imaginary_part(term));
    }
}

// A block owns a share, and contributes those of its products that fall in the window.
template <typename T>
__global__ void __launch_bounds__(block_threads)
    visit_products(Pass pass, HugeRows huge, Span window, TypedOperands<T> operands, Csr c)
{
    __shared__ HugeTeam::Storage storage;
    __shared__ Wide<T> factors[HugeTeam::size];
    const HugePart part = own_part(huge, operands.a);
    const int32_t start = huge.starts[part.index];
    const Span taken = {max(start, window.begin), min(huge.starts[part.index + 1], window.end)};
    if (taken.begin >= taken.end) {
        return;
    }
    const int32_t *columns = c.columns + c.offsets[huge.rows[part.index]] + (taken.begin - start);
    FixedSum *sums = huge.sums + ptrdiff_t{taken.begin - window.begin} * sums_per_entry<T>;
    const auto play = [&](const Dealt(&hand)[deal_depth]) {
        int32_t wanted[deal_depth];
        T values[deal_depth];
        load_hand(operands, hand, wanted, values);
        int places[deal_depth];
        search_all(columns, span_length(taken), wanted, places);
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            const bool counts = hand[j].seat >= 0 && columns[places[j]] == wanted[j];
            contribute(pass, sums, counts ? places[j] : -1,
                       counts ? term_of<Wide<T>>(factors[hand[j].seat], values[j]) : Wide<T>{0});
        }
        return true;
    };
    HugeTeam team(storage);
    deal_products(
        team, operands.a, part.share, [&](int32_t k) { return row_span(operands.b, k); },
        [&](int seat, int32_t e) { factors[seat] = __ldg(operands.a_values + e); }, play);
}

template <typename T>
cudaError_t sum_window(cudaStream_t stream, HugeRows huge, Span window, TypedOperands<T> operands,
                       Sparse c)
{
    const size_t bytes = sizeof(FixedSum) * sums_per_entry<T> * span_length(window);
    TRY_LAUNCH(cudaMemsetAsync(huge.sums, 0, bytes, stream));
    for (const Pass pass : {Pass::exponents, Pass::terms}) {
        TRY_LAUNCH(
            launch(visit_products<T>, {huge.shares}, stream, pass, huge, window, operands, c.csr));
    }
    return for_each(stream, span_length(window), [=] __device__(int32_t k) {
        const int32_t index = run_of(huge.starts, huge.count, window.begin + k);
        const int32_t place = window.begin + k - huge.starts[index];
        static_cast<T *>(c.values)[c.csr.offsets[huge.rows[index]] + place] =
            operands.alpha * entry_of<T>(huge.sums + ptrdiff_t{k} * sums_per_entry<T>);
    });
}

template <typename T>
cudaError_t huge_values(cudaStream_t stream, const HugeRows &huge, const Operands &operands,
                        Sparse c)
{
    for (Span window = {0, 0}; window.end < huge.entries; window.begin = window.end) {
        window.end += std::min(huge.window_length, huge.entries - window.end);
        TRY_LAUNCH(sum_window(stream, huge, window, TypedOperands<T>(operands), c));
    }
    return cudaSuccess;
}

} // namespace

cudaError_t launch_huge_values(cudaStream_t stream, const HugeRows *huge, const Operands *operands,
                               Sparse c)
{
    return dispatch(c.type,
                    [&](auto t) { return huge_values<decltype(t)>(stream, *huge, *operands, c); });
}
