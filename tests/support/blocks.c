#include "support/blocks.h"

#include <math.h>

typedef struct {
    strata_layout layout;
    int64_t rows;
    int64_t columns;
    int64_t leading;
} Shape;

static Shape padded_shape(strata_layout layout, int64_t rows, int64_t columns, int64_t padding)
{
    return (Shape){layout, rows, columns, (layout == STRATA_ROW_MAJOR ? columns : rows) + padding};
}

static int64_t extent(Shape shape)
{
    return shape.leading * (shape.layout == STRATA_ROW_MAJOR ? shape.rows : shape.columns);
}

/* Padding is NaN in b, where reading it must show, and a number in x, where writing it must. */
static Value *spread(Shape shape, const Value *const samples[SAMPLES], Value factor, double padding)
{
    Value *block = HOST_ARRAY(Value, extent(shape));
    const bool by_rows = shape.layout == STRATA_ROW_MAJOR;
    Value *element = block;
    for (int64_t run = 0; run < (by_rows ? shape.rows : shape.columns); run++) {
        for (int64_t k = 0; k < shape.leading; k++) {
            const int64_t i = by_rows ? run : k;
            const int64_t j = by_rows ? k : run;
            *element++ = i < shape.rows && j < shape.columns
                             ? factor * (1 + (double)j / 64) * samples[j % SAMPLES][i]
                             : padding;
        }
    }
    return block;
}

static strata_status apply(const Application *application, Value alpha, Shape b_shape,
                           const void *b, Shape x_shape, void *x)
{
    if (cimag(alpha) != 0) {
        return strata_sweep_apply_block_complex(application->sweep, application->op, b_shape.layout,
                                                b_shape.columns, &alpha, b, b_shape.leading, x,
                                                x_shape.leading);
    }
    if (application->sweep != NULL) {
        return strata_sweep_apply_block(application->sweep, application->op, b_shape.layout,
                                        b_shape.columns, creal(alpha), b, b_shape.leading, x,
                                        x_shape.leading);
    }
    return strata_precond_apply_block(application->precond, application->op, b_shape.layout,
                                      b_shape.columns, b, b_shape.leading, x, x_shape.leading);
}

void check_columns(const Application *application, strata_layout layout, int32_t columns,
                   bool in_place, Value alpha)
{
    alpha = application->sweep != NULL ? alpha : 1;
    describe("%s, op %d, %d columns %s-major, %s, alpha %g%+gi", application->name, application->op,
             columns, layout == STRATA_ROW_MAJOR ? "row" : "column",
             in_place ? "in place" : "apart", creal(alpha), cimag(alpha));
    const void *mark = defer_mark();
    const int32_t padding = random_below(3);
    const Shape x_shape = padded_shape(layout, application->rows, columns, padding);
    const Shape b_shape =
        in_place ? x_shape : padded_shape(layout, application->rows, columns, (padding + 1) % 3);
    const double x_padding = 0.5;
    const void *given =
        to_typed(spread(b_shape, application->b, 1, in_place ? x_padding : NAN), extent(b_shape));
    void *b = upload(given, extent(b_shape), fixture.value_bytes);
    void *x =
        in_place ? b : to_device(spread(x_shape, application->b, NAN, x_padding), extent(x_shape));

    OK(apply(application, alpha, b_shape, b, x_shape, x));
    ASSERT_CLOSE(to_host(x, extent(x_shape)), spread(x_shape, application->x, alpha, x_padding),
                 extent(x_shape), application->tolerance);
    if (!in_place) {
        ASSERT_SAME_BYTES(download(b, extent(b_shape), fixture.value_bytes), given,
                          (size_t)extent(b_shape) * fixture.value_bytes);
    }
    release_since(mark);
}

void check_form(const Application *application, int form)
{
    static const int32_t widths[WIDTHS] = {1, 2, 3, 4, 5, 8, 9, 33};
    /* Bits of the width's number flip each choice, so that neighbouring forms differ in all. */
    const unsigned choices = (unsigned)(form ^ (form / WIDTHS));
    check_columns(application, choices & 1U ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR,
                  widths[form % WIDTHS], (choices & 2U) != 0,
                  choices & 4U ? value_of(-1.5, form % 3) : 1);
}
