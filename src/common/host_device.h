/* The headers in this folder compile as both C and CUDA, so that the back ends share their rules.
 */
#ifndef STRATA_COMMON_HOST_DEVICE_H
#define STRATA_COMMON_HOST_DEVICE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HOST_DEVICE static inline __host__ __device__
#else
#define HOST_DEVICE static inline
#endif

#endif
