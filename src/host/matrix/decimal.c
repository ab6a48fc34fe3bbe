#include "matrix/decimal.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A power's error, in the 64 bits that follow a double's, with room. */
enum { POWER_ERROR_BITS = 10 };

typedef struct {
    int bits;
    int min_exponent; /* Of normal values, as frexp counts. */
    int max_exponent;
    int digits;          /* This many always read back. */
    uint64_t overflow;   /* 10^digits. */
    uint64_t short_step; /* The last place of the shortest form that is tried. */
} Precision;

static const Precision precisions[] = {
    [STRATA_F64] = {DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, 17, 100000000000000000U, 100},
    [STRATA_F32] = {FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, 9, 1000000000U, 1000},
};

static PowerOfTen normalized(Wide significand, int exponent)
{
    const int shift = __builtin_clzll((uint64_t)(significand >> 64));
    return (PowerOfTen){significand << shift, exponent - shift};
}

void decimal_init(Decimal *decimal)
{
    PowerOfTen *power = decimal->powers + MAX_DECIMAL_POWER;
    power[0] = (PowerOfTen){(Wide)1 << 127, 0};
    for (int k = 0; k < MAX_DECIMAL_POWER; k++) {
        power[k + 1] = normalized((power[k].significand >> 4) * 10, power[k].exponent + 4);
        power[-k - 1] = normalized(power[-k].significand / 10, power[-k].exponent);
    }
}

/* The top 128 bits of the product of the significands. */
static Wide scale(uint64_t significand, PowerOfTen power)
{
    return (Wide)significand * (uint64_t)(power.significand >> 64) +
           (((Wide)significand * (uint64_t)power.significand) >> 64);
}

/* Reading. */

/* A magnitude as digits * 10^exponent. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
    bool truncated;           /* Digits past the 19th were dropped. */
    const char *mantissa_end; /* Where the exponent's text starts, */
    const char *power_text;   /* and where its letter ends. */
} Scanned;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *scan_digits(const char *text, bool after_point, Scanned *number)
{
    uint64_t digits = number->digits;
    int64_t exponent = number->exponent;
    for (; is_digit(*text); text++) {
        if (digits < 1000000000000000000U) {
            digits = digits * 10 + (uint64_t)(*text - '0');
            exponent -= after_point;
        } else {
            number->truncated = true;
            exponent += !after_point;
        }
    }
    number->digits = digits;
    number->exponent = exponent;
    return text;
}

static bool scan_exponent(const char *text, const char *end, bool has_point, Scanned *number)
{
    const bool lettered = *text == 'e' || *text == 'E' || *text == 'd' || *text == 'D';
    text += lettered;
    number->power_text = text;
    const bool negative = *text == '-';
    const bool has_sign = negative || *text == '+';
    text += has_sign;
    /* Fortran leaves the letter out to make room for a third digit. */
    if (text >= end || !(lettered || (has_point && has_sign && end - text == 3))) {
        return false;
    }
    int64_t power = 0;
    for (; is_digit(*text); text++) {
        power = power < INT32_MAX ? power * 10 + (*text - '0') : power;
    }
    number->exponent += negative ? -power : power;
    return text == end;
}

static bool scan_number(const char *text, const char *end, Scanned *number)
{
    const char *next = scan_digits(text, false, number);
    const bool has_point = *next == '.';
    if (has_point) {
        next = scan_digits(next + 1, true, number);
    }
    number->mantissa_end = number->power_text = next;
    return next - text > has_point && (next == end || scan_exponent(next, end, has_point, number));
}

/* False near a tie between two values, and near the ends of the type's range. */
static bool round_quickly(const Decimal *decimal, strata_type type, Scanned number,
                          double *magnitude)
{
    if (number.digits == 0) {
        *magnitude = 0;
        return true;
    }
    if (number.exponent < -MAX_DECIMAL_POWER || number.exponent > MAX_DECIMAL_POWER) {
        return false;
    }
    const Precision *precision = &precisions[type];
    const PowerOfTen power = decimal->powers[MAX_DECIMAL_POWER + number.exponent];
    const int shift = __builtin_clzll(number.digits);
    const PowerOfTen product =
        normalized(scale(number.digits << shift, power), power.exponent + 64 - shift);

    const uint64_t rest = (uint64_t)(product.significand >> (64 - precision->bits));
    const uint64_t tie = (uint64_t)1 << 63;
    /* Dropped digits are less than 2^-59 of the number. */
    const uint64_t doubt = (uint64_t)1
                           << (number.truncated ? precision->bits + 5 : POWER_ERROR_BITS);
    if ((rest >= tie - doubt && rest <= tie + doubt) ||
        product.exponent < precision->min_exponent ||
        product.exponent >= precision->max_exponent - 1) {
        return false;
    }
    const uint64_t rounded =
        (uint64_t)(product.significand >> (128 - precision->bits)) + (rest >> 63);
    /* The leading bit adds the last 1 to the exponent's bias. */
    const uint64_t bits =
        ((uint64_t)(product.exponent + 1022) << 52) + (rounded << (DBL_MANT_DIG - precision->bits));
    memcpy(magnitude, &bits, sizeof bits);
    return true;
}

