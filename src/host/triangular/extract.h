/* A factor as a matrix of its own. */
#ifndef STRATA_TRIANGULAR_EXTRACT_H
#define STRATA_TRIANGULAR_EXTRACT_H

#include "triangular/factorization.h"

strata_status factorization_extract(Factorization *factorization, strata_triangle side,
                                    int32_t base, strata_matrix **factor);

/* Brings such a matrix up to date. Only enqueues. */
strata_status factorization_scatter(const Factorization *factorization, strata_matrix *factor);

#endif
