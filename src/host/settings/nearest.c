#include "settings/nearest.h"

#include "settings/words.h"

#include <math.h>
#include <string.h>

/* Shorter words are part of too many keys to mean anything. */
enum { LEAST_TELLING_PART = 4 };
/* A longer part is as near to its key as a word with one letter wrong in four. */
static const double distance_of_a_part = 0.25;
static const double prefix_distance = 0.1;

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

/* Per letter, or the shortest key would be nearest to every word that is unlike them all. */
static double distance_between(const char *word, const char *name)
{
    const double distance =
        (double)edit_distance(word, name) / fmax((double)strlen(word), (double)strlen(name));
    const bool is_part = strlen(word) >= LEAST_TELLING_PART && strstr(name, word) != NULL;
    return is_part ? fmin(distance, distance_of_a_part) : distance;
}

/* Prefixes are left out, since they may be missing or misspelled, and many keys share one. */
static const char *last_part(const char *key)
{
    const char *dot = strrchr(key, '.');
    return dot != NULL ? dot + 1 : key;
}

const char *nearest_key(const char *key, const Settings *settings, bool in_part)
{
    const char *nearest = NULL;
    double least = INFINITY;
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        double distance = distance_between(last_part(key), last_part(setting->key));
        /* A word with no prefix is more likely to mean a key with none. */
        distance +=
            strchr(key, '.') == NULL && strchr(setting->key, '.') != NULL ? prefix_distance : 0;
        distance = edit_distance(key, setting->key) == 1 ? 0 : distance;
        const bool could_replace =
            settings == NULL || (setting_applies(setting, settings) &&
                                 (strchr(key, '.') == NULL) == (strchr(setting->key, '.') == NULL));
        if (distance < least && could_replace && (!in_part || setting_suits_part(setting))) {
            nearest = setting->key;
            least = distance;
        }
    }
    return nearest;
}
