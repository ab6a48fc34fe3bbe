/* The rows of two fields, in any interleaving, and what is done to each row to part them. */
#ifndef STRATA_COMMON_COUPLING_FIELDS_H
#define STRATA_COMMON_COUPLING_FIELDS_H

#include "common/views.h"

enum { FIELDS = 2 };

typedef struct {
    int32_t rows[FIELDS];
    const int32_t *ranks; /* The rows of field 1 before each row, and then their total. */
} Fields;

HOST_DEVICE int32_t all_rows(Fields fields)
{
    return fields.rows[0] + fields.rows[1];
}

HOST_DEVICE int32_t field_of(Fields fields, int32_t row)
{
    return fields.ranks[row + 1] - fields.ranks[row];
}

/* A field's rows keep their order. */
HOST_DEVICE int32_t place_in_field(Fields fields, int32_t row)
{
    return field_of(fields, row) == 1 ? fields.ranks[row] : row - fields.ranks[row];
}

HOST_DEVICE int32_t place_if_in_field(Fields fields, int32_t field, int32_t row)
{
    return field_of(fields, row) == field ? place_in_field(fields, row) : -1;
}

HOST_DEVICE bool has_zero_diagonal(Sparse a, int32_t row)
{
    return is_zero(a.type, load_or_zero(a.type, a.values, find_entry(a.csr, row, row)));
}

/* A copy from a whole vector to its two fields, or back. */
typedef struct {
    strata_type type;
    Fields fields;
    bool merges;
    bool negates_first;
    bool negates_second;
    Strided whole;
    void *first;
    void *second;
} FieldCopy;

HOST_DEVICE void copy_field_row(FieldCopy copy, int32_t row)
{
    const bool is_second = field_of(copy.fields, row) == 1;
    void *part = is_second ? copy.second : copy.first;
    const bool negates = is_second ? copy.negates_second : copy.negates_first;
    const double sign = negates ? -1 : 1;
    const int64_t in_part = place_in_field(copy.fields, row);
    const int64_t in_whole = row * copy.whole.stride;
    if (copy.merges) {
        store(copy.type, copy.whole.values, in_whole, sign * load(copy.type, part, in_part));
    } else {
        store(copy.type, part, in_part, sign * load(copy.type, copy.whole.values, in_whole));
    }
}

#endif
