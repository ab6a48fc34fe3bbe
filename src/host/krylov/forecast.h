/* How many more iterations a method will need, if the residual goes on falling at the rate of the
 * latter half of those so far:
 *
 *     remaining = (k / 2) log(r(k) / target) / log(r(k / 2) / r(k))
 *
 * It is made at k = 16, 32, 64 and so on, so that it does not depend on how often the host waits.
 */
#ifndef STRATA_KRYLOV_FORECAST_H
#define STRATA_KRYLOV_FORECAST_H

#include "common/host_device.h"

enum { FIRST_FORECAST = 16 };

/* A method may start slowly and then converge superlinearly, so a forecast is capped at this many
 * times the iterations so far. */
#define FORECAST_HORIZON 20.0

typedef struct {
    int64_t due;            /* The iteration at which to make the next. */
    int64_t last_iteration; /* That of the latest, */
    double last_residual;   /* and the least residual by then. */
    double remaining;       /* Infinite if nothing was gained. */
} Forecast;

static inline Forecast forecast_start(double residual)
{
    return (Forecast){.due = FIRST_FORECAST, .last_residual = residual};
}

/* Makes the forecast if one is due, and tells whether it is past the threshold. */
static inline bool forecast_exceeds(Forecast *forecast, int64_t iterations, double least_residual,
                                    double target, double threshold)
{
    if (iterations < forecast->due) {
        return false;
    }
    const double gained = log(forecast->last_residual / least_residual);
    const double span = (double)(iterations - forecast->last_iteration);
    const double remaining = gained > 0 ? span * log(least_residual / target) / gained : INFINITY;
    *forecast = (Forecast){2 * iterations, iterations, least_residual, remaining};
    return fmin(remaining, FORECAST_HORIZON * (double)iterations) > threshold;
}

#endif
