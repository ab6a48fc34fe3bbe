#include "precond/field_blocks.h"

#include "algebra/rearrange.h"
#include "common/contract/coupling_ops.h"
#include "matrix/facts.h"
#include "matrix/fields.h"
#include "matrix/inspect.h"

strata_status field_split_create(Arena *arena, Arena *scratch, const strata_matrix *a,
                                 FieldSplit *split)
{
    split->a = a;
    TRY(matrix_fields(arena, a, &split->fields));
    for (int32_t field = 0; field < FIELDS; field++) {
        int32_t *places = ARENA_ARRAY(scratch, int32_t, all_rows(split->fields));
        TRY(arena_status(scratch));
        TRY(a->context->backend->coupling->place_field(a->context, split->fields, field, places));
        split->places[field] = places;
    }
    return STRATA_OK;
}

strata_status field_block(const FieldSplit *split, int32_t row_field, int32_t column_field,
                          strata_matrix **block)
{
    const Selection selection = {split->fields.rows[row_field], split->fields.rows[column_field],
                                 split->places[row_field], split->places[column_field]};
    TRY(matrix_select(split->a, selection, block));
    return row_field == 0 && column_field == 0
               ? matrix_inherit_near_null(*block, split->a, split->fields)
               : STRATA_OK;
}

strata_status require_saddle_point(Arena *scratch, const strata_matrix *c)
{
    double norm = 0;
    TRY(c->pattern->csr.nnz > 0 ? matrix_norm(scratch, c, &norm) : STRATA_OK);
    if (norm != 0) {
        return FAIL(
            STRATA_ERROR_UNSUPPORTED,
            "the rows with a zero diagonal are coupled to each other, so they show no saddle "
            "point; state the fields");
    }
    return STRATA_OK;
}
