#include "support/index_form.h"

Form form_of(int number)
{
    return (Form){(strata_index)(number % 2), number / 2 % 2, (strata_memory)(number / 4)};
}

size_t index_width(Form form)
{
    return form.index == STRATA_I64 ? sizeof(int64_t) : sizeof(int32_t);
}

void *encoded(Form form, const int32_t *indices, int64_t count)
{
    void *result = host_bytes(index_width(form) * (size_t)count);
    for (int64_t k = 0; k < count; k++) {
        if (form.index == STRATA_I64) {
            ((int64_t *)result)[k] = (int64_t)indices[k] + form.base;
        } else {
            ((int32_t *)result)[k] = indices[k] + form.base;
        }
    }
    return result;
}

void *placed(Form form, void *host, int64_t count, size_t element_bytes)
{
    return form.memory == STRATA_HOST ? host : upload(host, count, element_bytes);
}

void *placed_indices(Form form, const int32_t *indices, int64_t count)
{
    return placed(form, encoded(form, indices, count), count, index_width(form));
}

void *placed_values(strata_memory memory, const Value *values, int64_t count)
{
    return memory == STRATA_DEVICE ? to_device(values, count) : to_typed(values, count);
}

strata_csr arrays_in(Form form, HostCsr csr)
{
    strata_csr arrays = host_arrays(csr);
    arrays.row_offsets = placed_indices(form, csr.offsets, csr.rows + 1);
    arrays.col_indices = placed_indices(form, csr.columns, csr.nnz);
    arrays.values = placed_values(form.memory, csr.values, csr.nnz);
    arrays.index = form.index;
    arrays.base = form.base;
    arrays.memory = form.memory;
    return arrays;
}

void check_placed(Form form, const void *array, const void *wanted, int64_t count,
                  size_t element_bytes)
{
    ASSERT_SAME_BYTES(form.memory == STRATA_HOST ? array : download(array, count, element_bytes),
                      wanted, (size_t)count * element_bytes);
}
