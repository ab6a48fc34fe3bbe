/* Element-wise work on a matrix's values, as in core/value_ops.h. */
#ifndef STRATA_KERNELS_MATRIX_VALUES_H
#define STRATA_KERNELS_MATRIX_VALUES_H

#include "core/value_ops.h"
#include "kernels/common/launcher.h"
#include "portable/survey.h"

LAUNCHER launch_gather(cudaStream_t stream, strata_type type, ValueMap map, int32_t count,
                       const void *input, void *values);
LAUNCHER launch_extract_diagonal(cudaStream_t stream, strata_type type, Csr csr, const void *values,
                                 int32_t *positions, void *diagonal);

/* `survey` starts as zeros. */
LAUNCHER launch_survey(cudaStream_t stream, strata_type type, Csr csr, const void *values,
                       ValueSurvey *survey);

#endif
