#include "settings.h"

#include "placement.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* A GPU takes about as long to smooth this many rows as a message takes to arrive. */
enum { USUAL_RANK_ROWS = 20000 };

static const char *const backends[] = {"auto", "gpu", "cpu"};

/* One of the library's settings that belongs to a preconditioner. */
typedef struct {
    strata_setting_info info;
    char name[2 * VALUE_BYTES];
} Option;

/* False for a solver's setting, since PETSc is the solver here. */
static bool find_option(const Settings *settings, int index, Option *option)
{
    static const char prefix[] = "precond";
    option->info = (strata_setting_info){.size = sizeof option->info};
    if (strata_settings_get_info(index, &option->info) != STRATA_OK ||
        strncmp(option->info.key, prefix, strlen(prefix)) != 0) {
        return false;
    }
    const char *rest = option->info.key + strlen(prefix);
    snprintf(option->name, sizeof option->name, "%s%s", settings->stem,
             *rest == '.' ? rest + 1 : "type");
    return true;
}

static int setting_count(void)
{
    return (int)PetscMin(strata_settings_count(), MOST_SETTINGS);
}

Settings settings_default(const char *stem, const char *default_kind)
{
    return (Settings){.stem = stem,
                      .default_kind = default_kind,
                      .backend = STRATA_BACKEND_AUTO,
                      .device = -1,
                      .rank_rows = USUAL_RANK_ROWS};
}

strata_context_options settings_place(const Settings *settings)
{
    int64_t device = settings->device;
    if (device == -1 && settings->backend != STRATA_BACKEND_CPU) {
        int rank = 0;
        int size = 1;
        MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
        MPI_Comm_size(PETSC_COMM_WORLD, &size);
        device = device_for_rank(rank, size, strata_device_count());
    }
    return (strata_context_options){.size = sizeof(strata_context_options),
                                    .backend = (strata_backend)settings->backend,
                                    .use_device = device != -1,
                                    .device = device != -1 ? device : 0};
}

/* The fewest of 15 or 17 digits that read back. */
static void print_real(double number, char *value)
{
    snprintf(value, VALUE_BYTES, "%.15g", number);
    if (strtod(value, NULL) != number) {
        snprintf(value, VALUE_BYTES, "%.17g", number);
    }
    char *comma = strchr(value, ','); /* From the application's locale. */
    if (comma != NULL) {
        *comma = '.';
    }
}

