#include "settings/parse.h"

#include "io/decimal.h"
#include "settings/keys.h"
#include "settings/nearest.h"
#include "settings/parts.h"
#include "settings/write.h"

#include <string.h>

/* Names for a kind whose solves are exact, and which has no fill. */
typedef struct {
    const char *name;
    strata_precond_kind kind;
} PlainFactorization;

static const PlainFactorization plain_factorizations[] = {
    {"ilu0", STRATA_PRECOND_ILU}, {"ic0", STRATA_PRECOND_IC}, {NULL, STRATA_PRECOND_NONE}};

/* Reads the words of the outermost solver, or of one part. */
typedef struct {
    const char *text;
    const char *part; /* As in keys.h. */
    int depth;
    bool has_solver;
    Settings *settings;

    WordReader reader;
    int64_t lines[MAX_SETTINGS]; /* Where each setting was given, or 0, */
    int64_t part_lines[PARTS];   /* and a word under each part. */
    const PlainFactorization *plain;
} Parser;

static Key key_of(const Parser *parser, const char *key)
{
    return outer_key(parser->part, key);
}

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

/* That of a part is checked when the part's own words are read. */
static bool read_plain_factorization(Parser *parser, const Setting *setting, const char *text,
                                     double *value)
{
    const Setting *own_kind = setting_named("precond");
    for (const PlainFactorization *plain = plain_factorizations; plain->name != NULL; plain++) {
        if (strcmp(text, plain->name) == 0 && setting->name_of == own_kind->name_of) {
            parser->plain = setting == own_kind ? plain : parser->plain;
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
        is_valid = read_choice(setting, text, value) ||
                   read_plain_factorization(parser, setting, text, value);
    } else if (decimal_parse(STRATA_F64, text, strchr(text, '\0'), value) == DECIMAL_OK) {
        return setting_is_in_range(setting, *value)
                   ? STRATA_OK
                   : FAIL_ON_WORD(&parser->reader, "%s is %s; it must be %s", word->key, text,
                                  setting->range);
    }
    return is_valid ? STRATA_OK
                    : FAIL_ON_WORD(&parser->reader, "%s is \"%s\"; it must be %s%s", word->key,
                                   text, setting->range, spelling_advice(text));
}

/* In solver=cg, the value tells more than the key does. */
static Key intended_key(const Parser *parser, const char *key, const char *value)
{
    const Setting *nearest = setting_named(nearest_key(key, NULL, parser->depth > 0));
    double choice = 0;
    const bool suits_value =
        nearest->type == STRATA_SETTING_CHOICE && read_choice(nearest, value, &choice);
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL && !suits_value; k++) {
        if (setting->type == STRATA_SETTING_CHOICE && strcmp(value, "auto") != 0 &&
            read_choice(setting, value, &choice)) {
            return key_of(parser, setting->key);
        }
    }
    return key_of(parser, nearest->key);
}

