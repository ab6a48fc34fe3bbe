/* strata-bench: times Strata and a peer side by side, and checks each result. */
#include "applications/applications.h"
#include "core/block_shapes.h"
#include "core/compare.h"
#include "json_row.h"
#include "ops/operations.h"
#include "options.h"
#include "peer/boomeramg.h"
#include "peer/cudss_solver.h"
#include "preconds/measure.h"
#include "report.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Options options;
    Device device;
    Tally tallies[MAX_OPERATIONS];
    bool has_rows;
    int exit_status;
} Bench;

static void complain(Bench *bench, int exit_status)
{
    fprintf(stderr, "strata-bench: %s\n", latest_failure()->cause);
    if (exit_status > bench->exit_status) {
        bench->exit_status = exit_status;
    }
}

static bool is_listed(const char *const *names, const char *name)
{
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* The chosen operations or preconditioners that have a gallery problem among their own. */
static uint64_t operations_for(const Options *options, const char *name)
{
    if (options->type != STRATA_F64 && !is_listed(suite, name)) {
        return 0;
    }
    uint64_t found = 0;
    for (int k = 0; k < MAX_OPERATIONS && choice_name(options->preconds, k) != NULL; k++) {
        const char *const *problems =
            options->preconds ? configuration_problems : operations[k]->problems;
        found |= (uint64_t)is_listed(problems, name) << k;
    }
    return found & options->chosen;
}

/* Those of the chosen operations that pass a test. With --preconds there are none. */
static uint64_t chosen_where(const Options *options, bool (*test)(const Operation *operation))
{
    uint64_t found = 0;
    for (int k = 0; !options->preconds && k < MAX_OPERATIONS && operations[k] != NULL; k++) {
        found |= (uint64_t)test(operations[k]) << k;
    }
    return found & options->chosen;
}

static bool runs_on_applications(const Operation *operation)
{
    return operation->on_applications;
}

static bool is_direct(const Operation *operation)
{
    return operation->is_direct;
}

static bool uses_blocks(const Operation *operation)
{
    return operation->needs == NEEDS_BLOCKS;
}

static bool uses_lower(const Operation *operation)
{
    return !operation->without_lower;
}

static bool skips_rehearsal(const Operation *operation)
{
    return operation->skips_rehearsal;
}

static void record(Bench *bench, const Row *row, Tally *tally)
{
    if (bench->options.json) {
        print_json_row(bench->device.name, row);
    } else {
        print_table_row(row);
    }
    fflush(stdout);
    tally_add(tally, row);
    bench->has_rows = true;
    if (row->verdict == WRONG && bench->exit_status == EXIT_SUCCESS) {
        bench->exit_status = EXIT_WRONG;
    }
}

static void run_choice(Bench *bench, int k, const Problem *problem, bool rehearsal)
{
    const Options *options = &bench->options;
    if (options->preconds && !configuration_suits(&configurations[k], problem)) {
        return;
    }
    /* BoomerAMG is no peer for a coupled problem. */
    const bool with_peer = !options->preconds && !options->no_peer &&
                           !(problem->source.is_coupled && operations[k]->on_applications);
    const Row row =
        options->preconds
            ? measure_configuration(&bench->device, &configurations[k], problem, rehearsal)
            : compare_sides(&bench->device, operations[k], problem, rehearsal, with_peer);
    if (!rehearsal || row.verdict == WRONG) {
        record(bench, &row, &bench->tallies[k]);
    }
}

static bool load(Scope *scope, Source source, const Options *options, uint64_t chosen,
                 Problem *problem)
{
    TRY(problem_load(scope, source, problem));
    if (chosen & chosen_where(options, uses_lower)) {
        TRY(problem_add_lower(scope, problem));
    }
    if (chosen & chosen_where(options, uses_blocks)) {
        TRY(problem_add_blocks(scope, problem));
    }
    return problem_warm_pool(scope->device, problem);
}

/* Fails only if the GPU can do no more, as after a kernel's illegal access. */
static bool run_problem(Bench *bench, Source source, uint64_t chosen, bool rehearsal)
{
    if (chosen == 0) {
        return true;
    }
    Scope scope = {.device = &bench->device};
    Problem problem;
    if (!load(&scope, source, &bench->options, chosen, &problem)) {
        complain(bench, EXIT_CANNOT_RUN);
        chosen = 0;
    }
    bool alive = true;
    for (int k = 0; alive && k < MAX_OPERATIONS && choice_name(bench->options.preconds, k) != NULL;
         k++) {
        if (chosen >> k & 1) {
            run_choice(bench, k, &problem, rehearsal);
        }
        alive = SUCCEEDS(cudaStreamSynchronize(bench->device.stream));
    }
    scope_unwind(&scope, 0);
    return alive;
}

/* CUDA loads a kernel at its first launch, and long operations are timed on their first run. */
static bool rehearse(Bench *bench)
{
    const Options *options = &bench->options;
    const uint64_t chosen = options->chosen & ~chosen_where(options, skips_rehearsal);
    const Source symmetric = {.name = "grid3d-27", .size = 12};
    const Source unsymmetric = {.name = "convdiff3d", .size = 12};
    TRY(run_problem(bench, symmetric, chosen, true));
    return !options->preconds || run_problem(bench, unsymmetric, chosen, true);
}

static bool run_sized_problems(Bench *bench)
{
    const Options *options = &bench->options;
    for (int k = 0; !options->preconds && k < MAX_OPERATIONS && operations[k] != NULL; k++) {
        for (const Source *source = operations[k]->sized_problems;
             source != NULL && source->name != NULL; source++) {
            TRY(run_problem(bench, *source, options->chosen & UINT64_C(1) << k, false));
        }
    }
    return true;
}

static bool run_default_problems(Bench *bench)
{
    const Options *options = &bench->options;
    for (int64_t k = 0; strata_gallery_name(k) != NULL; k++) {
        const Source source = {.name = strata_gallery_name(k)};
        TRY(run_problem(bench, source, operations_for(options, source.name), false));
    }
    for (int k = 0; application_name(k) != NULL; k++) {
        if (options->type != (application_is_complex(k) ? STRATA_C128 : STRATA_F64)) {
            continue;
        }
        const Source source = {.name = application_name(k),
                               .size = application_full_size(k),
                               .is_application = true,
                               .is_coupled = application_is_coupled(k)};
        TRY(run_problem(bench, source,
                        chosen_where(options, runs_on_applications) |
                            operations_for(options, source.name),
                        false));
    }
    for (const Source *shape = block_shapes; shape->name != NULL; shape++) {
        TRY(run_problem(bench, *shape, chosen_where(options, uses_blocks), false));
    }
    for (int k = 0; options->type == STRATA_F64 && direct_problems[k].name != NULL; k++) {
        TRY(run_problem(bench, direct_problems[k], chosen_where(options, is_direct), false));
    }
    return run_sized_problems(bench);
}

static bool run_problems(Bench *bench)
{
    const Options *options = &bench->options;
    TRY(rehearse(bench));
    for (int k = 0; k < options->source_count; k++) {
        TRY(run_problem(bench, options->sources[k], options->chosen, false));
    }
    return options->source_count > 0 || run_default_problems(bench);
}

static bool has_measured(const Bench *bench)
{
    return bench->has_rows || FAIL("no problem suits this choice in %s; name one with --matrix",
                                   strata_type_name(bench->options.type));
}

static void run_benchmark(Bench *bench)
{
    if (!device_open(&bench->device, bench->options.type)) {
        complain(bench, EXIT_CANNOT_RUN);
        return;
    }
    if (bench->options.json) {
        print_absent_peers(stderr, &bench->device, &bench->options);
    } else {
        print_heading(&bench->device, &bench->options);
    }
    if (!run_problems(bench)) {
        complain(bench, EXIT_WRONG);
    } else if (bench->exit_status == EXIT_SUCCESS && !has_measured(bench)) {
        complain(bench, EXIT_CANNOT_RUN);
    }
    if (!bench->options.json && !bench->options.preconds && !bench->options.no_peer) {
        print_means(bench->tallies);
    }
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* For the names in JSON. */
    Bench bench = {0};
    if (!options_parse(argc, argv, &bench.options)) {
        complain(&bench, EXIT_CANNOT_RUN);
        print_usage(stderr);
    } else if (bench.options.help) {
        print_usage(stdout);
    } else {
        run_benchmark(&bench);
        boomeramg_close();
        cudss_close();
        device_close(&bench.device);
    }
    free(bench.options.sources);
    return bench.exit_status;
}
