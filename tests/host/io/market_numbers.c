/* Decimal conversion, against the C library's. */
#include "host/io/market_files.h"
#include "io/decimal.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RANDOM_TRIALS = 20000 };

static double library_parse(const char *text)
{
    return fixture.is_wide ? strtod(text, NULL) : strtof(text, NULL);
}

static bool is_same(double a, double b)
{
    return a == b && signbit(a) == signbit(b);
}

static double next_up(double value)
{
    return fixture.is_wide ? nextafter(value, INFINITY) : nextafterf((float)value, INFINITY);
}

/* Any finite value of the fixture's type, subnormal ones too, with every exponent as likely. */
static double any_finite(void)
{
    union {
        uint16_t parts[4];
        double wide;
        float narrow;
    } bits;
    double value = NAN;
    while (!isfinite(value)) {
        for (int k = 0; k < 4; k++) {
            bits.parts[k] = (uint16_t)random_below(1 << 16);
        }
        value = fixture.is_wide ? bits.wide : bits.narrow;
    }
    return value;
}

/* Check's assertions are slow even when they pass, so these two call it only to fail. */
static void expect_parse(const char *text)
{
    const double wanted = library_parse(text);
    double got = NAN;
    const DecimalResult result = decimal_parse(fixture.type, text, strchr(text, 0), &got);
    if (result != (isinf(wanted) ? DECIMAL_TOO_LARGE : DECIMAL_OK) || !is_same(got, wanted)) {
        ck_abort_msg("%s was read as %a, not %a", text, got, wanted);
    }
}

static void expect_print(double value)
{
    char text[DECIMAL_BYTES];
    *decimal_print(fixture.type, value, text) = '\0';
    const bool survives_a_double = fixture.is_wide || (float)strtod(text, NULL) == value;
    if (!is_same(library_parse(text), value) || !survives_a_double) {
        ck_abort_msg("%a was printed as %s", value, text);
    }
    expect_parse(text);
}

TEST(random_values_convert_as_the_c_library_does, CPU_ONLY)
{
    char text[64];
    for (int k = 0; k < RANDOM_TRIALS; k++) {
        const double value = any_finite();
        expect_print(value);
        expect_print(fixture.is_wide ? random_unit() : (float)random_unit());
        snprintf(text, sizeof text, "%.*e", random_below(26), value);
        expect_parse(text);
        snprintf(text, sizeof text, "%.*f", random_below(26),
                 ldexp(random_unit(), random_below(120) - 40));
        expect_parse(text);
    }
}

TEST(numbers_at_and_near_ties_round_as_the_c_library_does, CPU_ONLY)
{
    char text[128];
    for (int k = 0; k < RANDOM_TRIALS; k++) {
        /* Ties of moderate size have few digits, so they are printed exactly. */
        const double value = k % 2 == 0 ? fabs(any_finite()) : (float)ldexp(random_unit(), k % 70);
        const long double tie = ((long double)value + fmin(next_up(value), DBL_MAX)) / 2;
        snprintf(text, sizeof text, "%.*Lg", 16 + random_below(k % 3 == 0 ? 80 : 6), tie);
        expect_parse(text);
    }
}

TEST(the_ends_of_the_range_convert, CPU_ONLY)
{
    const bool wide = fixture.is_wide;
    for (int exponent = wide ? -1074 : -149; exponent < (wide ? 1024 : 128); exponent++) {
        expect_print(ldexp(1, exponent));
        expect_print(next_up(ldexp(1, exponent)));
        expect_print(next_up(-ldexp(1, exponent)));
    }
    expect_print(wide ? DBL_MAX : FLT_MAX);
    char text[32];
    for (int exponent = -400; exponent <= 400; exponent++) {
        snprintf(text, sizeof text, "1e%d", exponent);
        expect_parse(text);
        expect_print(isinf(library_parse(text)) ? 0 : library_parse(text));
    }
    expect_parse("-0e99999999999999999999");
    expect_parse("1e-99999999999999999999");
    expect_parse("1e99999999999999999999");
}

TEST(short_numbers_stay_short, CPU_ONLY)
{
    static const char *const texts[] = {"0.1",   "-0.3",    "1",  "1200000", "123.456", "0.0001",
                                        "1e-05", "2.5e+30", "-0", "inf",     "-inf",    "nan"};
    for (int k = 0; k < COUNT_OF(texts); k++) {
        char text[DECIMAL_BYTES];
        *decimal_print(fixture.type, library_parse(texts[k]), text) = '\0';
        ck_assert_str_eq(text, texts[k]);
    }
}

TEST(what_is_not_a_number_is_refused, ONCE)
{
    static const char *const texts[] = {"",      "-",   ".",     "e5",      "1e",
                                        "1e+",   "1-2", "1.0-2", "--1",     "1.5f",
                                        "1e5.0", "1/2", "0x",    "infinit", "1_000"};
    for (int k = 0; k < COUNT_OF(texts); k++) {
        double value = 0;
        ck_assert_msg(decimal_parse(STRATA_F64, texts[k], strchr(texts[k], 0), &value) ==
                          DECIMAL_MALFORMED,
                      "\"%s\" was taken for a number", texts[k]);
    }
}

/* Few machines have such a locale installed, so the C library's own tool makes one. */
static void set_comma_locale(void)
{
    const char *characters =
        save_text("characters", "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\n"
                                "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    const char *source = save_text("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\n"
                                             "grouping -1\nEND LC_NUMERIC\n");
    const char *arguments[] = {"localedef", "--force", "--quiet", "-f",
                               characters,  "-i",      source,    scratch_path("comma"),
                               NULL};
    pid_t child = 0;
    ck_assert_int_eq(posix_spawnp(&child, "localedef", NULL, NULL, (char **)arguments, environ), 0);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    setenv("LOCPATH", scratch_path(""), 1);
    const char *name = setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    ck_assert_ptr_nonnull(name);
}

TEST(a_decimal_comma_in_the_locale_changes_nothing, F64_ONLY)
{
    /* The second value is subnormal, so the C library reads it. */
    const char *text = BANNER("array real general") "2 1\n1.5\n4.94065645841247e-324\n";
    const char *path = save_text("x.mtx", text);
    double values[2] = {0};
    set_comma_locale();
    const strata_status reading = strata_vector_read(path, STRATA_F64, 2, values);
    strata_matrix *matrix = NULL;
    const strata_status as_matrix = strata_matrix_read(fixture.context, path, STRATA_F64, &matrix);
    keep_matrix(matrix);
    const strata_status writing = strata_vector_write(path, STRATA_F64, 2, values);
    char callers[8];
    snprintf(callers, sizeof callers, "%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    OK(reading);
    OK(as_matrix);
    OK(writing);
    ASSERT_MATRIX(matrix, DENSE(2, 1, 1.5, DBL_TRUE_MIN), 0);
    ck_assert_str_eq(callers, "0,5");
    ck_assert(values[0] == 1.5 && values[1] == DBL_TRUE_MIN);
    ck_assert_str_eq(load_bytes(path, NULL), text);
}