/* Leaves `value` empty for zero and for false. As in the library's structs, they mean "not set". */
static PetscErrorCode read_value(OptionItems PetscOptionsObject, const Option *option, char *value,
                                 PetscBool *given)
{
    const char *name = option->name;
    const char *help = option->info.help;
    PetscBool flag = PETSC_FALSE;
    PetscInt count = 0;
    PetscReal real = 0;
    PetscFunctionBegin;
    switch (option->info.type) {
    case STRATA_SETTING_FLAG:
        PetscCall(PetscOptionsBool(name, help, NULL, flag, &flag, given));
        break;
    case STRATA_SETTING_COUNT:
        PetscCall(PetscOptionsInt(name, help, NULL, count, &count, given));
        break;
    case STRATA_SETTING_NUMBER:
        PetscCall(PetscOptionsReal(name, help, NULL, real, &real, given));
        break;
    default:
        PetscCall(
            PetscOptionsString(name, option->info.range, NULL, "", value, VALUE_BYTES, given));
        PetscCheck(strpbrk(value, " \t\r\n#=") == NULL, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
                   "Strata: %s is \"%s\"; it must be %s", name, value, option->info.range);
    }
    if (flag) {
        snprintf(value, VALUE_BYTES, "true");
    } else if (count != 0 || real != 0) {
        print_real((double)count + (double)real, value);
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* One of the plug-in's own. */
static Option own_option(const Settings *settings, const char *name)
{
    Option option = {0};
    snprintf(option.name, sizeof option.name, "%s%s", settings->stem, name);
    return option;
}

static PetscErrorCode read_text(OptionItems PetscOptionsObject, Settings *settings)
{
    char text[TEXT_BYTES] = "";
    PetscBool given = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsString(own_option(settings, "settings").name,
                                 "Settings as text, such as precond=ilu", NULL, "", text,
                                 sizeof text, &given));
    PetscCheck(strlen(text) + 1 < sizeof text, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "Strata: %ssettings is past the limit of %d characters", settings->stem,
               TEXT_BYTES - 2);
    if (given) {
        memcpy(settings->text, text, sizeof text);
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode settings_read(OptionItems PetscOptionsObject, Settings *settings, bool *changed)
{
    const Settings before = *settings;
    PetscFunctionBegin;
    PetscOptionsHeadBegin(PetscOptionsObject, "Strata options");
    PetscCall(read_text(PetscOptionsObject, settings));
    for (int k = 0; k < setting_count(); k++) {
        Option option;
        char value[VALUE_BYTES] = "";
        PetscBool given = PETSC_FALSE;
        if (find_option(settings, k, &option)) {
            PetscCall(read_value(PetscOptionsObject, &option, value, &given));
        }
        if (given) {
            memcpy(settings->values[k], value, sizeof value);
        }
    }
    PetscCall(PetscOptionsEList(own_option(settings, "backend").name, "Where to compute", NULL,
                                backends, 3, backends[settings->backend], &settings->backend,
                                NULL));
    PetscCall(PetscOptionsInt(
        own_option(settings, "device").name,
        "The CUDA device for a host matrix; -1 spreads a node's ranks over its GPUs", NULL,
        settings->device, &settings->device, NULL));
    PetscCall(PetscOptionsBoundedInt(
        own_option(settings, "rank_rows").name,
        "Multigrid's levels move to fewer ranks, so that each has about so many rows", NULL,
        settings->rank_rows, &settings->rank_rows, NULL, 1));
    PetscOptionsHeadEnd();
    *changed = memcmp(&before, settings, sizeof before) != 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The library is the judge: it refuses a key that is given twice, or that does not apply. */
static void add_if_accepted(SettingsText *text, const char *key, const char *value)
{
    const size_t used = strlen(text->words);
    snprintf(text->words + used, sizeof text->words - used, " %s=%s", key, value);
    if (strata_settings_check(text->words, NULL) != STRATA_OK) {
        text->words[used] = '\0';
    }
}

void settings_add_default(SettingsText *text, const char *key, PetscInt value)
{
    char digits[VALUE_BYTES];
    print_real((double)value, digits);
    add_if_accepted(text, key, digits);
}

PetscErrorCode settings_join(const Settings *settings, SettingsText *text)
{
    char *words = text->words;
    const char *normal_form = NULL;
    bool names_kind = false;
    PetscFunctionBegin;
    size_t used = (size_t)snprintf(words, sizeof text->words, "%s%s", settings->text,
                                   strchr(settings->text, '#') != NULL ? "\n" : "");
    for (int k = 0; k < setting_count() && used < sizeof text->words; k++) {
        Option option;
        if (settings->values[k][0] != '\0' && find_option(settings, k, &option)) {
            used += (size_t)snprintf(words + used, sizeof text->words - used, " %s=%s",
                                     option.info.key, settings->values[k]);
            names_kind |= strcmp(option.info.key, "precond") == 0;
        }
    }
    if (!names_kind && settings->text[0] == '\0') {
        snprintf(words + used, sizeof text->words - used, " precond=%s", settings->default_kind);
    } else {
        add_if_accepted(text, "precond", settings->default_kind);
    }
    STRATA_CALL(strata_settings_check(words, &normal_form));
    PetscCall(PetscStrncpy(words, normal_form, sizeof text->words));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The word that starts with `start` and then has one of `ends`, or the end of the text. */
static const char *find_word(const SettingsText *text, const char *start, const char *ends)
{
    for (const char *word = text->words; *word != '\0'; word += strspn(word, " ")) {
        if (strncmp(word, start, strlen(start)) == 0 && strchr(ends, word[strlen(start)]) != NULL) {
            return word;
        }
        word += strcspn(word, " ");
    }
    return NULL;
}

bool settings_say(const SettingsText *text, const char *word)
{
    return find_word(text, word, " ") != NULL;
}

/* The text has a point, whatever the application's locale has. */
double settings_number(const SettingsText *text, const char *key, double usual)
{
    const char *word = find_word(text, key, "=");
    if (word == NULL) {
        return usual;
    }
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    const char *digits = word + strlen(key) + 1;
    char *end = NULL;
    const double number = strtod_l(digits, &end, plain);
    freelocale(plain);
    return end > digits ? number : usual;
}

void settings_remove(SettingsText *text, const char *key)
{
    char *word = (char *)find_word(text, key, "=");
    if (word != NULL) {
        memset(word, ' ', strcspn(word, " "));
    }
}

PetscErrorCode settings_view(const Settings *settings, PetscViewer viewer)
{
    PetscFunctionBegin;
    if (settings->text[0] != '\0') {
        PetscCall(
            PetscViewerASCIIPrintf(viewer, "  %ssettings %s\n", settings->stem, settings->text));
    }
    for (int k = 0; k < setting_count(); k++) {
        Option option;
        if (!find_option(settings, k, &option)) {
            continue;
        }
        const bool is_default_kind =
            strcmp(option.info.key, "precond") == 0 && settings->text[0] == '\0';
        if (settings->values[k][0] != '\0' || is_default_kind) {
            PetscCall(PetscViewerASCIIPrintf(
                viewer, "  %s %s\n", option.name,
                settings->values[k][0] != '\0' ? settings->values[k] : settings->default_kind));
        }
    }
    if (settings->backend != STRATA_BACKEND_AUTO) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %sbackend %s\n", settings->stem,
                                         backends[settings->backend]));
    }
    if (settings->device != -1) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %sdevice %d\n", settings->stem,
                                         (int)settings->device));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
