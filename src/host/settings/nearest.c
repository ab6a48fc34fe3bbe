#include "settings/nearest.h"

#include "settings/words.h"

#include <string.h>

/* Shorter words are part of too many keys to mean anything. */
enum { LEAST_TELLING_PART = 4 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, by the rows of Wagner and Fischer's table (1974). */
static size_t edit_distance(const char *word, const char *key)
{
    const size_t length = strlen(word);
    size_t row[MAX_WORD_BYTES + 1] = {0};
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *key != '\0'; key++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (word[j - 1] != *key);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* A word may lack the key's prefix, or be only a part of it. */
static size_t distance_to(const Setting *setting, const char *word)
{
    const char *field = setting_precond_field(setting);
    const bool is_part = strlen(word) >= LEAST_TELLING_PART && strstr(setting->key, word) != NULL;
    const size_t whole = smaller(edit_distance(word, setting->key), is_part ? 2 : SIZE_MAX);
    return field != NULL ? smaller(whole, edit_distance(word, field)) : whole;
}

const char *nearest_key(const char *key, const Settings *settings)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        const size_t distance = distance_to(setting, key);
        if (distance < least && (settings == NULL || setting_applies(setting, settings))) {
            nearest = setting->key;
            least = distance;
        }
    }
    return nearest;
}
