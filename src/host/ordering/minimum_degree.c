#include "ordering/fill_order.h"

#ifdef STRATA_WITH_AMD
#include <amd.h>

/* AMD itself sets dense rows aside. */
strata_status order_by_minimum_degree(Arena *scratch, Csr graph, int32_t *order)
{
    (void)scratch;
    return amd_order(graph.rows, graph.offsets, graph.columns, order, NULL, NULL) >= AMD_OK
               ? STRATA_OK
               : FAIL(STRATA_ERROR_OUT_OF_MEMORY,
                      "out of host memory for the minimum degree order");
}

#else

/* NOLINTNEXTLINE(readability-non-const-parameter): with the library, it is written. */
strata_status order_by_minimum_degree(Arena *scratch, Csr graph, int32_t *order)
{
    (void)scratch;
    (void)graph;
    (void)order;
    return FAIL(STRATA_ERROR_UNSUPPORTED,
                "this build has no minimum degree order; install SuiteSparse's AMD "
                "(libsuitesparse-dev) and build again, or name another ordering");
}

#endif
