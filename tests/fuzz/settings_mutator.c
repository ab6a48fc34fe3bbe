/* Changing bytes seldom leaves text that is accepted, so half the mutations add a whole word. */
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <strata/settings.h>
#include <string.h>

#define PICK(list, seed) (list)[(size_t)rand_r(seed) % (sizeof(list) / sizeof *(list))]

/* One of the words of a choice's range, or a number at or near some limit. */
static const char *pick_value(strata_setting_info info, unsigned *seed)
{
    static const char *const numbers[] = {"0",   "1",    "2",      "3",     "16",         "0.5",
                                          "100", "-1e3", "1e-300", "1e300", "2147483647", "auto"};
    if (info.type != STRATA_SETTING_CHOICE) {
        return PICK(numbers, seed);
    }
    const char *blank = strchr(info.range + (size_t)rand_r(seed) % strlen(info.range), ' ');
    return blank != NULL ? blank + 1 : info.default_value;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed)
{
    static const char *const parts[] = {"", "", "precond.first", "precond.second",
                                        "precond.first.second"};
    strata_setting_info info = {.size = sizeof info};
    strata_settings_get_info(rand_r(&seed) % strata_settings_count(), &info);
    const char *part = PICK(parts, &seed);
    const char *value = pick_value(info, &seed);
    const char *own = strncmp(info.key, "precond", strlen("precond")) == 0 ? "precond" : "";
    char word[256];
    const size_t length =
        (size_t)snprintf(word, sizeof word, " %s%s%s=%.*s", *part != '\0' ? part : own,
                         *part != '\0' && *own == '\0' ? "." : "", info.key + strlen(own),
                         (int)strcspn(value, " "), value);
    if (rand_r(&seed) % 2 == 0 || count + length > capacity) {
        return LLVMFuzzerMutate(bytes, count, capacity);
    }
    const size_t kept = rand_r(&seed) % 8 == 0 ? 0 : count;
    memcpy(bytes + kept, word, length);
    return kept + length;
}
