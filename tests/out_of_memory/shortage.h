/* Failing each allocation in turn, of the context's allocator and then of the host's heap:
 *
 *     while (next_shortage()) {
 *         strata_matrix *a = make_matrix(csr);
 *         ATTEMPT(strata_matrix_apply(a, ...));
 *         note_vector(y, n);
 *     }
 *
 * Nothing fails in the first round, and one allocation within an attempt does in each of the
 * others. Each round must note the same results as the first, end up holding as much memory, and
 * leak none. What it made is freed before the next. */
#ifndef STRATA_TESTS_SHORTAGE_H
#define STRATA_TESTS_SHORTAGE_H

#include "support/objects.h"

bool next_shortage(void);

/* Makes the call. If it meets the round's failure, it must say so, and this is true. */
#define FALLS_SHORT(call) (begin_attempt(false), end_attempt((call), #call))

/* The same for a call that may do without the memory. It gets further rounds, in which every
 * allocation fails from one on. */
#define FALLS_SHORT_OR_COPES(call) (begin_attempt(true), end_attempt((call), #call))

/* If the call falls short, it must work the second time. */
#define ATTEMPT(call) \
    do { \
        if (FALLS_SHORT(call)) { \
            OK(call); \
        } \
    } while (0)

/* The same for a constructor, which must leave NULL when it fails. `keep` takes the object. */
#define ATTEMPT_TO_MAKE(handle, keep, create, ...) \
    do { \
        (handle) = host_bytes(1); \
        if (FALLS_SHORT(create(__VA_ARGS__, &(handle)))) { \
            ck_assert_ptr_null(handle); \
            OK(create(__VA_ARGS__, &(handle))); \
        } \
        keep(handle); \
    } while (0)

void begin_attempt(bool may_cope);
bool end_attempt(strata_status status, const char *call);

void note_bytes(const void *host, size_t bytes);
void note_values(const Value *host, int64_t count); /* They must be finite. */
void note_vector(const void *device, int64_t count);
void note_matrix(const strata_matrix *matrix);

#endif
