/* Times a preconditioner's set-up, and a solve with it, apart. */
#ifndef BENCH_PRECONDS_MEASURE_H
#define BENCH_PRECONDS_MEASURE_H

#include "core/operation.h"
#include "preconds/configurations.h"

bool configuration_suits(const Configuration *configuration, const Problem *problem);

/* The row's `strata_ms` is the sum of both times. */
Row measure_configuration(const Device *device, const Configuration *configuration,
                          const Problem *problem, bool once);

#endif