static strata_status take_word(Parser *parser, const KeyValue *word)
{
    const WordReader *reader = &parser->reader;
    const Key key = inner_key(parser->part, word->key);
    if (key.text[0] == '\0') {
        return STRATA_OK;
    }
    if (part_over(key.text) >= 0) {
        parser->part_lines[part_over(key.text)] = reader->line;
        return STRATA_OK;
    }
    const Setting *setting = setting_named(key.text);
    if (setting == NULL) {
        return FAIL_ON_WORD(reader, "there is no setting \"%s\"; the nearest is %s%s", word->key,
                            intended_key(parser, key.text, word->value).text,
                            spelling_advice(word->key));
    }
    if (word->value[0] == '\0' || strchr(word->value, '=') != NULL) {
        return FAIL_ON_WORD(reader, "%s needs = and one value, which must be %s%s", word->key,
                            setting->range, spelling_advice(word->value));
    }
    double value = 0;
    TRY(read_value(parser, setting, word, &value));
    const double before = setting_get(parser->settings, setting);
    setting_put(parser->settings, setting, value);
    int64_t *line = &parser->lines[setting - setting_at(0)];
    if (*line != 0 && setting_get(parser->settings, setting) != before) {
        return FAIL_ON_WORD(reader, "%s is given twice, as %s and as %s; keep one", word->key,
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
    const Key key = key_of(parser, setting->key);
    const Key decisive = key_of(parser, of_precond ? "precond" : "method");
    if (of_precond && settings->precond.kind == AUTO) {
        return FAIL_ON_WORD(
            &parser->reader, "%s needs a preconditioner; name one with %s%s%s", key.text,
            decisive.text, setting->applies_to[0] != '\0' ? ", one of: " : "", setting->applies_to);
    }
    if (of_precond && precond_has_parts(settings->precond.kind)) {
        return FAIL_ON_WORD(
            &parser->reader,
            "%s does not apply to %s itself; a part's keys go under its name, as in %s", key.text,
            precond_title(settings->precond.kind),
            outer_key(key_of(parser, part_name(0)).text, setting->key).text);
    }
    return FAIL_ON_WORD(
        &parser->reader,
        "%s does not apply to %s, only where %s is one of: %s; the nearest key that does is %s",
        key.text,
        of_precond ? precond_title(settings->precond.kind)
                   : strata_method_name((strata_method)settings->method),
        decisive.text, setting->applies_to,
        key_of(parser, nearest_key(setting->key, settings, parser->depth > 0)).text);
}

static strata_status check_given(Parser *parser, const Setting *setting, int64_t line)
{
    const bool of_solver = setting->offset < offsetof(Settings, precond);
    const bool is_method = setting == setting_named("method");
    parser->reader.line = line;
    if (of_solver && !parser->has_solver) {
        return FAIL_ON_WORD(&parser->reader,
                            "%s is a solver's setting, and does not apply to a preconditioner "
                            "alone, whose keys start with precond",
                            setting->key);
    }
    if (of_solver && !is_method && parser->depth > 0 &&
        parser->settings->method == STRATA_METHOD_AUTO) {
        return FAIL_ON_WORD(&parser->reader, "%s needs an inner solve; name one with %s",
                            key_of(parser, setting->key).text, key_of(parser, "method").text);
    }
    return setting_applies(setting, parser->settings) ? STRATA_OK
                                                      : refuse_misplaced(parser, setting);
}

static strata_status check_plain_factorization(const Parser *parser)
{
    const PrecondSettings *precond = &parser->settings->precond;
    if (parser->plain == NULL || (precond->fill == 0 && precond->sweeps == 0)) {
        return STRATA_OK;
    }
    const Key key = key_of(parser, "precond");
    return FAIL(STRATA_ERROR_ARGUMENT,
                "%s=%s is exact, in the matrix's order and without fill; for %s.%s, use %s=%s",
                key.text, parser->plain->name, key.text, precond->fill != 0 ? "fill" : "sweeps",
                key.text, strata_precond_kind_name(parser->plain->kind));
}

/* Whether a key applies is known only after the last word, since their order does not matter. */
static strata_status read_own_words(Parser *parser)
{
    TRY(words_begin(parser->text, &parser->reader));
    KeyValue word;
    TRY(words_next(&parser->reader, &word));
    while (word.key[0] != '\0') {
        TRY(take_word(parser, &word));
        TRY(words_next(&parser->reader, &word));
    }
    const bool has_parts = parser->part_lines[0] != 0 || parser->part_lines[1] != 0 ||
                           precond_has_parts(parser->settings->precond.kind);
    REQUIRE(parser->depth < DEEPEST_PART || !has_parts,
            "%s cannot have parts of its own, as parts nest at most %d deep", parser->part,
            DEEPEST_PART);
    const Setting *setting = NULL;
    for (int64_t k = 0; (setting = setting_at(k)) != NULL; k++) {
        TRY(parser->lines[k] != 0 ? check_given(parser, setting, parser->lines[k]) : STRATA_OK);
    }
    const Settings *settings = parser->settings;
    REQUIRE(parser->depth == 0 || (settings->max_iterations != 0 && settings->rtol < 1),
            "the inner solve of %s would do nothing; it needs an iteration, and an rtol below 1",
            parser->part);
    return check_plain_factorization(parser);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than DEEPEST_PART. */
static strata_status parse(Parser *parser)
{
    TRY(read_own_words(parser));
    PrecondSettings *precond = &parser->settings->precond;
    for (int index = 0; index < PARTS; index++) {
        const Setting *row = setting_named(part_name(index));
        if (parser->part_lines[index] == 0 && parser->lines[row - setting_at(0)] == 0) {
            continue;
        }
        TRY(check_given(parser, row, parser->part_lines[index]));
        const Key name = key_of(parser, row->key);
        Settings settings = settings_default();
        TRY(parse(&(Parser){.text = parser->text,
                            .part = name.text,
                            .depth = parser->depth + 1,
                            .has_solver = true,
                            .settings = &settings}));
        REQUIRE(part_settings_store(&settings, &precond->parts[index]),
                "the settings under %s are past the limit of %d bytes", name.text,
                PART_WORDS_BYTES - 1);
    }
    return require_fitting_method(parser->part, parser->settings->method, precond);
}

strata_status settings_parse(const char *text, Settings *settings)
{
    return parse(&(Parser){.text = text, .part = "", .has_solver = true, .settings = settings});
}

strata_status precond_settings_parse(const char *text, PrecondSettings *precond)
{
    Settings settings = settings_with_precond(*precond);
    TRY(parse(&(Parser){.text = text, .part = "", .settings = &settings}));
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
