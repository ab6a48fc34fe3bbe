#include "settings/structs.h"

#include "core/arguments.h"

#include <inttypes.h>

typedef struct {
    const char *key;
    double value;
} Field;

#define SOLVER_FIELD(name) {#name, (double)options->name}
#define PRECOND_FIELD(name) {"precond." #name, (double)options->name}

/* Messages call a field by its name in the struct. */
static strata_status take_field(Field field, Settings *settings)
{
    if (field.value == 0) {
        return STRATA_OK;
    }
    const Setting *setting = setting_named(field.key);
    const char *of_precond = setting_precond_field(setting);
    REQUIRE(setting->type == STRATA_SETTING_FLAG || setting_is_in_range(setting, field.value),
            "%s is %.15g; it must be %s%s", of_precond != NULL ? of_precond : field.key,
            field.value, setting->range, setting->least > 0 ? ", or 0 for the default" : "");
    /* A solver's struct may set `restart` for any method. */
    REQUIRE(of_precond == NULL || setting_applies(setting, settings),
            "the option %s does not apply to %s", of_precond,
            precond_title(settings->precond.kind));
    setting_put(settings, setting, field.value);
    return STRATA_OK;
}

strata_status settings_from_solver_options(const strata_solver_options *options, Settings *settings)
{
    REQUIRE(strata_method_name(options->method) != NULL, "method is %d, which is no strata_method",
            (int)options->method);
    REQUIRE(options->max_iterations >= 0, "max_iterations is negative: %" PRId64,
            options->max_iterations);
    const Field fields[] = {
        SOLVER_FIELD(method),         SOLVER_FIELD(use_guess),      SOLVER_FIELD(rtol),
        SOLVER_FIELD(atol),           SOLVER_FIELD(max_iterations), SOLVER_FIELD(restart),
        SOLVER_FIELD(without_graphs),
    };
    *settings = settings_default();
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++) {
        TRY(take_field(fields[k], settings));
    }
    return STRATA_OK;
}

strata_status settings_from_precond_options(strata_precond_kind kind,
                                            const strata_precond_options *options,
                                            PrecondSettings *precond)
{
    REQUIRE(strata_precond_kind_name(kind) != NULL, "kind is %d, which is no strata_precond_kind",
            (int)kind);
    TRY(check_count(options->block_width, "block_width"));
    TRY(check_count(options->unknowns_per_node, "unknowns_per_node"));
    const Field fields[] = {
        PRECOND_FIELD(absolute_shift),
        PRECOND_FIELD(relative_shift),
        PRECOND_FIELD(pivot_threshold),
        PRECOND_FIELD(insert_diagonal),
        PRECOND_FIELD(transposed_use),
        PRECOND_FIELD(block_width),
        PRECOND_FIELD(fill),
        PRECOND_FIELD(fill_limit),
        PRECOND_FIELD(grow_shift),
        PRECOND_FIELD(store_f32),
        PRECOND_FIELD(sweeps),
        PRECOND_FIELD(relaxation),
        PRECOND_FIELD(degree),
        PRECOND_FIELD(unknowns_per_node),
    };
    Settings settings = settings_default();
    settings.precond.kind = kind;
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++) {
        TRY(take_field(fields[k], &settings));
    }
    *precond = settings.precond;
    return STRATA_OK;
}
