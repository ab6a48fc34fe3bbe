#include "support/arrays.h"

#include <math.h>

static int64_t parts(void)
{
    return fixture.is_complex ? 2 : 1;
}

static void set_part(void *typed, int64_t k, double part)
{
    if (fixture.is_wide) {
        ((double *)typed)[k] = part;
    } else {
        ((float *)typed)[k] = (float)part;
    }
}

static double get_part(const void *typed, int64_t k)
{
    return fixture.is_wide ? ((const double *)typed)[k] : ((const float *)typed)[k];
}

void *to_typed(const Value *values, int64_t count)
{
    void *typed = host_bytes(fixture.value_bytes * (size_t)count);
    for (int64_t k = 0; k < count; k++) {
        set_part(typed, k * parts(), creal(values[k]));
        if (fixture.is_complex) {
            set_part(typed, 2 * k + 1, cimag(values[k]));
        }
    }
    return typed;
}

Value *from_typed(const void *typed, int64_t count)
{
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        values[k] = value_of(get_part(typed, k * parts()), get_part(typed, (k + 1) * parts() - 1));
    }
    return values;
}

typedef struct {
    strata_context *context;
    void *memory;
} Buffer;

static void destroy_buffer(void *object)
{
    const Buffer *buffer = object;
    strata_buffer_destroy(buffer->context, buffer->memory);
}

void *device_array(int64_t count, size_t element_bytes)
{
    Buffer *buffer = HOST_ARRAY(Buffer, 1);
    buffer->context = fixture.context;
    OK(strata_buffer_create(fixture.context, (count + 1) * (int64_t)element_bytes,
                            &buffer->memory));
    defer(destroy_buffer, buffer);
    return (char *)buffer->memory + element_bytes;
}

void *upload(const void *host, int64_t count, size_t element_bytes)
{
    const int64_t bytes = count * (int64_t)element_bytes;
    void *device = device_array(count, element_bytes);
    OK(strata_buffer_copy(fixture.context, bytes, STRATA_HOST, host, STRATA_DEVICE, device));
    return device;
}

void *download(const void *device, int64_t count, size_t element_bytes)
{
    void *host = host_bytes(element_bytes * (size_t)count);
    OK(strata_buffer_copy(fixture.context, count * (int64_t)element_bytes, STRATA_DEVICE, device,
                          STRATA_HOST, host));
    return host;
}

void *to_device(const Value *values, int64_t count)
{
    return upload(to_typed(values, count), count * parts(), fixture.part_bytes);
}

Value *to_host(const void *device, int64_t count)
{
    return from_typed(download(device, count, fixture.value_bytes), count);
}

void overwrite(void *device, const Value *values, int64_t count)
{
    OK(strata_buffer_copy(fixture.context, count * (int64_t)fixture.value_bytes, STRATA_HOST,
                          to_typed(values, count), STRATA_DEVICE, device));
}

void *device_nans(int64_t count)
{
    return to_device(filled(NAN, count), count);
}
