#include "settings/write.h"

#include "settings/keys.h"

#include <stdio.h>
#include <string.h>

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

static void add_word(SettingsText *written, const char *key, const char *value)
{
    const size_t used = strlen(written->text);
    snprintf(written->text + used, sizeof written->text - used, "%s%s=%s", used > 0 ? " " : "", key,
             value);
}

/* Its kind is a row of the table, and is written as that. */
static void add_part(SettingsText *written, const char *name, const PartSettings *part)
{
    WordReader reader = {.next = part->words};
    KeyValue word;
    while (words_next(&reader, &word) == STRATA_OK && word.key[0] != '\0') {
        if (strcmp(word.key, "precond") != 0) {
            add_word(written, outer_key(name, word.key).text, word.value);
        }
    }
}

void settings_write(const Settings *settings, SettingsText *written)
{
    written->text[0] = '\0';
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        const double value = setting_get(settings, setting);
        const bool was_spelled = setting_was_spelled(settings, setting->key);
        if ((value != setting->initial || was_spelled) && setting_applies(setting, settings)) {
            add_word(written, setting->key, setting_value_text(setting, value).text);
        }
    }
    for (int index = 0; index < PARTS; index++) {
        if (precond_has_setting(settings->precond.kind, part_name(index))) {
            add_part(written, part_name(index), &settings->precond.parts[index]);
        }
    }
}
