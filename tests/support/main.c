/* Runs the registered tests:
 *
 *     strata-tests [NAME]... [-NAME]...
 *
 * A NAME is a suite, a test, or a case such as gpu-f64, and may hold wildcards. -NAME leaves it
 * out. With no GPU, or no public test files, the tests that need them count as skipped.
 *
 * STRATA_TEST_NO_SKIPS=1   makes a skip a failure; with =data, only one for want of the files.
 * STRATA_TEST_TRACE=1      prints each step as it starts, to find one that is slow or hangs.
 * STRATA_TEST_NO_POISON=1  leaves fresh memory unwritten, for tools that track it. */
#include "support/data.h"
#include "support/fixture.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TESTS = 1024 };

static struct {
    const TTest *test;
    int scope;
    int runs;
} registered[MAX_TESTS];
static int registered_count;

void register_test(const TTest *test, int scope, int runs)
{
    if (registered_count == MAX_TESTS) {
        abort();
    }
    registered[registered_count].test = test;
    registered[registered_count].runs = runs;
    registered[registered_count++].scope = scope;
}

static void set_up_cpu_f64(void)
{
    fixture_set_up(STRATA_BACKEND_CPU, STRATA_F64);
}

static void set_up_cpu_f32(void)
{
    fixture_set_up(STRATA_BACKEND_CPU, STRATA_F32);
}

static void set_up_cpu_c128(void)
{
    fixture_set_up(STRATA_BACKEND_CPU, STRATA_C128);
}

static void set_up_cpu_c64(void)
{
    fixture_set_up(STRATA_BACKEND_CPU, STRATA_C64);
}

static void set_up_gpu_f64(void)
{
    fixture_set_up(STRATA_BACKEND_GPU, STRATA_F64);
}

static void set_up_gpu_f32(void)
{
    fixture_set_up(STRATA_BACKEND_GPU, STRATA_F32);
}

static void set_up_gpu_c128(void)
{
    fixture_set_up(STRATA_BACKEND_GPU, STRATA_C128);
}

static void set_up_gpu_c64(void)
{
    fixture_set_up(STRATA_BACKEND_GPU, STRATA_C64);
}

typedef struct {
    const char *name;
    SFun set_up;
    int excluded_by;
    enum { BOTH_HALVES, FIRST_HALF, SECOND_HALF } halves;
} Configuration;

static const Configuration configurations[] = {
    {"cpu-f64", set_up_cpu_f64, GPU_ONLY | COMPLEX_ONLY, BOTH_HALVES},
    {"cpu-f32", set_up_cpu_f32, GPU_ONLY | COMPLEX_ONLY | F64_ONLY | WIDE_ONLY | KERNELS,
     BOTH_HALVES},
    {"cpu-c128", set_up_cpu_c128, GPU_ONLY | REAL_ONLY | F64_ONLY | KERNELS, FIRST_HALF},
    {"cpu-c64", set_up_cpu_c64, GPU_ONLY | REAL_ONLY | F64_ONLY | WIDE_ONLY | KERNELS, SECOND_HALF},
    {"gpu-f64", set_up_gpu_f64, CPU_ONLY | COMPLEX_ONLY, BOTH_HALVES},
    {"gpu-f32", set_up_gpu_f32, CPU_ONLY | COMPLEX_ONLY | F64_ONLY | WIDE_ONLY, BOTH_HALVES},
    {"gpu-c128", set_up_gpu_c128, CPU_ONLY | REAL_ONLY | F64_ONLY, FIRST_HALF},
    {"gpu-c64", set_up_gpu_c64, CPU_ONLY | REAL_ONLY | F64_ONLY | WIDE_ONLY, SECOND_HALF},
};

static char **names;
static int name_count;

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

static bool names_a_case(const char *pattern)
{
    bool found = false;
    for (int c = 0; c < COUNT_OF(configurations); c++) {
        found |= matches(pattern, configurations[c].name);
    }
    return found;
}

