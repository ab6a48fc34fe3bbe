#include "settings_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 64, HELP_BYTES = 512, MESSAGE_BYTES = 2048 };

/* The options that are older than their keys. They answer to the regular name too. */
static const struct {
    const char *key;
    const char *name;
} short_names[] = {
    {"max_iterations", "max-iters"},
    {"without_graphs", "no-graphs"},
    {"precond.relative_shift", "shift"},
};

static strata_setting_info info_at(int64_t index)
{
    strata_setting_info info = {.size = sizeof info};
    strata_settings_get_info(index, &info);
    return info;
}

static Option option_for(strata_setting_info info, char *name, char *help)
{
    static const char *const values[] = {[STRATA_SETTING_FLAG] = NULL,
                                         [STRATA_SETTING_COUNT] = "N",
                                         [STRATA_SETTING_NUMBER] = "X",
                                         [STRATA_SETTING_CHOICE] = "NAME"};
    const char *dot = strchr(info.key, '.');
    snprintf(name, NAME_BYTES, "%s", dot != NULL ? dot + 1 : info.key);
    for (char *next = name; (next = strchr(next, '_')) != NULL;) {
        *next = '-';
    }
    int used = snprintf(help, HELP_BYTES, "%s", info.help);
    if (info.type == STRATA_SETTING_CHOICE) {
        used += snprintf(help + used, HELP_BYTES - (size_t)used, " It is %s.", info.range);
    }
    if (info.type != STRATA_SETTING_FLAG) {
        used +=
            snprintf(help + used, HELP_BYTES - (size_t)used, " Default: %s.", info.default_value);
    }
    if (info.applies_to[0] != '\0') {
        snprintf(help + used, HELP_BYTES - (size_t)used, " For: %s.", info.applies_to);
    }
    Option option = {.name = name, .value = values[info.type], .help = help};
    for (size_t k = 0; k < sizeof short_names / sizeof *short_names; k++) {
        if (strcmp(info.key, short_names[k].key) == 0) {
            option.name = short_names[k].name;
            option.alias = name;
        }
    }
    return option;
}

const Option *settings_options(void)
{
    static Option options[MAX_OPTIONS + 1];
    static char names[MAX_OPTIONS][NAME_BYTES];
    static char helps[MAX_OPTIONS][HELP_BYTES];
    for (int k = 0; k < strata_settings_count() && k < MAX_OPTIONS && options[k].name == NULL;
         k++) {
        options[k] = option_for(info_at(k), names[k], helps[k]);
    }
    return options;
}

static Outcome copy_file(const char *path, FILE *text)
{
    static char content[STRATA_SETTINGS_MAX_BYTES + 1];
    FILE *file = fopen(input_path(path), "rb");
    const size_t bytes = file != NULL ? fread(content, 1, sizeof content, file) : 0;
    const int fault = file == NULL || ferror(file) ? errno : 0;
    if (file != NULL) {
        fclose(file);
    }
    if (fault != 0) {
        return COMPLAIN(BAD_INPUT, "cannot read %s: %s", path, strerror(fault));
    }
    if (memchr(content, '\0', bytes) != NULL) {
        return COMPLAIN(BAD_INPUT, "%s is not plain text; save UTF-16 text as UTF-8", path);
    }
    fwrite(content, 1, bytes, text);
    return SUCCEEDED;
}

static bool is_zero(const char *text)
{
    char *end = NULL;
    return strtod(text, &end) == 0 && end != text && *end == '\0';
}

/* Scripts pass --restart whatever the method, and a zero whatever the preconditioner. In text, and
 * beside it, both would be errors. */
static bool has_no_effect(const Invocation *invocation, strata_setting_info info, const char *value)
{
    if (option_text(invocation, "settings") != NULL) {
        return false;
    }
    if (strcmp(info.key, "restart") == 0) {
        const char *method = option_text(invocation, "method");
        char word[MESSAGE_BYTES];
        snprintf(word, sizeof word, "restart=%s", value);
        return method != NULL && strcasestr(info.applies_to, method) == NULL &&
               strata_settings_check(word, NULL) == STRATA_OK;
    }
    return strchr(info.key, '.') != NULL && strcmp(info.default_value, "0") == 0 && is_zero(value);
}

