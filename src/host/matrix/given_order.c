#include "matrix/given_order.h"

#include "core/arrays.h"
#include "core/transfer.h"
#include "matrix/given_columns.h"

#include <inttypes.h>
#include <strata/facts.h>

/* `given` is on the host. */
static strata_status narrow_permutation(Arena *scratch, Indices given, int32_t *order)
{
    int32_t *places = HOST_ARRAY_IN(scratch, int32_t, given.count); /* Plus 1, once it is seen. */
    TRY(arena_status(scratch));
    const int64_t last = given.count - 1 + given.base;
    for (int32_t k = 0; k < given.count; k++) {
        const int64_t index = index_at(given, k);
        REQUIRE(index >= given.base && index <= last,
                "order[%d] is %" PRId64 ", outside the range %d to %" PRId64, k, index, given.base,
                last);
        order[k] = (int32_t)(index - given.base);
        REQUIRE(places[order[k]] == 0,
                "order[%d] is %" PRId64 ", as order[%d] is, but each unknown must be there once", k,
                index, places[order[k]] - 1);
        places[order[k]] = k + 1;
    }
    return STRATA_OK;
}

static strata_status take_order(Arena *scratch, strata_matrix *matrix, Indices given)
{
    TRY(context_refuse_capture(matrix->context, "stating a fact"));
    const size_t bytes = index_bytes(given.width, given.count);
    void *copy = arena_host(scratch, bytes);
    int32_t *order = HOST_ARRAY_IN(scratch, int32_t, given.count);
    TRY(arena_status(scratch));
    TRY(host_copy(matrix->context, copy, given.data, bytes));
    given.data = copy;
    TRY(narrow_permutation(scratch, given, order));
    const void *stored = matrix->facts.order;
    TRY(replace_fact(matrix, order, index_bytes(STRATA_I32, given.count), &stored));
    matrix->facts.order = stored;
    return STRATA_OK;
}

strata_status given_order_fetch(const strata_matrix *matrix, int32_t *order)
{
    const int32_t rows = matrix->pattern->csr.rows;
    REQUIRE(matrix->facts.order != NULL || rows == 0,
            "precond.ordering is given, but the matrix has no order; state one on it first");
    return host_copy(matrix->context, order, matrix->facts.order, index_bytes(STRATA_I32, rows));
}

strata_status strata_matrix_set_order(strata_matrix *matrix, strata_index index, int32_t base,
                                      strata_memory memory, const void *order)
{
    TRY(matrix_require_square(matrix, "an order"));
    TRY(check_index_form(index, base));
    const Indices given = {order, order != NULL ? matrix->pattern->csr.rows : 0, index, base};
    TRY(check_array(matrix->context, memory, order, given.count, index_bytes(index, 1), "order"));
    Arena scratch = {.context = matrix->context};
    return ON_DEVICE(matrix->context, arena_release(&scratch, take_order(&scratch, matrix, given)));
}
