#include "types.h"

#include <stdlib.h>

bool has_complex_type(const Invocation *invocation)
{
    return invocation->type == STRATA_C128 || invocation->type == STRATA_C64;
}

static bool is_type_stated(const Invocation *invocation)
{
    return option_text(invocation, "type") != NULL;
}

void turn_complex(Invocation *invocation)
{
    if (!is_type_stated(invocation)) {
        invocation->type = STRATA_C128;
    }
}

Outcome read_matrix_file(Invocation *invocation, const char *path, strata_matrix **matrix, void **b,
                         void **guess)
{
    strata_csr view = {.size = sizeof view};
    CALL(strata_system_read(invocation->context, input_path(path), invocation->type,
                            !is_type_stated(invocation), matrix, b, guess));
    CALL(strata_matrix_view(*matrix, &view));
    invocation->type = view.type;
    return SUCCEEDED;
}

strata_type reading_type(const Invocation *invocation)
{
    return is_type_stated(invocation) ? invocation->type : STRATA_C128;
}

void turn_complex_if_needed(Invocation *invocation, int64_t count, const void *values)
{
    for (int64_t k = 0; k < count && invocation->type != reading_type(invocation); k++) {
        if (((const double *)values)[2 * k + 1] != 0) {
            turn_complex(invocation);
        }
    }
}

void convert_values(const Invocation *invocation, strata_type type, int64_t count, void *values)
{
    double *parts = values;
    if (type == STRATA_F64 && invocation->type == STRATA_C128) {
        for (int64_t k = count - 1; k >= 0; k--) {
            parts[2 * k] = parts[k];
            parts[2 * k + 1] = 0;
        }
    } else if (type == STRATA_C128 && invocation->type == STRATA_F64) {
        for (int64_t k = 0; k < count; k++) {
            parts[k] = parts[2 * k];
        }
    }
}

static Outcome replace_matrix(const Invocation *invocation, strata_csr csr, strata_matrix **matrix)
{
    if (csr.row_offsets == NULL || csr.col_indices == NULL || csr.values == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for making a real matrix complex");
    }
    CALL(strata_matrix_export(*matrix, csr.index, csr.base, csr.memory, (void *)csr.row_offsets,
                              (void *)csr.col_indices, (void *)csr.values));
    convert_values(invocation, STRATA_F64, csr.nnz, (void *)csr.values);
    strata_matrix_destroy(*matrix);
    return outcome_of(strata_matrix_create(invocation->context, &csr, matrix));
}

Outcome convert_matrix(const Invocation *invocation, int32_t base, strata_matrix **matrix)
{
    strata_csr view = {.size = sizeof view};
    CALL(strata_matrix_view(*matrix, &view));
    if (view.type == invocation->type) {
        return SUCCEEDED;
    }
    int32_t *offsets = calloc((size_t)view.rows + 1, sizeof *offsets);
    int32_t *columns = calloc((size_t)view.nnz + 1, sizeof *columns);
    void *values = calloc((size_t)view.nnz + 1, sizeof(double[2]));
    const strata_csr csr = {.size = sizeof csr,
                            .rows = view.rows,
                            .cols = view.cols,
                            .nnz = view.nnz,
                            .row_offsets = offsets,
                            .col_indices = columns,
                            .values = values,
                            .type = invocation->type,
                            .index = STRATA_I32,
                            .memory = STRATA_HOST,
                            .base = base};
    const Outcome outcome = replace_matrix(invocation, csr, matrix);
    free(offsets);
    free(columns);
    free(values);
    return outcome;
}
