#include "settings/parse.h"

#include "io/decimal.h"
#include "settings/nearest.h"
#include "settings/words.h"
#include "settings/write.h"

#include <string.h>

/* Names for a kind whose solves are exact, and which has no fill. */
typedef struct {
    const char *name;
    strata_precond_kind kind;
} PlainFactorization;

static const PlainFactorization plain_factorizations[] = {
    {"ilu0", STRATA_PRECOND_ILU}, {"ic0", STRATA_PRECOND_IC}, {NULL, STRATA_PRECOND_NONE}};

typedef struct {
    WordReader reader;
    Settings *settings;
    int64_t lines[MAX_SETTINGS]; /* Where each setting was given, or 0. */
    const PlainFactorization *plain;
} Parser;

static bool read_flag(const char *text, double *value)
{
    static const char *const spellings[] = {"false", "true", "no", "yes",     "off",
                                            "on",    "0",    "1",  ".false.", ".true."};
    for (size_t k = 0; k < sizeof spellings / sizeof *spellings; k++) {
        if (strcmp(text, spellings[k]) == 0) {
            *value = (double)(k % 2);
            return true;
        }
    }
    return false;
}

static bool read_choice(const Setting *setting, const char *text, double *value)
{
    for (int64_t k = 0; setting->name_of(k) != NULL; k++) {
        if (strcmp(text, setting->name_of(k)) == 0) {
            *value = (double)k;
            return true;
        }
    }
    return false;
}

static bool read_plain_factorization(Parser *parser, const KeyValue *word, double *value)
{
    for (const PlainFactorization *plain = plain_factorizations; plain->name != NULL; plain++) {
        if (strcmp(word->value, plain->name) == 0 && strcmp(word->key, "precond") == 0) {
            parser->plain = plain;
            *value = plain->kind;
            return true;
        }
    }
    return false;
}

static strata_status read_value(Parser *parser, const Setting *setting, const KeyValue *word,
                                double *value)
{
    const char *text = word->value;
    bool is_valid = false;
    if (setting_has_auto(setting) && strcmp(text, "auto") == 0) {
        *value = setting->initial;
        is_valid = true;
    } else if (setting->type == STRATA_SETTING_FLAG) {
        is_valid = read_flag(text, value);
    } else if (setting->type == STRATA_SETTING_CHOICE) {
        is_valid =
            read_choice(setting, text, value) || read_plain_factorization(parser, word, value);
    } else if (decimal_parse(STRATA_F64, text, strchr(text, '\0'), value) == DECIMAL_OK) {
        return setting_is_in_range(setting, *value)
                   ? STRATA_OK
                   : FAIL_ON_WORD(&parser->reader, "%s is %s; it must be %s", setting->key, text,
                                  setting->range);
    }
    return is_valid ? STRATA_OK
                    : FAIL_ON_WORD(&parser->reader, "%s is \"%s\"; it must be %s%s", setting->key,
                                   text, setting->range, spelling_advice(text));
}

/* In solver=cg, the value tells more than the key does. */
static const char *intended_key(const KeyValue *word)
{
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        double choice = 0;
        if (setting->type == STRATA_SETTING_CHOICE && strcmp(word->value, "auto") != 0 &&
            read_choice(setting, word->value, &choice)) {
            return setting->key;
        }
    }
    return nearest_key(word->key, NULL);
}

