/* The vectors that a matrix is stated to annihilate. */
#ifndef STRATA_MATRIX_NULL_SPACE_H
#define STRATA_MATRIX_NULL_SPACE_H

#include "matrix/matrix.h"

/* Two vectors of the matrix's length, and partials_needed(NORM_SUMS). */
typedef struct {
    void *product;
    void *maxima;
    double *partials;
} NullCheckScratch;

/* Fails unless the present values annihilate them. */
strata_status check_null_space(const strata_matrix *matrix, Basis basis, NullCheckScratch scratch);

#endif
