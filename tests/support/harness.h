/* Declaring tests. A file's tests make one Check suite, and each back end and type one case in it,
 * and main.c says how to choose among them. */
#ifndef STRATA_TESTS_HARNESS_H
#define STRATA_TESTS_HARNESS_H

#include <check.h>
#include <stdbool.h>
#include <strata/strata.h>
#include <string.h>

/* Where a test runs. These combine with |. */
enum {
    EVERYWHERE = 0, /* Each back end, in each type. */
    CPU_ONLY = 1,
    GPU_ONLY = 2,
    F64_ONLY = 4,
    NEEDS_DATA = 8, /* It reads the public test files. */
    KERNELS = 16, /* A long comparison with the CPU back end, which itself runs it in f64 alone. */
    WIDE_ONLY = 32, /* f64 and c128. */
    REAL_ONLY = 64,
    COMPLEX_ONLY = 128,
    HALVED = 256, /* A long TEST_EACH, of whose runs c128 takes one half and c64 the other. */
    ONCE = CPU_ONLY | F64_ONLY,
};

void register_test(const TTest *test, int scope, int runs);

#define DECLARE_TEST(name, scope, runs, call) \
    START_TEST(name) \
    { \
        describe("run %d", _i); \
        call; \
    } \
    END_TEST \
    __attribute__((constructor)) static void name##_register(void) \
    { \
        register_test(name, scope, runs); \
    }

/* TEST(name, scope) { ... } */
#define TEST(name, scope) \
    static void name##_body(void); \
    DECLARE_TEST(name, scope, 1, name##_body()) \
    static void name##_body(void)

/* One test for each `run` from 0 to runs - 1, so that a failure hides no others. */
#define TEST_EACH(name, scope, runs) \
    static void name##_body(int run); \
    DECLARE_TEST(name, scope, runs, name##_body(_i)) \
    static void name##_body(int run)

/* Says what the test is working on, for failure messages and for STRATA_TEST_TRACE. */
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);
const char *description(void);

bool switch_is_on(const char *variable);

void expect_status(strata_status got, strata_status wanted, const char *words, const char *call,
                   const char *file, int line);

#define OK(call) expect_status((call), STRATA_OK, NULL, #call, __FILE__, __LINE__)

/* The call must return `status`, with `words` in its message. */
#define FAILS(call, status, words) \
    expect_status((call), (status), (words), #call, __FILE__, __LINE__)

/* No enumeration has this value. */
extern int bad_tag;

#define REFUSED(call, words) FAILS(call, STRATA_ERROR_ARGUMENT, words)

#define ASSERT_EQUAL(got, wanted) \
    ck_assert_msg((int64_t)(got) == (int64_t)(wanted), "%s is %lld, not %lld [%s]", #got, \
                  (long long)(got), (long long)(wanted), description())

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