static strata_status take_word(Parser *parser, const KeyValue *word)
{
    const WordReader *reader = &parser->reader;
    const Setting *setting = setting_named(word->key);
    if (setting == NULL) {
        return FAIL_ON_WORD(reader, "there is no setting \"%s\"; the nearest is %s%s", word->key,
                            intended_key(word), spelling_advice(word->key));
    }
    if (word->value[0] == '\0' || strchr(word->value, '=') != NULL) {
        return FAIL_ON_WORD(reader, "%s needs = and one value, which must be %s%s", setting->key,
                            setting->range, spelling_advice(word->value));
    }
    double value = 0;
    TRY(read_value(parser, setting, word, &value));
    const double before = setting_get(parser->settings, setting);
    setting_put(parser->settings, setting, value);
    int64_t *line = &parser->lines[setting - setting_at(0)];
    if (*line != 0 && setting_get(parser->settings, setting) != before) {
        return FAIL_ON_WORD(reader, "%s is given twice, as %s and as %s; keep one", setting->key,
                            setting_value_text(setting, before).text, word->value);
    }
    *line = reader->line;
    parser->settings->spelled |= UINT64_C(1) << (setting - setting_at(0));
    return STRATA_OK;
}

static strata_status refuse_misplaced(const Parser *parser, const Setting *setting)
{
    const Settings *settings = parser->settings;
    const bool of_precond = setting_precond_field(setting) != NULL;
    if (of_precond && settings->precond.kind == AUTO) {
        return FAIL_ON_WORD(&parser->reader, "%s needs a preconditioner; name one with precond%s%s",
                            setting->key, setting->applies_to[0] != '\0' ? ", one of: " : "",
                            setting->applies_to);
    }
    return FAIL_ON_WORD(
        &parser->reader,
        "%s does not apply to %s, only where %s is one of: %s; the nearest key that does is %s",
        setting->key,
        of_precond ? precond_title(settings->precond.kind)
                   : strata_method_name((strata_method)settings->method),
        of_precond ? "precond" : "method", setting->applies_to,
        nearest_key(setting->key, settings));
}

static strata_status check_plain_factorization(const Parser *parser)
{
    const PrecondSettings *precond = &parser->settings->precond;
    if (parser->plain == NULL || (precond->fill == 0 && precond->sweeps == 0)) {
        return STRATA_OK;
    }
    return FAIL(
        STRATA_ERROR_ARGUMENT,
        "precond=%s is exact, in the matrix's order and without fill; for %s, use precond=%s",
        parser->plain->name, precond->fill != 0 ? "precond.fill" : "precond.sweeps",
        strata_precond_kind_name(parser->plain->kind));
}

/* Whether a key applies is known only after the last word, since their order does not matter. */
static strata_status parse(const char *text, bool has_solver, Settings *settings)
{
    Parser parser = {.settings = settings};
    TRY(words_begin(text, &parser.reader));
    KeyValue word;
    TRY(words_next(&parser.reader, &word));
    while (word.key[0] != '\0') {
        TRY(take_word(&parser, &word));
        TRY(words_next(&parser.reader, &word));
    }
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        parser.reader.line = parser.lines[k];
        if (parser.lines[k] != 0 && !has_solver && setting->offset < offsetof(Settings, precond)) {
            return FAIL_ON_WORD(&parser.reader,
                                "%s is a solver's setting, and does not apply to a preconditioner "
                                "alone, whose keys start with precond",
                                setting->key);
        }
        if (parser.lines[k] != 0 && !setting_applies(setting, settings)) {
            return refuse_misplaced(&parser, setting);
        }
    }
    return check_plain_factorization(&parser);
}

strata_status settings_parse(const char *text, Settings *settings)
{
    return parse(text, true, settings);
}

strata_status precond_settings_parse(const char *text, PrecondSettings *precond)
{
    Settings settings = settings_with_precond(*precond);
    TRY(parse(text, false, &settings));
    *precond = settings.precond;
    return STRATA_OK;
}

strata_status strata_settings_check(const char *settings, const char **normal_form)
{
    static _Thread_local SettingsText latest;
    if (normal_form != NULL) {
        *normal_form = NULL;
    }
    REQUIRE_GIVEN(settings);
    Settings parsed = settings_default();
    TRY(settings_parse(settings, &parsed));
    if (normal_form != NULL) {
        settings_write(&parsed, &latest);
        *normal_form = latest.text;
    }
    return STRATA_OK;
}
