/* The forms in which a caller can hand arrays over, and take them back. */
#ifndef STRATA_TESTS_PROPERTY_FORMS_H
#define STRATA_TESTS_PROPERTY_FORMS_H

#include "property/shapes.h"
#include "support/index_form.h"

Form random_form(void);
strata_memory random_memory(void);

/* Copies on the host. Indices come as 32-bit ones from 0. */
int32_t *get_indices(Form form, const void *array, int64_t count);
Value *get_values(strata_memory memory, const void *array, int64_t count);

/* arrays_in, noted in the case's description, and now and then with transposed use declared. */
strata_csr noted_arrays(Form form, HostCsr csr);

/* Room for a call to write indices in, full of a number that is none. */
void *room_for_indices(Form form, int64_t count);

/* Entries in the caller's order. */
typedef struct {
    int32_t count;
    int32_t *rows;
    int32_t *columns;
    int32_t *places; /* In the inner order. */
    Value *shares;   /* Of the value there. */
} Listing;

/* A matrix made from CSR arrays or triplets, in any form and order, or borrowed. */
typedef struct {
    strata_matrix *matrix;
    Listing listing;
    void *borrowed_values; /* Or NULL. */
} Input;

Input hand_over(HostCsr csr);

/* New values, by whichever call suits the input. */
void hand_over_values(Input input, HostCsr csr);

/* The input's matrix with new values, or another matrix with the same pattern. */
strata_matrix *renewed(Input input, HostCsr csr);

/* Hands over any matrix, and checks it before and after new values. The second call meets whatever
 * the first has left behind. */
void check_before_and_after_an_update(void (*check)(strata_matrix *, HostCsr));

/* Triplets in this order, in a random form. */
strata_matrix *assemble(HostCsr shape, Listing listing, const Value *values);

#endif
