/* Which options are valid, and for which kinds. */
#include "core/arguments.h"
#include "precond/precond.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SWEEPS = 100 };

/* Sets of kinds. */
enum {
    FILLED = 1 << STRATA_PRECOND_ILU | 1 << STRATA_PRECOND_IC,
    FACTORS = FILLED | 1 << STRATA_PRECOND_DILU,
    PIVOTED = FACTORS | 1 << STRATA_PRECOND_JACOBI,
};

#define OPTION(field) \
    #field, offsetof(strata_precond_options, field), sizeof((strata_precond_options){0}.field)

/* The kinds that each option applies to. One that is not here applies to all. */
static const struct {
    const char *name;
    size_t offset;
    size_t bytes;
    unsigned kinds;
} option_scopes[] = {
    {OPTION(absolute_shift), PIVOTED},
    {OPTION(relative_shift), PIVOTED},
    {OPTION(pivot_threshold), PIVOTED},
    {OPTION(insert_diagonal), PIVOTED},
    {OPTION(fill), FILLED},
    {OPTION(fill_limit), FILLED},
    {OPTION(grow_shift), FACTORS},
    {OPTION(sweeps), FACTORS},
    {OPTION(store_f32), FACTORS | 1 << STRATA_PRECOND_CHEBYSHEV | 1 << STRATA_PRECOND_AMG},
    {OPTION(relaxation), 1 << STRATA_PRECOND_DILU},
    {OPTION(degree), 1 << STRATA_PRECOND_CHEBYSHEV},
    {OPTION(unknowns_per_node), 1 << STRATA_PRECOND_AMG},
};

static strata_status check_scopes(strata_precond_kind kind, const char *title,
                                  const strata_precond_options *options)
{
    const int64_t unset = 0;
    for (size_t k = 0; k < sizeof option_scopes / sizeof *option_scopes; k++) {
        const char *field = (const char *)options + option_scopes[k].offset;
        REQUIRE((option_scopes[k].kinds & 1U << kind) != 0 ||
                    memcmp(field, &unset, option_scopes[k].bytes) == 0,
                "the option %s does not apply to %s", option_scopes[k].name, title);
    }
    return STRATA_OK;
}

static strata_status check_shifts(double absolute_shift, double relative_shift)
{
    REQUIRE(isfinite(absolute_shift), "absolute_shift is %g; it must be finite", absolute_shift);
    REQUIRE(isfinite(relative_shift), "relative_shift is %g; it must be finite", relative_shift);
    return STRATA_OK;
}

bool precond_takes_shifts(strata_precond_kind kind)
{
    return (PIVOTED & 1U << kind) != 0;
}

strata_status precond_check_options(strata_precond_kind kind, const char *title,
                                    const strata_precond_options *options)
{
    TRY(check_shifts(options->absolute_shift, options->relative_shift));
    REQUIRE(isfinite(options->pivot_threshold) && options->pivot_threshold >= 0,
            "pivot_threshold is %g; it must be finite and not negative", options->pivot_threshold);
    REQUIRE(options->fill >= 0, "fill is %" PRId64 "; it must not be negative", options->fill);
    REQUIRE(options->fill_limit >= 0, "fill_limit is %" PRId64 "; it must not be negative",
            options->fill_limit);
    REQUIRE(options->sweeps >= 0 && options->sweeps <= MAX_SWEEPS,
            "sweeps is %" PRId64 "; it must be from 0 to %d", options->sweeps, MAX_SWEEPS);
    REQUIRE(options->relaxation >= 0 && options->relaxation <= 1,
            "relaxation is %g; it must be from 0 to 1", options->relaxation);
    TRY(check_count(options->block_width, "block_width"));
    return check_scopes(kind, title, options);
}

strata_status strata_precond_set_shift(strata_precond *precond, double absolute_shift,
                                       double relative_shift)
{
    REQUIRE_GIVEN(precond);
    TRY(check_shifts(absolute_shift, relative_shift));
    TRY(check_scopes(precond->kind, precond->methods->title,
                     &(strata_precond_options){.absolute_shift = absolute_shift,
                                               .relative_shift = relative_shift}));
    precond->relative_shift = relative_shift;
    precond->options.absolute_shift = absolute_shift;
    precond->options.relative_shift = relative_shift;
    return STRATA_OK;
}
