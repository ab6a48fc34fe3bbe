#include "core/trace.h"

#ifdef STRATA_WITH_CUDA
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

/* Written once, and NULL unless a profiler is attached. */
static nvtxDomainHandle_t domain;

static void create_domain(void)
{
    domain = nvtxDomainCreateA("Strata");
}
#endif

const char *trace_begin(const char *phase)
{
#ifdef STRATA_WITH_CUDA
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_domain);
    const nvtxEventAttributes_t range = {.version = NVTX_VERSION,
                                         .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                         .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                         .message.ascii = phase};
    nvtxDomainRangePushEx(domain, &range);
#endif
    return phase;
}

void trace_end(const char *const *phase)
{
    (void)phase;
#ifdef STRATA_WITH_CUDA
    nvtxDomainRangePop(domain);
#endif
}
