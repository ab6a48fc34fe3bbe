/* Applying a sweep or a preconditioner in a random form. */
#ifndef STRATA_TESTS_PROPERTY_APPLICATIONS_H
#define STRATA_TESTS_PROPERTY_APPLICATIONS_H

#include "property/systems.h"
#include "support/blocks.h"

/* Takes an application that has its object, op, rows and tolerance. Gives it random right sides and
 * the object's own results for them, one vector at a time, for the caller to check. */
Application with_samples(Application application);

/* A block of any width, layout and padding, in place or not, must agree with those results. */
void check_random_block(const Application *application);

/* The options that declare a use, or leave it to the first call. */
int64_t random_block_width(void);

void check_all_nan(const Value *x, int32_t n);

#endif
