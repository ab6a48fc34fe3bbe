/* The CPU back end's table, and its stand-ins for a device's runtime. */
#include "backend/cpu/cpu.h"
#include "core/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static strata_status open_cpu(strata_context *context, int64_t device)
{
    (void)device;
    context->device = -1;
    context->processors = 1;
    snprintf(context->device_name, sizeof context->device_name, "CPU");
    return STRATA_OK;
}

static void close_cpu(strata_context *context)
{
    (void)context;
}

static strata_status do_nothing(strata_context *context)
{
    (void)context;
    return STRATA_OK;
}

static strata_status allocate(strata_context *context, size_t bytes, void **pointer)
{
    (void)context;
    *pointer = malloc(bytes);
    return STRATA_OK;
}

static void release(strata_context *context, void *pointer, size_t bytes)
{
    (void)context;
    (void)bytes;
    free(pointer);
}

static strata_status hand_over(strata_context *context, void *stream)
{
    (void)context;
    REQUIRE(stream == NULL, "stream is given, but a CPU context has none");
    return STRATA_OK;
}

static strata_status copy(strata_context *context, void *target, const void *source, size_t bytes)
{
    (void)context;
    memmove(target, source, bytes);
    return STRATA_OK;
}

static strata_status fill(strata_context *context, void *target, int byte, size_t bytes)
{
    (void)context;
    memset(target, byte, bytes);
    return STRATA_OK;
}

static strata_status total_bytes(strata_context *context, size_t *bytes)
{
    (void)context;
    *bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return STRATA_OK;
}

static bool can_address(strata_context *context, const void *pointer)
{
    (void)context;
    (void)pointer;
    return true;
}

static bool is_capturing(strata_context *context)
{
    (void)context;
    return false;
}

static const DeviceOps device_ops = {
    .open = open_cpu, .close = close_cpu, .enter = do_nothing, .leave = do_nothing};

static const RuntimeOps runtime_ops = {
    .allocate = allocate,
    .release = release,
    .trim = do_nothing,
    .hand_over = hand_over,
    .copy = copy,
    .fill = fill,
    .synchronize = do_nothing,
    .total_bytes = total_bytes,
    .can_address = can_address,
    .is_capturing = is_capturing,
};

const Backend cpu_backend = {
    .kind = STRATA_BACKEND_CPU,
    .device = &device_ops,
    .runtime = &runtime_ops,
    .pattern = &cpu_pattern_ops,
    .values = &cpu_value_ops,
    .triangular = &cpu_triangular_ops,
    .vector = &cpu_vector_ops,
    .algebra = &cpu_algebra_ops,
    .multigrid = &cpu_multigrid_ops,
    .direct = &cpu_direct_ops,
    .blocks = &cpu_block_ops,
    .coupling = &cpu_coupling_ops,
    .factor = &cpu_factor_ops,
    .jacobi_sweep = &cpu_jacobi_sweep_ops,
};
