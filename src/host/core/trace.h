/* NVTX ranges, in the domain "Strata". Without a profiler a range costs a few branches. */
#ifndef STRATA_CORE_TRACE_H
#define STRATA_CORE_TRACE_H

/* Opens a range that ends with the enclosing block, however that is left. */
#define TRACE(phase) \
    const char *const open_range __attribute__((cleanup(trace_end), unused)) = trace_begin(phase)

const char *trace_begin(const char *phase);
void trace_end(const char *const *phase);

#endif
