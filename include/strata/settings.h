/* Settings as text, such as "method=bicgstab rtol=1e-10 precond=ilu precond.fill=2".
 *
 * Words are key=value, separated by white space, and # starts a comment. Case does not matter. Zero
 * means zero, and not the default. A key that is unknown, or does not apply, is an error. */
#ifndef STRATA_SETTINGS_H
#define STRATA_SETTINGS_H

#include <strata/status.h>

/** The longest text, in bytes. */
#define STRATA_SETTINGS_MAX_BYTES 65536

/** What a setting's value is. */
typedef enum strata_setting_type {
    STRATA_SETTING_FLAG = 0,   /**< true or false. */
    STRATA_SETTING_COUNT = 1,  /**< A whole number. */
    STRATA_SETTING_NUMBER = 2, /**< A real number. */
    STRATA_SETTING_CHOICE = 3  /**< One of several names. */
} strata_setting_type;

/** One setting, for programs that offer them as options of their own. The strings are constant. */
typedef struct strata_setting_info {
    int64_t size;
    const char *key;           /**< Such as "rtol" or "precond.fill". */
    const char *range;         /**< The valid values, in words. The default is always valid. */
    const char *default_value; /**< As text spells it. */
    /** The names of the methods that it applies to, separated by spaces; for a key under
     *  "precond.", those of the kinds. "" means all. */
    const char *applies_to;
    const char *help; /**< A sentence or two. */
    strata_setting_type type;
    int32_t reserved;
} strata_setting_info;

/** The number of settings. */
STRATA_API int64_t strata_settings_count(void);

/** Describes a setting, counting from 0. A later release may number them differently. */
STRATA_API strata_status strata_settings_get_info(int64_t index, strata_setting_info *info);

/** Checks a solver's settings before there is a matrix. `normal_form`, unless NULL, receives them
 *  as reports spell them, in one line; it is valid until this thread's next check. */
STRATA_API strata_status strata_settings_check(const char *settings, const char **normal_form);

#endif
