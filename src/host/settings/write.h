/* From settings to text that reads back to the same settings. */
#ifndef STRATA_SETTINGS_WRITE_H
#define STRATA_SETTINGS_WRITE_H

#include "io/decimal.h"
#include "settings/table.h"

typedef struct {
    char text[DECIMAL_BYTES + 1];
} ValueText;

ValueText setting_value_text(const Setting *setting, double value);

/* No word takes more than 64 bytes, and a part's words do not triple under its name. */
typedef struct {
    char text[64 * MAX_SETTINGS + 3 * PARTS * PART_WORDS_BYTES];
} SettingsText;

/* One line, with the words that apply. A default is written only if a text gave it, since it may
 * then stand in place of a struct's field. */
void settings_write(const Settings *settings, SettingsText *written);

#endif
