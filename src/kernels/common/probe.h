#ifndef STRATA_KERNELS_COMMON_PROBE_H
#define STRATA_KERNELS_COMMON_PROBE_H

#include "kernels/common/launcher.h"

/* Loads an empty kernel, which shows whether the build has code for the current device. */
LAUNCHER load_probe_kernel(void);

#endif
