#include "property/cases.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char text[700];

void note(const char *format, ...)
{
    size_t length = strlen(text);
    if (length > 0 && length + 2 < sizeof text) {
        text[length++] = ';';
        text[length++] = ' ';
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    describe("%s", text);
}

const char *case_text(void)
{
    return text;
}

typedef struct {
    long first;
    long last;
} Seeds;

static Seeds chosen_seeds(int own_count)
{
    const char *given = getenv("STRATA_TEST_SEEDS");
    if (given == NULL) {
        return (Seeds){0, own_count - 1};
    }
    char *end = NULL;
    const long first = strtol(given, &end, 10);
    const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    ck_assert_msg(end != given && *end == '\0' && first >= 0 && first <= last && last < INT_MAX,
                  "STRATA_TEST_SEEDS is \"%s\"; give a seed, or FIRST-LAST", given);
    return (Seeds){first, last};
}

/* The generator is linear, so neighbouring seeds would draw related cases. */
static uint64_t scrambled(uint64_t seed)
{
    for (const char *letter = tcase_name(); *letter != '\0'; letter++) {
        seed = (seed ^ seed >> 29U ^ (unsigned char)*letter) * 0x9E3779B97F4A7C15U;
    }
    return seed;
}

void run_cases(void (*check)(int seed), int seeds)
{
    const Seeds chosen = chosen_seeds(seeds);
    strata_context *tested = fixture.context;
    for (long seed = chosen.first; seed <= chosen.last; seed++) {
        const void *mark = defer_mark();
        random_seed(scrambled(2 * (uint64_t)seed + !fixture.is_wide +
                              ((uint64_t)fixture.is_complex << 40U)));
        text[0] = '\0';
        note("seed %ld", seed);
        check((int)seed);
        fixture.context = tested;
        release_since(mark);
    }
}

void expect_true(bool holds, const char *claim, const char *file, int line)
{
    if (!holds) {
        ck_abort_msg("%s:%d: %s does not hold [%s]", file, line, claim, description());
    }
}

bool one_in(int32_t count)
{
    return random_below(count) == 0;
}

double random_between(double low, double high)
{
    return (float)(low + (high - low) * random_unit());
}

int32_t random_size(int32_t limit)
{
    static const int32_t edges[] = {1,   4,   5,   7,   8,    9,    16,   32,   40,   64,   80,  96,
                                    128, 160, 256, 512, 1024, 1920, 2048, 3072, 4096, 6144, 8192};
    int32_t within = 0;
    while (within < COUNT_OF(edges) && edges[within] < limit) {
        within++;
    }
    if (within > 0 && one_in(2)) {
        const int32_t edge = edges[random_below(within)];
        return edge - 1 + random_below(3);
    }
    return (int32_t)fmin(limit, pow(limit + 2, sqrt(random_unit())) - 1);
}

Value *exact_values(int64_t count)
{
    const int32_t largest = fixture.is_wide ? 1 << 17 : 7;
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        const int32_t real = random_below(2 * largest + 1) - largest;
        values[k] =
            value_of(real, fixture.is_complex ? random_below(2 * largest + 1) - largest : 0);
    }
    return values;
}

Value exact_factor(void)
{
    const double real = ANY_OF(1, 1, -1, 0, 0.5, -2, 3);
    return value_of(real, fixture.is_complex ? ANY_OF(0, 0, 1, -0.5, 2) : 0);
}

strata_op random_op(void)
{
    return (strata_op)random_below((int32_t)last_op() + 1);
}
