#include "rows.h"

#include "threads.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const RowSource *source;
    Application *application;
} Assembly;

void row_append(MatrixRow *row, int32_t column, double value)
{
    row->columns[row->length] = column;
    row->values[row->length++] = value;
}

static double most_entries(const RowSource *source)
{
    return (source->field_rows[0] + source->field_rows[1]) * source->mean_length;
}

bool rows_fit(const RowSource *source)
{
    return most_entries(source) <= INT32_MAX;
}

static bool allocate(const RowSource *source, Application *application)
{
    const size_t rows = (size_t)(source->field_rows[0] + source->field_rows[1]);
    const size_t entries = (size_t)most_entries(source);
    const bool has_fields = source->field_rows[1] > 0;
    *application = (Application){.rows = (int32_t)rows,
                                 .offsets = calloc(rows + 1, sizeof(int32_t)),
                                 .columns = calloc(entries, sizeof(int32_t)),
                                 .values = calloc(entries, sizeof(double)),
                                 .b = calloc(rows, sizeof(double)),
                                 .block_size = 1,
                                 .fields = has_fields ? calloc(rows, sizeof(int32_t)) : NULL};
    return application->offsets != NULL && application->columns != NULL &&
           application->values != NULL && application->b != NULL &&
           (application->fields != NULL || !has_fields);
}

/* Leaves each row's length where its end will be. */
static void count_entries(const void *job, int32_t first, int32_t end)
{
    const Assembly *assembly = job;
    for (int32_t index = first; index < end; index++) {
        MatrixRow row = {0};
        assembly->source->write(assembly->source->problem, index, &row);
        assembly->application->offsets[index + 1] = row.length;
    }
}

static void write_rows(const void *job, int32_t first, int32_t end)
{
    const RowSource *source = ((const Assembly *)job)->source;
    Application *application = ((const Assembly *)job)->application;
    for (int32_t index = first; index < end; index++) {
        MatrixRow row = {0};
        source->write(source->problem, index, &row);
        const int32_t start = application->offsets[index];
        memcpy(application->columns + start, row.columns, sizeof(int32_t) * (size_t)row.length);
        memcpy(application->values + start, row.values, sizeof(double) * (size_t)row.length);
        application->b[index] = row.b;
        if (application->fields != NULL) {
            application->fields[index] = index >= source->field_rows[0];
        }
    }
}

bool rows_assemble(const RowSource *source, Application *application)
{
    if (!rows_fit(source) || !allocate(source, application)) {
        return false;
    }
    const Assembly assembly = {source, application};
    work_in_ranges(application->rows, count_entries, &assembly);
    for (int32_t row = 0; row < application->rows; row++) {
        application->offsets[row + 1] += application->offsets[row];
    }
    work_in_ranges(application->rows, write_rows, &assembly);
    return true;
}
