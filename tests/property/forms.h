/* The forms in which a caller can hand arrays over, and take them back. */
#ifndef STRATA_TESTS_PROPERTY_FORMS_H
#define STRATA_TESTS_PROPERTY_FORMS_H

#include "property/shapes.h"

typedef struct {
    strata_index index;
    int32_t base;
    strata_memory memory;
} Form;

Form random_form(void);
strata_memory random_memory(void);

/* Copies in a form. Indices come and go as 32-bit ones from 0. */
void *put_indices(Form form, const int32_t *indices, int64_t count);
int32_t *get_indices(Form form, const void *array, int64_t count);
void *put_values(strata_memory memory, const double *values, int64_t count);
double *get_values(strata_memory memory, const void *array, int64_t count);

strata_csr arrays_in(Form form, HostCsr csr);

/* Room for a call to write indices in, full of a number that is none. */
void *room_for_indices(Form form, int64_t count);

/* Entries in the caller's order. */
typedef struct {
    int32_t count;
    int32_t *rows;
    int32_t *columns;
    int32_t *places; /* In the inner order. */
    double *shares;  /* Of the value there. */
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

/* Triplets in this order, in a random form. */
strata_matrix *assemble(HostCsr shape, Listing listing, const double *values);

#endif
