/* An NVTX tool that prints the ranges it is sent, loaded as a profiler's is. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table);

/* A domain's handle is its name, which is a literal. */
static nvtxDomainHandle_t create_domain(const char *name)
{
    return (nvtxDomainHandle_t)name;
}

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    return fprintf(stderr, "push:%s:%s\n", (const char *)domain, range->message.ascii);
}

static int pop(nvtxDomainHandle_t domain)
{
    return fprintf(stderr, "pop:%s:\n", (const char *)domain);
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable functions = NULL;
    unsigned count = 0;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &functions, &count)) {
        return 0;
    }
    *functions[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
    *functions[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
    *functions[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
