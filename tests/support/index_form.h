/* Arrays in each width, base and memory that a caller may use. */
#ifndef STRATA_TESTS_INDEX_FORM_H
#define STRATA_TESTS_INDEX_FORM_H

#include "support/host_csr.h"

/* One of the eight ways to hand over the same indices. */
typedef struct {
    strata_index index;
    int32_t base;
    strata_memory memory;
} Form;

enum { INDEX_FORMS = 8 };

Form form_of(int number);
size_t index_width(Form form);

/* Indices from 0, in the form's width and base, on the host. */
void *encoded(Form form, const int32_t *indices, int64_t count);

/* These give arrays in the form's memory. */
void *placed(Form form, void *host, int64_t count, size_t element_bytes);
void *placed_indices(Form form, const int32_t *indices, int64_t count);
void *placed_values(strata_memory memory, const Value *values, int64_t count);
strata_csr arrays_in(Form form, HostCsr csr);

/* An array in the form's memory has the same bytes as one on the host. */
void check_placed(Form form, const void *array, const void *wanted, int64_t count,
                  size_t element_bytes);

#endif
