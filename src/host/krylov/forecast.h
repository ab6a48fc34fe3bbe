/* How many more iterations a stage will need, at the rate of its latter half. The forecast is made
 * at fixed counts, so that it does not depend on how often the host looks. */
#ifndef STRATA_KRYLOV_FORECAST_H
#define STRATA_KRYLOV_FORECAST_H

#include "portable/host_device.h"

enum { FIRST_FORECAST = 16 };

/* A method may crawl at first and then take off, so a forecast counts for at most this many times
 * the iterations that it rests on. */
#define FORECAST_HORIZON 20.0

typedef struct {
    int64_t due; /* The stage's count at which to make the next. */
    int64_t marked_at;
    double marked; /* The least residual by then. */
    double needed; /* Infinite if nothing was gained. */
} Forecast;

static inline Forecast forecast_start(double residual)
{
    return (Forecast){.due = FIRST_FORECAST, .marked = residual};
}

/* Makes the forecast if one is due, and tells whether it is past `patience`. */
static inline bool forecast_exceeds(Forecast *forecast, int64_t iterations, double least,
                                    double target, double patience)
{
    if (iterations < forecast->due) {
        return false;
    }
    const double gained = log(forecast->marked / least);
    const double span = (double)(iterations - forecast->marked_at);
    const double needed = gained > 0 ? span * log(least / target) / gained : INFINITY;
    *forecast = (Forecast){2 * iterations, iterations, least, needed};
    return fmin(needed, FORECAST_HORIZON * (double)iterations) > patience;
}

#endif
