/* Prints rows as they come, as a table or as JSON lines. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "core/operation.h"

/* The counted rows of one operation. */
typedef struct {
    int rows;
    double log_speedups;
} Tally;

void print_heading(const Device *device, bool preconds);
void print_table_row(const Row *row);
void print_json_row(const Device *device, const Row *row);

void tally_add(Tally *tally, const Row *row);

/* One tally for each of `operations`. */
void print_means(const Tally *tallies);

#endif
