/* Threads and processes that share a device get the bits that one gets alone. */
#include "stress/workload.h"
#include "support/arrays.h"

#include <inttypes.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef STRATA_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum { THREADS = 8, PROCESSES = 4 };

/* How a parent process tells its children what to match. */
static const char digest_variable[] = "STRATA_TEST_DIGEST";

/* Runs every simulation in a context of its own, starting with `first`, and adds their digests.
 * The sum is 0 if any solve did not converge. */
static strata_status digest_all(void *stream, int first, uint64_t *sum)
{
    const strata_context_options options = {
        .size = sizeof options, .backend = fixture.backend, .stream = stream};
    const Scale scale = fixture.backend == STRATA_BACKEND_GPU ? FOR_SHARING : FOR_CPU;
    strata_status status = STRATA_OK;
    bool converged = true;
    for (int k = first; status == STRATA_OK && k < first + SIMULATIONS; k++) {
        strata_context *context = NULL;
        uint64_t digest = 0;
        status = strata_context_create(&options, &context);
        if (status == STRATA_OK) {
            status =
                workload_digest(context, fixture.type, simulation(k % SIMULATIONS, scale), &digest);
        }
        strata_context_destroy(context);
        converged &= digest != 0;
        *sum = converged ? *sum + digest : 0;
    }
    return status;
}

static uint64_t digest_alone(void)
{
    const char *given = getenv(digest_variable);
    uint64_t digest = given != NULL ? strtoull(given, NULL, 10) : 0;
    if (given == NULL) {
        OK(digest_all(NULL, 0, &digest));
    }
    ck_assert(digest != 0);
    return digest;
}

typedef struct {
    pthread_t thread;
    void *stream;
    int first;
    uint64_t digest;
    char error[256];
} Worker;

static void *work(void *argument)
{
    Worker *worker = argument;
    if (digest_all(worker->stream, worker->first, &worker->digest) != STRATA_OK) {
        snprintf(worker->error, sizeof worker->error, "%s", strata_error_message());
    }
    return NULL;
}

/* Threads start in pairs, so that each simulation meets both itself and the others. */
static void check_threads(void *stream)
{
    const uint64_t wanted = digest_alone();
    Worker workers[THREADS];
    for (int k = 0; k < THREADS; k++) {
        workers[k] = (Worker){.stream = stream, .first = k / 2};
        ck_assert_int_eq(pthread_create(&workers[k].thread, NULL, work, &workers[k]), 0);
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(workers[k].thread, NULL);
    }
    for (int k = 0; k < THREADS; k++) {
        ck_assert_str_eq(workers[k].error, "");
        ASSERT_EQUAL(workers[k].digest, wanted);
    }
}

TEST(eight_threads_with_a_stream_each, EVERYWHERE)
{
#ifdef STRATA_WITH_CUDA
    check_threads(cudaStreamPerThread);
#else
    check_threads(NULL);
#endif
}

TEST(eight_threads_on_the_null_stream, GPU_ONLY)
{
    check_threads(NULL);
}

TEST(four_processes_of_eight_threads, F64_ONLY)
{
    char digest[32];
    snprintf(digest, sizeof digest, "%" PRIu64, digest_alone());
    char *arguments[] = {"strata-stress",
                         fixture.backend == STRATA_BACKEND_GPU ? "gpu-f64" : "cpu-f64",
                         "eight_threads_with_a_stream_each", NULL};
    setenv(digest_variable, digest, 1);
    pid_t children[PROCESSES];
    int started = 0;
    while (started < PROCESSES &&
           posix_spawn(&children[started], "/proc/self/exe", NULL, NULL, arguments, environ) == 0) {
        started++;
    }
    unsetenv(digest_variable);
    int succeeded = 0;
    for (int k = 0; k < started; k++) {
        int status = -1;
        succeeded += waitpid(children[k], &status, 0) == children[k] && status == 0;
    }
    ASSERT_EQUAL(succeeded, PROCESSES);
}
