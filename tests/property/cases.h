/* Properties: checks that must hold for every case that a seed draws.
 *
 * STRATA_TEST_SEEDS=FIRST-LAST, or one number, replaces each property's own seeds. */
#ifndef STRATA_TESTS_PROPERTY_CASES_H
#define STRATA_TESTS_PROPERTY_CASES_H

#include "support/arrays.h"

/* PROPERTY(name, scope, seeds) { ... } runs for each `seed` below `seeds`. A seed draws the same
 * case on both back ends, and another in each type. */
#define PROPERTY(name, scope, seeds) \
    static void name##_case(int seed); \
    DECLARE_TEST(name, scope, 1, run_cases(name##_case, seeds)) \
    static void name##_case(__attribute__((unused)) int seed)

void run_cases(void (*check)(int seed), int seeds);

/* Adds to the case's text, which a failure prints. It starts with the seed. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
const char *case_text(void);

/* Unlike Check's assertions, this costs nothing while it holds. */
void expect_true(bool holds, const char *claim, const char *file, int line);
#define HOLDS(claim) expect_true((claim), #claim, __FILE__, __LINE__)

bool one_in(int32_t count);
double random_between(double low, double high);

/* One of the listed numbers. */
#define ANY_OF(...) \
    ((const double[]){__VA_ARGS__})[random_below(COUNT_OF(((const double[]){__VA_ARGS__})))]

/* From 0 to `limit`, of every magnitude, and often next to a size at which a kernel changes its
 * ways. */
int32_t random_size(int32_t limit);

/* Whole numbers whose products add up exactly in the fixture's type, in any order. In f64 they are
 * too long for an f32, or for a 32-bit integer, to hold a product. */
Value *exact_values(int64_t count);

/* An alpha or a beta that keeps such sums exact. */
Value exact_factor(void);

strata_op random_op(void);

#endif
