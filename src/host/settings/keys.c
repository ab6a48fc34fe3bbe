#include "settings/keys.h"

#include "settings/table.h"

#include <stdio.h>
#include <string.h>

static const char own_name[] = "precond";

const char *part_name(int index)
{
    return index == 0 ? "precond.first" : "precond.second";
}

/* What follows the name in a key that is it or lies under it: "", or from a dot on. Or NULL. */
static const char *after_name(const char *name, const char *key)
{
    const size_t length = strlen(name);
    const bool matches =
        strncmp(key, name, length) == 0 && (key[length] == '.' || key[length] == '\0');
    return matches ? key + length : NULL;
}

static Key joined(const char *first, const char *between, const char *last)
{
    Key key;
    snprintf(key.text, sizeof key.text, "%s%s%s", first, between, last);
    return key;
}

Key outer_key(const char *part, const char *key)
{
    const char *rest = after_name(own_name, key);
    if (part[0] == '\0') {
        return joined("", "", key);
    }
    return rest != NULL ? joined(part, "", rest) : joined(part, ".", key);
}

Key inner_key(const char *part, const char *key)
{
    const char *rest = after_name(part, key);
    if (part[0] == '\0' || rest == NULL) {
        return joined("", "", part[0] == '\0' ? key : "");
    }
    const Setting *setting =
        rest[0] == '.' && after_name(own_name, rest + 1) == NULL ? setting_named(rest + 1) : NULL;
    return setting != NULL && setting_suits_part(setting) ? joined("", "", setting->key)
                                                          : joined(own_name, "", rest);
}

int part_over(const char *key)
{
    for (int index = 0; index < PARTS; index++) {
        const char *rest = after_name(part_name(index), key);
        if (rest != NULL && rest[0] == '.') {
            return index;
        }
    }
    return -1;
}
