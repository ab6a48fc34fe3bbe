/* Applying a sweep or a preconditioner in its many forms. Every column of a block is its own
 * multiple of one of two vectors, so two right answers serve for any width. */
#ifndef STRATA_TESTS_BLOCKS_H
#define STRATA_TESTS_BLOCKS_H

#include "support/objects.h"

enum { SAMPLES = 2 };

/* One of `sweep` and `precond` is set, and takes each b to its x. */
typedef struct {
    const char *name;
    strata_sweep *sweep;
    strata_precond *precond;
    strata_op op;
    int32_t rows;
    double tolerance;
    const Value *b[SAMPLES];
    const Value *x[SAMPLES];
} Application;

/* A form has one width of eight, either layout, b apart from x or not, and alpha = 1 or not. The
 * first WIDTHS of them have every width, and the first 2 WIDTHS each in both layouts. */
enum { WIDTHS = 8, FORMS = 8 * WIDTHS };

void check_form(const Application *application, int form);

/* Checks x, and that b and the padding of both stay as they were. */
void check_columns(const Application *application, strata_layout layout, int32_t columns,
                   bool in_place, Value alpha);

#endif
