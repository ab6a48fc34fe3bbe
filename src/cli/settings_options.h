/* The library's settings as options of strata solve. precond.fill_limit is --fill-limit. */
#ifndef STRATA_CLI_SETTINGS_OPTIONS_H
#define STRATA_CLI_SETTINGS_OPTIONS_H

#include "command.h"

/* One for each setting. */
const Option *settings_options(void);

/* Joins --settings and those options into one checked text, in its normal form. */
Outcome read_settings(const Invocation *invocation, const char **settings);

typedef struct {
    char text[64];
} SettingValue;

/* A key's value in a normal form, or `otherwise` if it is left at its default. */
SettingValue setting_value(const char *settings, const char *key, const char *otherwise);

#endif
