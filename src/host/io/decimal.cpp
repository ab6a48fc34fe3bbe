#include "io/decimal.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string_view>

namespace
{

template <typename Body>
auto with_type(strata_type type, Body body)
{
    switch (type) {
    case STRATA_F64:
    case STRATA_C128:
        return body(double{});
    case STRATA_F32:
    case STRATA_C64:
        return body(float{});
    }
    __builtin_unreachable();
}

bool is_sign(char c)
{
    return c == '+' || c == '-';
}

// from_chars does not tell an overflow from an underflow, so a wider type does. Past its range too,
// a number of MAX_NUMBER_BYTES has an exponent whose sign tells.
template <typename T>
T round_out_of_range(std::string_view text, std::chars_format format)
{
    long double wide = 0;
    if (std::from_chars(text.begin(), text.end(), wide, format).ec != std::errc{}) {
        wide = text.find('-') == std::string_view::npos ? HUGE_VALL : 0;
    }
    return static_cast<T>(wide);
}

template <typename T>
DecimalResult parse_unsigned(std::string_view text, std::chars_format format, T &value)
{
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), value, format);
    if (text.empty() || is_sign(text[0]) || stop != text.end()) {
        return DECIMAL_MALFORMED;
    }
    if (error == std::errc::result_out_of_range) {
        value = round_out_of_range<T>(text, format);
        return std::isinf(value) ? DECIMAL_TOO_LARGE : DECIMAL_OK;
    }
    return DECIMAL_OK;
}

// Fortran writes D for E, and leaves the letter out to make room for a third digit.
template <typename T>
DecimalResult parse_fortran(std::string_view text, T &value)
{
    const std::string_view mantissa = text.substr(0, text.find_first_not_of("0123456789."));
    std::string_view exponent = text.substr(mantissa.size());
    if (!exponent.empty() && (exponent[0] == 'D' || exponent[0] == 'd')) {
        exponent.remove_prefix(1);
    } else if (exponent.size() != 4 || !is_sign(exponent[0]) ||
               mantissa.find('.') == std::string_view::npos) {
        return DECIMAL_MALFORMED;
    }
    char copy[MAX_NUMBER_BYTES + 1];
    char *end = std::copy(mantissa.begin(), mantissa.end(), copy);
    *end++ = 'e';
    end = std::copy(exponent.begin(), exponent.end(), end);
    return parse_unsigned({copy, static_cast<size_t>(end - copy)}, std::chars_format::general,
                          value);
}

// from_chars takes neither "+" nor "0x".
template <typename T>
DecimalResult parse_magnitude(std::string_view text, T &value)
{
    if (text.size() > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
        const DecimalResult result = parse_unsigned(text.substr(2), std::chars_format::hex, value);
        return result == DECIMAL_OK && !std::isfinite(value) ? DECIMAL_MALFORMED : result;
    }
    const DecimalResult result = parse_unsigned(text, std::chars_format::general, value);
    return result == DECIMAL_MALFORMED ? parse_fortran(text, value) : result;
}

// The layout is that of printf's %g at the type's full precision.
template <typename T>
std::to_chars_result print(T value, char *text)
{
    using Limits = std::numeric_limits<T>;
    constexpr T past_fixed = Limits::max_digits10 > 9 ? T(1e17) : T(1e9);
    const T magnitude = std::fabs(value);
    char *end = text + DECIMAL_BYTES;
    if (magnitude == 0 || (magnitude >= T(1e-4) && magnitude < past_fixed)) {
        return std::to_chars(text, end, value, std::chars_format::fixed);
    }
    // The fewest digits of a tiny subnormal, such as 5e-324, would mislead a reader of a wider
    // type.
    return magnitude < Limits::min() / 100
               ? std::to_chars(text, end, value, std::chars_format::general, Limits::digits10)
               : std::to_chars(text, end, value, std::chars_format::scientific);
}

} // namespace

DecimalResult decimal_parse(strata_type type, const char *text, const char *end, double *value)
{
    if (end - text > MAX_NUMBER_BYTES) {
        return DECIMAL_TOO_LONG;
    }
    const bool has_sign = text < end && is_sign(*text);
    const char *digits = has_sign ? text + 1 : text;
    return with_type(type, [&](auto magnitude) {
        const DecimalResult result =
            parse_magnitude({digits, static_cast<size_t>(end - digits)}, magnitude);
        *value = has_sign && *text == '-' ? -magnitude : magnitude;
        return result;
    });
}

char *decimal_print(strata_type type, double value, char *text)
{
    return with_type(type,
                     [&](auto t) { return print(static_cast<decltype(t)>(value), text).ptr; });
}

char *decimal_print_whole(uint64_t value, char *text)
{
    return std::to_chars(text, text + DECIMAL_BYTES, value).ptr;
}
