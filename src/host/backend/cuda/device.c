/* Opening a GPU, and making it current for the length of a call.
 *
 * This goes through the driver's stack of contexts. cudaSetDevice could not undo itself: on a
 * thread that has used no GPU, going "back" to device 0 would open that device. */
#include "backend/cuda/pool.h"
#include "kernels/common/probe.h"

#include <cuda.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

/* Written once. The driver is not linked, so that a program starts on a machine without one. */
static struct {
    CUresult (*get_device)(CUdevice *device, int ordinal);
    CUresult (*retain_primary)(CUcontext *context, CUdevice device);
    CUresult (*release_primary)(CUdevice device);
    CUresult (*get_current)(CUcontext *context);
    CUresult (*get_current_device)(CUdevice *device);
    CUresult (*push)(CUcontext context);
    CUresult (*pop)(CUcontext *context);
} driver;

/* The runtime has loaded the library by now. */
static void find_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    *(void **)&driver.get_device = dlsym(library, "cuDeviceGet");
    *(void **)&driver.retain_primary = dlsym(library, "cuDevicePrimaryCtxRetain");
    *(void **)&driver.release_primary = dlsym(library, "cuDevicePrimaryCtxRelease_v2");
    *(void **)&driver.get_current = dlsym(library, "cuCtxGetCurrent");
    *(void **)&driver.get_current_device = dlsym(library, "cuCtxGetDevice");
    *(void **)&driver.push = dlsym(library, "cuCtxPushCurrent_v2");
    *(void **)&driver.pop = dlsym(library, "cuCtxPopCurrent_v2");
}

/* The driver and the runtime number their errors alike. */
#define DRIVER(call) cuda_status((cudaError_t)(call), #call)

int cuda_device_count(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) {
        cudaGetLastError();
        return 0;
    }
    return count;
}

static strata_status find_device(strata_context *context, int64_t device)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) {
        cudaGetLastError();
        const bool no_driver = error == cudaErrorInsufficientDriver;
        return FAIL(STRATA_ERROR_NO_DEVICE, "no GPU: %s",
                    no_driver ? "the NVIDIA driver is missing, or too old for this CUDA"
                              : cudaGetErrorString(error));
    }
    if (device >= count) {
        return FAIL(STRATA_ERROR_NO_DEVICE, "no GPU number %" PRId64 ": CUDA sees %d", device,
                    count);
    }
    context->device = (int)device;
    return device < 0 ? CUDA(cudaGetDevice(&context->device)) : STRATA_OK;
}

/* A caller's own context on the device is left in place, since its streams belong to it. */
static strata_status enter(strata_context *context)
{
    CUcontext present = NULL;
    TRY(DRIVER(driver.get_current(&present)));
    if (present == context->primary_context) {
        return STRATA_OK;
    }
    CUdevice ours = 0;
    CUdevice current = 0;
    TRY(DRIVER(driver.get_device(&ours, context->device)));
    /* Asking with no context would fail too, but compute-sanitizer reports that as an error. */
    if (present == NULL || driver.get_current_device(&current) != CUDA_SUCCESS || current != ours) {
        TRY(DRIVER(driver.push(context->primary_context)));
        context->switched_device = true;
    }
    return STRATA_OK;
}

static strata_status leave(strata_context *context)
{
    if (!context->switched_device) {
        return STRATA_OK;
    }
    context->switched_device = false;
    CUcontext popped = NULL;
    return DRIVER(driver.pop(&popped));
}

static strata_status unusable(const strata_context *context, const char *cause)
{
    cudaGetLastError();
    return FAIL(STRATA_ERROR_NO_DEVICE, "no usable GPU: number %d, %s, %s", context->device,
                context->device_name, cause);
}

/* cudaInitDevice keeps the device open after our last context has gone, as opening it is slow. */
static strata_status retain_primary_context(strata_context *context)
{
    const cudaError_t error = cudaInitDevice(context->device, 0, 0);
    if (error == cudaErrorDevicesUnavailable) {
        return unusable(context, "is reserved for another process, or barred from computing");
    }
    TRY(cuda_status(error, "cudaInitDevice"));
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_driver);
    CUdevice device = 0;
    CUcontext primary = NULL;
    TRY(DRIVER(driver.get_device(&device, context->device)));
    TRY(DRIVER(driver.retain_primary(&primary, device)));
    context->primary_context = primary;
    return STRATA_OK;
}

static strata_status require_code(const strata_context *context)
{
    const cudaError_t error = load_probe_kernel();
    switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilationDisabled:
    case cudaErrorJitCompilerNotFound:
        return unusable(context, "has no code in this build of Strata; add its compute capability, "
                                 "7.5 or later, to the gpu_archs option");
    default:
        return cuda_status(error, "loading a kernel");
    }
}

static strata_status open_gpu(strata_context *context, int64_t device)
{
    TRY(find_device(context, device));
    struct cudaDeviceProp properties;
    TRY(CUDA(cudaGetDeviceProperties(&properties, context->device)));
    context->processors = properties.multiProcessorCount;
    snprintf(context->device_name, sizeof context->device_name, "%s", properties.name);
    if (context->allocate == NULL && !properties.memoryPoolsSupported) {
        return unusable(context, "has no memory pools; give the context an allocator of your own");
    }
    TRY(retain_primary_context(context));
    TRY(ON_DEVICE(context, require_code(context)));
    TRY(ON_DEVICE(context, context_refuse_capture(context, "creating a context")));
    return context->allocate == NULL
               ? ON_DEVICE(context, pool_create(context, properties.totalGlobalMem))
               : STRATA_OK;
}

static void close_gpu(strata_context *context)
{
    if (context->pool != NULL) {
        context_enter(context);
        pool_destroy(context);
        context_leave(context, STRATA_OK);
    }
    CUdevice device = 0;
    if (context->primary_context != NULL &&
        driver.get_device(&device, context->device) == CUDA_SUCCESS) {
        driver.release_primary(device);
    }
    context->primary_context = NULL;
}

const DeviceOps cuda_device_ops = {
    .open = open_gpu, .close = close_gpu, .enter = enter, .leave = leave};