/* Cases are chosen apart from suites and tests; where none is named, all run. */
static bool is_chosen(const char *suite, const char *test_case, const char *test)
{
    bool named[2] = {false, false};
    bool found[2] = {false, false};
    for (int k = 0; k < name_count; k++) {
        const bool leaves_out = names[k][0] == '-';
        const char *pattern = names[k] + leaves_out;
        const bool match =
            matches(pattern, suite) || matches(pattern, test_case) || matches(pattern, test);
        if (leaves_out && match) {
            return false;
        }
        named[names_a_case(pattern)] |= !leaves_out;
        found[names_a_case(pattern)] |= match;
    }
    return named[0] == found[0] && named[1] == found[1];
}

typedef struct {
    bool has_gpu;
    bool has_data;
    int without_gpu;
    int without_data;
} Skips;

static bool find_gpu(void)
{
    const strata_context_options options = {.size = sizeof options, .backend = STRATA_BACKEND_GPU};
    strata_context *context = NULL;
    const strata_status status = strata_context_create(&options, &context);
    strata_context_destroy(context);
    return status != STRATA_ERROR_NO_DEVICE;
}

/* The halves go by pairs of runs, as many tests alternate between two forms. */
static void add_runs(TCase *test_case, const Configuration *configuration, int index)
{
    const bool takes_all =
        configuration->halves == BOTH_HALVES || !(registered[index].scope & HALVED);
    for (int run = 0; run < registered[index].runs; run++) {
        if (takes_all || (run + 1) / 2 % 2 == (configuration->halves == SECOND_HALF)) {
            tcase_add_loop_test(test_case, registered[index].test, run, run + 1);
        }
    }
}

static TCase *make_case(const char *suite, const Configuration *configuration, int first, int past,
                        Skips *skips)
{
    TCase *test_case = tcase_create(configuration->name);
    tcase_add_checked_fixture(test_case, configuration->set_up, fixture_tear_down);
    for (int k = first; k < past; k++) {
        if ((registered[k].scope & configuration->excluded_by) ||
            !is_chosen(suite, configuration->name, registered[k].test->name)) {
            continue;
        }
        if ((configuration->excluded_by & CPU_ONLY) && !skips->has_gpu) {
            skips->without_gpu += registered[k].runs;
        } else if ((registered[k].scope & NEEDS_DATA) && !skips->has_data) {
            skips->without_data += registered[k].runs;
        } else {
            add_runs(test_case, configuration, k);
        }
    }
    return test_case;
}

/* The tests [first, past) come from one file, "tests/NAME.c". */
static Suite *make_suite(int first, int past, Skips *skips)
{
    static char suite_names[MAX_TESTS][64];
    const char *file = strrchr(registered[first].test->file, '/') + 1;
    snprintf(suite_names[first], sizeof suite_names[first], "%.*s", (int)strcspn(file, "."), file);
    Suite *suite = suite_create(suite_names[first]);
    for (int c = 0; c < COUNT_OF(configurations); c++) {
        suite_add_tcase(suite,
                        make_case(suite_names[first], &configurations[c], first, past, skips));
    }
    return suite;
}

int main(int argc, char **argv)
{
    names = argv + 1;
    name_count = argc - 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    Skips skips = {.has_gpu = find_gpu(), .has_data = test_data_exists()};
    SRunner *runner = srunner_create(NULL);
    for (int first = 0, past = 0; first < registered_count; first = past) {
        while (past < registered_count &&
               strcmp(registered[past].test->file, registered[first].test->file) == 0) {
            past++;
        }
        srunner_add_suite(runner, make_suite(first, past, &skips));
    }
    /* CUDA does not survive a fork. */
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    const int passed = srunner_ntests_run(runner) - failed;
    srunner_free(runner);

    int skipped = skips.without_gpu + skips.without_data;
    if (skipped > 0) {
        printf("Not run: %d for want of a GPU, %d for want of the public test files\n",
               skips.without_gpu, skips.without_data);
    }
    if (switch_is_on("STRATA_TEST_NO_SKIPS")) {
        const char *which = getenv("STRATA_TEST_NO_SKIPS");
        const int refused =
            which != NULL && strcmp(which, "data") == 0 ? skips.without_data : skipped;
        failed += refused;
        skipped -= refused;
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed == 0 && passed > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
