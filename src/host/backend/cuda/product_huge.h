/* The host's side of a product's huge rows, which kernels/product/huge.h describes. */
#ifndef STRATA_BACKEND_CUDA_PRODUCT_HUGE_H
#define STRATA_BACKEND_CUDA_PRODUCT_HUGE_H

#include "kernels/product/product.h"

/* Lists the rows, in `arena`, and writes their lengths. */
strata_status huge_rows_count(Arena *arena, const Symbolic *symbolic, const ProductTally *tally,
                              const Operands *operands, HugeRows *huge);

strata_status huge_rows_list_columns(const HugeRows *huge, const Operands *operands,
                                     const CsrBuilder *c);

/* Makes room for the sums. */
strata_status huge_rows_plan_values(HugeRows *huge, int32_t entries, const CsrBuilder *c);

#endif
