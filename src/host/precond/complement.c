#include "precond/complement.h"

#include "algebra/binary.h"

#include <strata/algebra.h>

/* F is taken for a mass matrix if its rows sum on average to more than this times their diagonal.
 * It is taken for a viscous term if this share of its rows sum to zero. */
static const double mass_row_sum = 0.5;
static const double viscous_share = 0.5;

/* On a mesh L has fewer entries than A. One unknown in every constraint would make it dense. */
enum { MOST_GROWTH = 8, ALWAYS_ALLOWED = 1 << 20 };

bool is_mass_matrix(const ValueStatistics *statistics, int32_t rows)
{
    return (double)statistics->rows.sums * MARGIN_UNIT > mass_row_sum * rows;
}

/* The commutator is the slowest, but suits whatever lies between the other two. */
int64_t usual_complement(const ValueStatistics *statistics, int32_t rows)
{
    if (is_mass_matrix(statistics, rows)) {
        return COMPLEMENT_PRODUCT;
    }
    const bool is_viscous = !statistics->non_hermitian_past_rounding &&
                            (double)statistics->rows.zero_sum >= viscous_share * rows;
    return is_viscous ? COMPLEMENT_DIAGONAL : COMPLEMENT_COMMUTATOR;
}

static const void *weights_of(const Complement *complement)
{
    return complement->weights->inverse.diagonal;
}

/* Rewords a failure of Jacobi on F, whose usual remedies, such as a shift, are not available
 * here. */
static strata_status weights_failure(const strata_precond *precond, strata_status status)
{
    if (status != STRATA_ERROR_PIVOT && status != STRATA_ERROR_MISSING_DIAGONAL) {
        return status;
    }
    int64_t row = strata_error_row();
    TRY(((const Parts *)precond->state)->hooks.find_row(precond, 0, &row));
    return FAIL_AT_ROW(
        status, row,
        "the approximate Schur complement divides by the diagonal of field 0, which "
        "is zero or not finite in %s; move that row to field 1, or give a Schur matrix",
        row_name(row, precond->base).text);
}

static strata_status prepare_commutator(const Complement *complement, const strata_precond *precond,
                                        UpperBlocks upper)
{
    TRY(prepare_for_apply(precond, upper.f));
    TRY(prepare_for_apply(precond, upper.g));
    TRY(prepare_for_apply(precond, complement->b));
    return prepare_for_apply(precond, complement->c);
}

strata_status complement_form(Complement *complement, strata_precond *precond, UpperBlocks upper,
                              strata_matrix **l)
{
    TRY(weights_failure(precond, strata_precond_create(upper.f, STRATA_PRECOND_JACOBI, NULL,
                                                       &complement->weights)));
    TRY(strata_matrix_scale(upper.g, weights_of(complement), NULL, &complement->weighted_g));
    const int64_t most_entries = MOST_GROWTH * (int64_t)precond->pattern->csr.nnz + ALWAYS_ALLOWED;
    const strata_status status = matrix_multiply_within(complement->b, complement->weighted_g,
                                                        most_entries, &complement->product);
    if (status == STRATA_ERROR_OVERFLOW) {
        return FAIL(
            status,
            "the approximate Schur complement would have over %d times A's entries, as some "
            "unknown of field 0 meets much of field 1; move it there, or give a Schur matrix",
            MOST_GROWTH);
    }
    TRY(status);
    TRY(strata_matrix_add(1, STRATA_PLAIN, complement->product, -1, STRATA_PLAIN, complement->c,
                          l));
    return complement->way == COMPLEMENT_COMMUTATOR ? prepare_commutator(complement, precond, upper)
                                                    : STRATA_OK;
}

strata_status complement_update(const Complement *complement, const strata_matrix *a,
                                UpperBlocks upper, strata_matrix *l)
{
    if (complement->way == COMPLEMENT_GIVEN) {
        return STRATA_OK;
    }
    TRY(strata_matrix_refresh(complement->b, a));
    TRY(strata_matrix_refresh(complement->c, a));
    TRY(strata_precond_enqueue_update(complement->weights, upper.f));
    TRY(strata_matrix_scale_update(complement->weighted_g, upper.g, weights_of(complement), NULL));
    TRY(strata_matrix_multiply_update(complement->product, 1, complement->b,
                                      complement->weighted_g));
    return strata_matrix_add_update(l, 1, complement->product, -1, complement->c);
}

strata_status complement_check(const Complement *complement, const strata_precond *precond,
                               strata_pivot_report *report)
{
    if (complement->weights == NULL) {
        return STRATA_OK;
    }
    strata_pivot_report own = {.size = sizeof own};
    const strata_status status =
        weights_failure(precond, strata_precond_check(complement->weights, &own));
    if (status == STRATA_ERROR_PIVOT) {
        report->failed_row = strata_error_row();
        report->failed_pivot = own.failed_pivot;
        report->failed_pivot_imaginary = own.failed_pivot_imaginary;
    }
    return status;
}

/* y = op(B W F W G - C) x */
static strata_status apply_middle(const Complement *complement, UpperBlocks upper, strata_op op,
                                  int32_t count, Dense x, Dense y)
{
    const Operator *weights = &complement->weights->inverse;
    const Dense u = {complement->first_field[0], count, 1};
    const Dense v = {complement->first_field[1], count, 1};
    TRY(matrix_apply_columns(op == STRATA_PLAIN ? upper.g : complement->b, op, 1, 0,
                             (Columns){count, x, u}));
    TRY(weights->apply(weights, op, (Columns){count, u, u}));
    TRY(matrix_apply_columns(upper.f, op, 1, 0, (Columns){count, u, v}));
    TRY(weights->apply(weights, op, (Columns){count, v, v}));
    TRY(matrix_apply_columns(op == STRATA_PLAIN ? complement->b : upper.g, op, 1, 0,
                             (Columns){count, v, y}));
    return complement->c->pattern->csr.nnz > 0
               ? matrix_apply_columns(complement->c, op, -1, 1, (Columns){count, x, y})
               : STRATA_OK;
}

strata_status complement_apply(const Complement *complement, UpperBlocks upper, const Part *part,
                               strata_op op, Columns columns)
{
    if (complement->way == COMPLEMENT_COMMUTATOR) {
        TRY(part_apply(part, op, columns));
        TRY(apply_middle(complement, upper, op, columns.count, columns.out, columns.in));
    }
    return part_apply(part, op, columns);
}

void complement_release(const Complement *complement)
{
    strata_matrix_destroy(complement->b);
    strata_matrix_destroy(complement->c);
    strata_precond_destroy(complement->weights);
    strata_matrix_destroy(complement->weighted_g);
    strata_matrix_destroy(complement->product);
}
