/* strata settings: the table of settings, in Markdown. The manual's is a copy of it. */
#include "command.h"

static Outcome run_settings(Invocation *invocation)
{
    (void)invocation;
    puts("| Key | Values | Default | Applies to | Meaning |\n|---|---|---|---|---|");
    for (int64_t k = 0; k < strata_settings_count(); k++) {
        strata_setting_info info = {.size = sizeof info};
        CALL(strata_settings_get_info(k, &info));
        printf("| `%s` | %s | %s | %s | %s |\n", info.key, info.range, info.default_value,
               info.applies_to[0] != '\0' ? info.applies_to : "all", info.help);
    }
    return SUCCEEDED;
}

const Command settings_command = {
    .name = "settings",
    .operands = "",
    .summary = "List the keys that solve's --settings takes.",
    .run = run_settings,
};
