/* Which of a few vectors are independent, from their Gram matrix B^T B. */
#ifndef STRATA_COMMON_GRAM_H
#define STRATA_COMMON_GRAM_H

#include "common/host_device.h"

/* A vector depends on those before it if they leave less than this part of its squared length. */
#define DEPENDENT_PART 1e-12

/* Cholesky's U^T U in place of the Gram matrix. A dependent vector gets a row of zeros. */
HOST_DEVICE void factor_gram(double *u, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const double length = u[i * count + i];
        for (int32_t j = 0; j < count; j++) {
            double rest = j >= i ? u[i * count + j] : 0;
            for (int32_t k = 0; k < i && j >= i; k++) {
                rest -= u[k * count + i] * u[k * count + j];
            }
            if (j == i) {
                u[i * count + i] = rest > DEPENDENT_PART * length ? sqrt(rest) : 0;
            } else {
                u[i * count + j] = j > i && u[i * count + i] > 0 ? rest / u[i * count + i] : 0;
            }
        }
    }
}

#endif
