// After a fault in any kernel, CUDA fails every call. That must not be reported as a shortage of
// memory. It is a program of its own, as the fault lasts as long as the process.
#include <cstdio>
#include <cstdlib>
#include <strata/strata.h>

namespace
{

constexpr int skipped = 77; // For Meson.

__global__ void fault()
{
    __trap();
}

} // namespace

int main()
{
    strata_context_options options = {};
    options.size = sizeof options;
    options.backend = STRATA_BACKEND_GPU;
    strata_context *context = nullptr;
    if (strata_context_create(&options, &context) == STRATA_ERROR_NO_DEVICE) {
        return skipped;
    }
    void *buffer = nullptr;
    const strata_status too_large = strata_buffer_create(context, int64_t{1} << 50, &buffer);
    fault<<<1, 1>>>();
    cudaDeviceSynchronize();
    const strata_status afterwards = strata_buffer_create(context, int64_t{1} << 26, &buffer);
    std::printf("%s, and then %s\n", strata_status_name(too_large), strata_error_message());
    strata_context_destroy(context);
    return too_large == STRATA_ERROR_OUT_OF_MEMORY && afterwards == STRATA_ERROR_DEVICE
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
