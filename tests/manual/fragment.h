/* What a fragment of C in the manual may use without declaring it. It is compiled and not linked.
 */
#ifndef STRATA_TESTS_MANUAL_FRAGMENT_H
#define STRATA_TESTS_MANUAL_FRAGMENT_H

#include <stdbool.h>
#include <stdio.h>
#include <strata/strata.h>

extern strata_context *context;
extern strata_matrix *a, *c, *p, *stiffness, *mass, *scaled, *matched, *reordered;
extern strata_precond *m;
extern strata_solver *solver;
extern strata_solve_report report;
extern strata_status status;
extern void *stream;
extern int64_t n, nnz, nodes, blocks;
extern int32_t *offsets, *columns, *rows, *order;
extern double *values, *points, *b, *x, *r, *z, *row_scales, *column_scales;
extern bool stepping, iterating;

#endif
