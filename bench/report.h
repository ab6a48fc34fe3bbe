/* Prints rows as they come, as a table, and then their means. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "core/operation.h"
#include "options.h"

/* The rows of one operation that have a speed-up. */
typedef struct {
    int rows;
    double log_speedups;
} Tally;

/* A line for each chosen operation whose peer cannot run. The heading includes them. */
void print_absent_peers(FILE *stream, const Device *device, const Options *options);

void print_heading(const Device *device, const Options *options);
void print_table_row(const Row *row);

void tally_add(Tally *tally, const Row *row);

/* One tally for each of `operations`. */
void print_means(const Tally *tallies);

#endif
