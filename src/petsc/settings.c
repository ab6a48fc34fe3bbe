#include "settings.h"

#include <stdio.h>
#include <stdlib.h>

static const char default_kind[] = "ilu";
static const char *const backends[] = {"auto", "gpu", "cpu"};

/* One of the library's settings that belongs to a preconditioner. */
typedef struct {
    strata_setting_info info;
    char name[sizeof "-pc_strata_" + VALUE_BYTES];
} Option;

/* False for a solver's setting, since PETSc is the solver here. */
static bool find_option(int index, Option *option)
{
    static const char prefix[] = "precond";
    option->info = (strata_setting_info){.size = sizeof option->info};
    if (strata_settings_get_info(index, &option->info) != STRATA_OK ||
        strncmp(option->info.key, prefix, strlen(prefix)) != 0) {
        return false;
    }
    const char *rest = option->info.key + strlen(prefix);
    snprintf(option->name, sizeof option->name, "-pc_strata_%s", *rest == '.' ? rest + 1 : "type");
    return true;
}

static int setting_count(void)
{
    return (int)PetscMin(strata_settings_count(), MOST_SETTINGS);
}

Settings settings_default(void)
{
    return (Settings){.backend = STRATA_BACKEND_AUTO, .device = -1};
}

strata_context_options settings_place(const Settings *settings)
{
    return (strata_context_options){.size = sizeof(strata_context_options),
                                    .backend = (strata_backend)settings->backend,
                                    .use_device = settings->device != -1,
                                    .device = settings->device != -1 ? settings->device : 0};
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

static PetscErrorCode read_text(OptionItems PetscOptionsObject, Settings *settings)
{
    char text[TEXT_BYTES] = "";
    PetscBool given = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsString("-pc_strata_settings", "Settings as text, such as precond=ilu",
                                 NULL, "", text, sizeof text, &given));
    PetscCheck(strlen(text) + 1 < sizeof text, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "Strata: -pc_strata_settings is past the limit of %d characters", TEXT_BYTES - 2);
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
        if (find_option(k, &option)) {
            PetscCall(read_value(PetscOptionsObject, &option, value, &given));
        }
        if (given) {
            memcpy(settings->values[k], value, sizeof value);
        }
    }
    PetscCall(PetscOptionsEList("-pc_strata_backend", "Where to compute", NULL, backends, 3,
                                backends[settings->backend], &settings->backend, NULL));
    PetscCall(PetscOptionsInt("-pc_strata_device",
                              "The CUDA device for a host matrix; -1 is the current one", NULL,
                              settings->device, &settings->device, NULL));
    PetscOptionsHeadEnd();
    *changed = memcmp(&before, settings, sizeof before) != 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Adds a word for a key that the user has left alone, if it applies. The library is the judge: it
 * refuses a key that is given twice, or that does not apply. */
static void add_default(JoinedSettings *joined, const char *key, const char *value)
{
    const size_t used = strlen(joined->text);
    snprintf(joined->text + used, sizeof joined->text - used, " %s=%s", key, value);
    if (strata_settings_check(joined->text, NULL) != STRATA_OK) {
        joined->text[used] = '\0';
    }
}

static bool accepts(const JoinedSettings *joined, const char *word)
{
    JoinedSettings tried = *joined;
    const size_t used = strlen(tried.text);
    snprintf(tried.text + used, sizeof tried.text - used, " %s", word);
    return strata_settings_check(tried.text, NULL) == STRATA_OK;
}

void settings_join(const Settings *settings, PetscInt block_size, JoinedSettings *joined)
{
    bool names_kind = false;
    size_t used = (size_t)snprintf(joined->text, sizeof joined->text, "%s%s", settings->text,
                                   strchr(settings->text, '#') != NULL ? "\n" : "");
    for (int k = 0; k < setting_count() && used < sizeof joined->text; k++) {
        Option option;
        if (settings->values[k][0] != '\0' && find_option(k, &option)) {
            used += (size_t)snprintf(joined->text + used, sizeof joined->text - used, " %s=%s",
                                     option.info.key, settings->values[k]);
            names_kind |= strcmp(option.info.key, "precond") == 0;
        }
    }
    if (!names_kind && settings->text[0] == '\0') {
        snprintf(joined->text + used, sizeof joined->text - used, " precond=%s", default_kind);
    } else {
        add_default(joined, "precond", default_kind);
    }
    char size[VALUE_BYTES];
    print_real((double)block_size, size);
    /* The kinds that divide by a diagonal go by blocks only if they are told to. */
    if (block_size > 1 && !accepts(joined, "precond.pivot_threshold=0")) {
        add_default(joined, "precond.unknowns_per_node", size);
    }
}

PetscErrorCode settings_view(const Settings *settings, PetscViewer viewer)
{
    PetscFunctionBegin;
    if (settings->text[0] != '\0') {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  -pc_strata_settings %s\n", settings->text));
    }
    for (int k = 0; k < setting_count(); k++) {
        Option option;
        if (!find_option(k, &option)) {
            continue;
        }
        const bool is_default_kind =
            strcmp(option.info.key, "precond") == 0 && settings->text[0] == '\0';
        if (settings->values[k][0] != '\0' || is_default_kind) {
            PetscCall(PetscViewerASCIIPrintf(viewer, "  %s %s\n", option.name,
                                             settings->values[k][0] != '\0' ? settings->values[k]
                                                                            : default_kind));
        }
    }
    if (settings->backend != STRATA_BACKEND_AUTO) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  -pc_strata_backend %s\n",
                                         backends[settings->backend]));
    }
    if (settings->device != -1) {
        PetscCall(
            PetscViewerASCIIPrintf(viewer, "  -pc_strata_device %d\n", (int)settings->device));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
