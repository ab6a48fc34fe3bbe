/* The CPU back end: short serial code that is the oracle for the kernels. It is not tuned. */
#ifndef STRATA_CPU_CPU_H
#define STRATA_CPU_CPU_H

#include "core/algebra_ops.h"
#include "core/context.h"
#include "core/pattern_ops.h"
#include "core/triangular_ops.h"
#include "core/value_ops.h"
#include "core/vector_ops.h"
#include "portable/typed_values.h"

extern const Backend cpu_backend;

extern const struct FactorOps cpu_factor_ops;
extern const struct MultigridOps cpu_multigrid_ops;
extern const struct PassOps cpu_pass_ops;
extern const PatternOps cpu_pattern_ops;
extern const ValueOps cpu_value_ops;
extern const TriangularOps cpu_triangular_ops;
extern const VectorOps cpu_vector_ops;
extern const AlgebraOps cpu_algebra_ops;
extern const BinaryOps cpu_product_ops;

/* A stable counting sort: `order` gets the indices of `count` keys below `key_count`, by key, and
 * `starts` (key_count + 1 of them) where each key begins there. */
void order_by_key(const int32_t *keys, int32_t count, int32_t key_count, int32_t *starts,
                  int32_t *order);

#endif