static Outcome add_option(const Invocation *invocation, int index, FILE *text)
{
    const strata_setting_info info = info_at(index);
    const char *name = settings_options()[index].name;
    const char *given = option_text(invocation, name);
    if (given == NULL) {
        return SUCCEEDED;
    }
    const char *value = info.type == STRATA_SETTING_FLAG ? "true" : given + strspn(given, " \t");
    /* It must stay one value, and not become more words or a comment. */
    if (value[0] == '\0' || strpbrk(value, " \t\v\f\r\n#=") != NULL) {
        return COMPLAIN(BAD_INPUT, "--%s is \"%s\"; it must be %s", name, given, info.range);
    }
    if (strcmp(name, "max-iters") == 0 && is_zero(value)) {
        return COMPLAIN(BAD_INPUT, "--max-iters is %s; it must be at least 1", value);
    }
    if (!has_no_effect(invocation, info, value)) {
        fprintf(text, " %s=%s", info.key, value);
    }
    return SUCCEEDED;
}

static Outcome join_settings(const Invocation *invocation, FILE *text)
{
    for (int k = 0; settings_options()[k].name != NULL; k++) {
        STEP(add_option(invocation, k, text));
    }
    if (option_text(invocation, "guess") != NULL) {
        fputs(" use_guess=true", text);
    }
    return SUCCEEDED;
}

/* The option for the key that `word` starts with, or NULL. */
static const char *option_for_word(const char *word, size_t length)
{
    for (int k = 0; settings_options()[k].name != NULL; k++) {
        const char *key = info_at(k).key;
        if (strlen(key) == length && strncmp(word, key, length) == 0) {
            return settings_options()[k].name;
        }
    }
    return NULL;
}

/* The library's message speaks of keys, where the user wrote options. */
static Outcome complain_of_options(const char *cause)
{
    char message[MESSAGE_BYTES] = "";
    size_t used = 0;
    for (const char *word = cause; *word != '\0' && used < sizeof message;) {
        const size_t length = strcspn(word, " ,;=");
        const char *name = option_for_word(word, length);
        const int after = word[length] == '=' && name != NULL ? ' ' : word[length];
        char *end = message + used;
        used += (size_t)(name != NULL ? snprintf(end, sizeof message - used, "--%s%c", name, after)
                                      : snprintf(end, sizeof message - used, "%.*s%c", (int)length,
                                                 word, after));
        word += length + (word[length] != '\0');
    }
    return COMPLAIN(BAD_INPUT, "%s", message);
}

/* The options are the last line of a text that has several. */
static Outcome complain_of_text(const char *text, strata_status status)
{
    int lines = 1;
    for (const char *end = text; (end = strpbrk(end, "\r\n")) != NULL; end++) {
        lines += strncmp(end, "\r\n", 2) != 0;
    }
    char last_line[NAME_BYTES];
    const size_t length =
        (size_t)snprintf(last_line, sizeof last_line, "line %d of the settings: ", lines);
    const char *message = strata_error_message();
    return strncmp(message, last_line, length) == 0 ? complain_of_options(message + length)
                                                    : outcome_of(status);
}

/* --settings comes first, so that the lines in messages are its own. */
static Outcome write_text(const Invocation *invocation, const char *given, FILE *text)
{
    if (given != NULL && given[0] == '@') {
        STEP(copy_file(given + 1, text));
        fputc('\n', text);
    } else if (given != NULL) {
        if (strchr(given, '=') == NULL && access(given, F_OK) == 0) {
            return COMPLAIN(BAD_INPUT, "--settings takes a file as @%s", given);
        }
        fprintf(text, "%s%s", given, strpbrk(given, "#\r\n") != NULL ? "\n" : "");
    }
    return join_settings(invocation, text);
}

Outcome read_settings(const Invocation *invocation, const char **settings)
{
    const char *given = option_text(invocation, "settings");
    char *joined = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&joined, &bytes);
    Outcome outcome = text != NULL ? write_text(invocation, given, text) : SUCCEEDED;
    if (text == NULL || fclose(text) != 0) {
        outcome = COMPLAIN(NOT_SOLVED, "out of host memory for the settings");
    }
    const strata_status status =
        outcome == SUCCEEDED ? strata_settings_check(joined, settings) : STRATA_OK;
    if (status != STRATA_OK) {
        outcome = given != NULL ? complain_of_text(joined, status)
                                : complain_of_options(strata_error_message());
    }
    free(joined);
    return outcome;
}

SettingValue setting_value(const char *settings, const char *key, const char *otherwise)
{
    SettingValue value;
    snprintf(value.text, sizeof value.text, "%s", otherwise);
    const size_t key_length = strlen(key);
    for (const char *word = settings; *word != '\0'; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (strncmp(word, key, key_length) == 0 && word[key_length] == '=') {
            snprintf(value.text, sizeof value.text, "%.*s", (int)(length - key_length - 1),
                     word + key_length + 1);
        }
        word += length;
    }
    return value;
}
