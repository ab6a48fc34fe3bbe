/* Assembly a row at a time, for the problems whose two fields lie on different grids. */
#ifndef BENCH_APPLICATIONS_ROWS_H
#define BENCH_APPLICATIONS_ROWS_H

#include "applications.h"

enum { LONGEST_ROW = 50 };

typedef struct {
    int32_t length;
    int32_t columns[LONGEST_ROW];
    double values[LONGEST_ROW];
    double b;
} MatrixRow;

/* In ascending order of the columns. */
void row_append(MatrixRow *row, int32_t column, double value);

typedef struct {
    double field_rows[2]; /* Those of field 0 come first. */
    int32_t mean_length;  /* Or more. */
    const void *problem;
    /* Starts from an empty row. Several threads call it at once. */
    void (*write)(const void *problem, int32_t index, MatrixRow *row);
} RowSource;

/* Whether its entries can be counted in 32 bits. */
bool rows_fit(const RowSource *source);

/* It gives the fields too, if there are two. */
bool rows_assemble(const RowSource *source, Application *application);

#endif
