#include "columns.h"

#include "types.h"

#include <inttypes.h>
#include <stdlib.h>

int64_t columns_bytes(const Columns *columns)
{
    return columns->rows * columns->width * strata_type_bytes(columns->type);
}

Outcome columns_fill(const Invocation *invocation, const void *device, Columns *columns)
{
    columns->values = calloc((size_t)(columns->rows * columns->width) + 1,
                             (size_t)strata_type_bytes(STRATA_C128));
    if (columns->values == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for a vector");
    }
    if (device != NULL) {
        CALL(strata_buffer_copy(invocation->context, columns_bytes(columns), STRATA_DEVICE, device,
                                STRATA_HOST, columns->values));
    }
    return SUCCEEDED;
}

Outcome columns_read(Invocation *invocation, const char *option, int64_t rows, int64_t most_columns,
                     Columns *columns)
{
    const int64_t most = rows * most_columns < INT32_MAX ? rows * most_columns : INT32_MAX;
    void *device = NULL;
    columns->type = reading_type(invocation);
    const strata_status status =
        strata_block_read(invocation->context, input_path(option_text(invocation, option)),
                          columns->type, most, &columns->rows, &columns->width, &device);
    if (status == STRATA_ERROR_ARGUMENT) {
        return COMPLAIN(BAD_INPUT,
                        "--%s %s; the matrix has %" PRId64
                        " rows, and the most columns are %" PRId64,
                        option, strata_error_message(), rows, most_columns);
    }
    CALL(status);
    const Outcome outcome = columns_fill(invocation, device, columns);
    strata_buffer_destroy(invocation->context, device);
    if (outcome == SUCCEEDED) {
        turn_complex_if_needed(invocation, columns->rows * columns->width, columns->values);
    }
    return outcome;
}

void columns_convert(const Invocation *invocation, Columns *columns)
{
    convert_values(invocation, columns->type, columns->rows * columns->width, columns->values);
    columns->type = invocation->type;
}
