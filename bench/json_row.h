/* Prints a row as one line of JSON. docs/benchmark.md lists the keys. */
#ifndef BENCH_JSON_ROW_H
#define BENCH_JSON_ROW_H

#include "core/row.h"

void print_json_row(const char *device_name, const Row *row);

#endif
