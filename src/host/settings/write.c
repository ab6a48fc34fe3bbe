#include "settings/write.h"

#include <stdio.h>

ValueText setting_value_text(const Setting *setting, double value)
{
    ValueText written = {""};
    if (value == setting->initial) {
        snprintf(written.text, sizeof written.text, "%s", setting->initial_text);
    } else if (setting->type == STRATA_SETTING_FLAG) {
        snprintf(written.text, sizeof written.text, "true");
    } else if (setting->type == STRATA_SETTING_CHOICE) {
        snprintf(written.text, sizeof written.text, "%s", setting->name_of((int64_t)value));
    } else {
        *decimal_print(STRATA_F64, value, written.text) = '\0';
    }
    return written;
}

void settings_write(const Settings *settings, SettingsText *written)
{
    size_t used = 0;
    written->text[0] = '\0';
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        const double value = setting_get(settings, setting);
        const bool was_spelled = setting_was_spelled(settings, setting->key);
        if ((value != setting->initial || was_spelled) && setting_applies(setting, settings)) {
            used += (size_t)snprintf(written->text + used, sizeof written->text - used, "%s%s=%s",
                                     used > 0 ? " " : "", setting->key,
                                     setting_value_text(setting, value).text);
        }
    }
}
