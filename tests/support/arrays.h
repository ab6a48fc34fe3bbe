/* Arrays in the fixture's type and on its device. */
#ifndef STRATA_TESTS_ARRAYS_H
#define STRATA_TESTS_ARRAYS_H

#include "support/values.h"

/* Between Values and host values of the fixture's type. */
void *to_typed(const Value *values, int64_t count);
Value *from_typed(const void *typed, int64_t count);

/* Device arrays start one element into their allocation, so only element alignment holds. Those of
 * to_device start one part into it. */
void *device_array(int64_t count, size_t element_bytes);
void *upload(const void *host, int64_t count, size_t element_bytes);
void *download(const void *device, int64_t count, size_t element_bytes);
void *to_device(const Value *values, int64_t count);
Value *to_host(const void *device, int64_t count);
void overwrite(void *device, const Value *values, int64_t count);
void *device_nans(int64_t count);

/* A device vector against listed values. */
#define ASSERT_VECTOR(device, ...) \
    ASSERT_CLOSE(to_host((device), COUNT_OF(((const Value[]){__VA_ARGS__}))), \
                 ((const Value[]){__VA_ARGS__}), COUNT_OF(((const Value[]){__VA_ARGS__})), \
                 fixture.tolerance)

#define DEVICE_VECTOR(...) \
    to_device((const Value[]){__VA_ARGS__}, COUNT_OF(((const Value[]){__VA_ARGS__})))

#define ASSERT_SAME_BYTES(got, wanted, bytes) \
    ck_assert_msg(memcmp((got), (wanted), (bytes)) == 0, "%s differs from %s [%s]", #got, #wanted, \
                  description())

/* 32-bit device indices against listed ones. */
#define ASSERT_INDICES(device, ...) \
    ASSERT_SAME_BYTES( \
        download((device), COUNT_OF(((const int32_t[]){__VA_ARGS__})), sizeof(int32_t)), \
        ((const int32_t[]){__VA_ARGS__}), sizeof((const int32_t[]){__VA_ARGS__}))

#endif