/* [mantissa_end, power_text) becomes C's "e" if an exponent follows it. */
static DecimalResult parse_slowly(strata_type type, const char *text, const char *end,
                                  Scanned number, double *value)
{
    char copy[MAX_NUMBER_BYTES + 2];
    if (end == text) {
        return DECIMAL_MALFORMED;
    }
    char *past = mempcpy(copy, text, (size_t)(number.mantissa_end - text));
    if (number.power_text < end) {
        *past++ = 'e';
        past = mempcpy(past, number.power_text, (size_t)(end - number.power_text));
    }
    *past = '\0';
    char *stop = NULL;
    errno = 0;
    *value = type == STRATA_F64 ? strtod(copy, &stop) : strtof(copy, &stop);
    if (stop != past) {
        return DECIMAL_MALFORMED;
    }
    return errno == ERANGE && isinf(*value) ? DECIMAL_TOO_LARGE : DECIMAL_OK;
}

DecimalResult decimal_parse(const Decimal *decimal, strata_type type, const char *text,
                            const char *end, double *value)
{
    if (end - text > MAX_NUMBER_BYTES) {
        return DECIMAL_TOO_LONG;
    }
    const bool negative = *text == '-';
    Scanned number = {0};
    if (!scan_number(text + (negative || *text == '+'), end, &number)) {
        /* Perhaps "inf", "nan" or hexadecimal. */
        number.mantissa_end = number.power_text = end;
    } else if (round_quickly(decimal, type, number, value)) {
        *value = copysign(*value, negative ? -1 : 1);
        return DECIMAL_OK;
    }
    return parse_slowly(type, text, end, number, value);
}

/* Printing. */

char *decimal_print_whole(uint64_t value, char *text)
{
    char digits[20];
    char *const end = digits + sizeof digits;
    char *first = end;
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + value % 10);
    if (value >= 10) {
        *--first = (char)('0' + value / 10);
    }
    return mempcpy(text, first, (size_t)(end - first));
}

/* Digits d such that d * 10^-*power is nearer to `magnitude` than to any other value. The work is
 * in fixed point, with 64 bits of fraction. */
static uint64_t find_digits(const Decimal *decimal, strata_type type, double magnitude, int *power)
{
    const Precision *precision = &precisions[type];
    int exponent = 0;
    const double fraction = frexp(magnitude, &exponent);
    /* 78913 / 2^18 is log10(2). `exact` gets `digits` whole digits, or one more. */
    *power = precision->digits - 1 - (((exponent - 1) * 78913) >> 18);
    const PowerOfTen ten = decimal->powers[MAX_DECIMAL_POWER + *power];
    const Wide exact =
        scale((uint64_t)(int64_t)(fraction * 0x1p53) << 11, ten) >> (63 - ten.exponent - exponent);

    /* Half the gap to the next value, which is narrower below a power of two. The margin covers
     * our error, and readers that round to a double on their way to a float. */
    const int last_bit =
        (exponent > precision->min_exponent ? exponent : precision->min_exponent) - precision->bits;
    Wide reach = ten.significand >> (64 - ten.exponent - last_bit + (fraction == 0.5));
    reach -= reach >> 20;

    const uint64_t last_step = (uint64_t)(exact >> 64) >= precision->overflow ? 10 : 1;
    for (uint64_t step = last_step * precision->short_step;; step /= 10) {
        const uint64_t digits = (uint64_t)((exact + ((Wide)step << 63)) >> 64) / step * step;
        const Wide near = (Wide)digits << 64;
        if (step <= last_step || (near > exact ? near - exact : exact - near) < reach) {
            return digits;
        }
    }
}

/* Writes `count` digits with a point after `whole` of them, padding with zeros. */
static char *place_point(const char *digits, int count, int whole, char *text)
{
    if (whole >= count) {
        text = mempcpy(text, digits, (size_t)count);
        return (char *)memset(text, '0', (size_t)(whole - count)) + (whole - count);
    }
    if (whole <= 0) {
        return mempcpy(mempcpy(text, "0.000", (size_t)(2 - whole)), digits, (size_t)count);
    }
    text = mempcpy(text, digits, (size_t)whole);
    *text++ = '.';
    return mempcpy(text, digits + whole, (size_t)(count - whole));
}

char *decimal_print(const Decimal *decimal, strata_type type, double value, char *text)
{
    *text = '-';
    text += signbit(value) != 0;
    if (!isfinite(value)) {
        return mempcpy(text, isnan(value) ? "nan" : "inf", 3);
    }
    if (value == 0) {
        return decimal_print_whole(0, text);
    }
    int power = 0;
    char digits[DECIMAL_BYTES];
    int count = (int)(decimal_print_whole(find_digits(decimal, type, fabs(value), &power), digits) -
                      digits);
    const int exponent = count - 1 - power;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    if (exponent >= -4 && exponent < precisions[type].digits) {
        return place_point(digits, count, exponent + 1, text);
    }
    text = place_point(digits, count, 1, text);
    text = mempcpy(text, exponent < 0 ? "e-0" : "e+0", abs(exponent) < 10 ? 3 : 2);
    return decimal_print_whole((uint64_t)abs(exponent), text);
}
