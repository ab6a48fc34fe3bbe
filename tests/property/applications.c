#include "property/applications.h"

#include <math.h>

Application with_samples(Application application)
{
    note("op %d", application.op);
    application.name = case_text();
    const int32_t n = application.rows;
    for (int k = 0; k < SAMPLES; k++) {
        const Value *b = random_vector(n);
        application.b[k] = b;
        application.x[k] = application.sweep != NULL
                               ? sweep_result(application.sweep, application.op, b, n)
                               : precond_result(application.precond, application.op, b, n);
    }
    return application;
}

void check_random_block(const Application *application)
{
    const strata_layout layout = one_in(2) ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR;
    const int32_t width = random_size(18);
    const bool in_place = one_in(2);
    const double alpha = ANY_OF(1, -1.5);
    check_columns(application, layout, width, in_place,
                  value_of(alpha, fixture.is_complex ? ANY_OF(0, 0.5) : 0));
}

int64_t random_block_width(void)
{
    return (int64_t)ANY_OF(0, 0, 1, 2, 40);
}

void check_all_nan(const Value *x, int32_t n)
{
    ASSERT_CLOSE(x, filled(NAN, n), n, 0);
}
