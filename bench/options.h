/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "core/problem.h"

#include <stdio.h>

enum { MAX_OPERATIONS = 64 };

typedef struct {
    uint64_t chosen; /* Bit k stands for operations[k], or with `preconds` for configurations[k]. */
    uint64_t skipped; /* Likewise. They are not among the chosen. */
    Source *sources;  /* The caller frees them, even after a failure. */
    int source_count;
    strata_type type;
    bool preconds; /* Measure the table of preconditioners, and no operation. */
    bool no_peer;
    bool json;
    bool help;
} Options;

bool options_parse(int argc, char **argv, Options *options);

/* What bit k of `chosen` stands for; NULL past the last. */
const char *choice_name(bool preconds, int k);

void print_usage(FILE *stream);

#endif
