/* The headers in this folder compile as both C and CUDA, so that the back ends share their rules.
 */
#ifndef STRATA_COMMON_HOST_DEVICE_H
#define STRATA_COMMON_HOST_DEVICE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif

#define HOST_DEVICE static inline BOTH_SIDES

#endif
