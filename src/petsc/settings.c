#include "settings.h"

typedef enum { REAL, COUNT, FLAG, CHOICE } Form;

/* An option, and its field in the settings: a double, or an integer of either width. */
typedef struct {
    const char *name;
    Form form;
    size_t offset;
    size_t bytes;
    const char *help;
    const char *(*choice_name)(int choice); /* NULL past the last. */
} Option;

enum { MOST_CHOICES = 32 };

static const char *kind_name(int choice)
{
    return strata_precond_kind_name((strata_precond_kind)choice);
}

static const char *backend_name(int choice)
{
    static const char *const names[] = {"auto", "gpu", "cpu", NULL};
    return names[choice];
}

#define FIELD(path) offsetof(Settings, path), sizeof(((Settings *)NULL)->path)

static const Option options[] = {
    {"-pc_strata_type", CHOICE, FIELD(kind), "The preconditioner", kind_name},
    {"-pc_strata_fill", COUNT, FIELD(precond.fill), "The k of ILU(k) or IC(k)", NULL},
    {"-pc_strata_fill_limit", COUNT, FIELD(precond.fill_limit), "The most entries in the factors",
     NULL},
    {"-pc_strata_relaxation", REAL, FIELD(precond.relaxation),
     "DILU: the share of dropped fill that goes to the pivots", NULL},
    {"-pc_strata_sweeps", COUNT, FIELD(precond.sweeps),
     "Jacobi sweeps in place of each triangular solve", NULL},
    {"-pc_strata_degree", COUNT, FIELD(precond.degree), "Chebyshev: the polynomial's degree", NULL},
    {"-pc_strata_unknowns_per_node", COUNT, FIELD(precond.unknowns_per_node),
     "Multigrid: the rows of a node; 0 is the matrix's block size", NULL},
    {"-pc_strata_store_f32", FLAG, FIELD(precond.store_f32), "Keep its entries in single precision",
     NULL},
    {"-pc_strata_absolute_shift", REAL, FIELD(precond.absolute_shift),
     "Build it from A + absolute_shift I", NULL},
    {"-pc_strata_relative_shift", REAL, FIELD(precond.relative_shift),
     "Build it from A + relative_shift diag(A)", NULL},
    {"-pc_strata_grow_shift", FLAG, FIELD(precond.grow_shift),
     "Raise the relative shift while a pivot is bad", NULL},
    {"-pc_strata_pivot_threshold", REAL, FIELD(precond.pivot_threshold),
     "Replace smaller pivots by this", NULL},
    {"-pc_strata_insert_diagonal", FLAG, FIELD(precond.insert_diagonal),
     "Take a missing diagonal entry as a stored zero", NULL},
    {"-pc_strata_backend", CHOICE, FIELD(place.backend), "Where to compute", backend_name},
    {"-pc_strata_device", COUNT, FIELD(place.device),
     "The CUDA device for a host matrix; -1 is the current one", NULL},
};

enum { OPTION_COUNT = sizeof options / sizeof *options };

Settings settings_default(void)
{
    return (Settings){.kind = STRATA_PRECOND_ILU,
                      .precond = {.size = sizeof(strata_precond_options)},
                      .place = {.size = sizeof(strata_context_options), .device = -1}};
}

/* A double holds every value that an integer option can sensibly take. */
static double value_of(Settings settings, const Option *option)
{
    const void *field = (const char *)&settings + option->offset;
    if (option->form == REAL) {
        return *(const double *)field;
    }
    return option->bytes == 8 ? (double)*(const int64_t *)field : *(const int32_t *)field;
}

static PetscErrorCode read_choice(OptionItems PetscOptionsObject, const Option *option,
                                  PetscInt *choice)
{
    const char *names[MOST_CHOICES];
    int count = 0;
    PetscFunctionBegin;
    while (count < MOST_CHOICES && option->choice_name(count) != NULL) {
        names[count] = option->choice_name(count);
        count++;
    }
    PetscCall(PetscOptionsEList(option->name, option->help, NULL, names, count,
                                option->choice_name((int)*choice), choice, NULL));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_option(OptionItems PetscOptionsObject, const Option *option,
                                  Settings *settings)
{
    void *field = (char *)settings + option->offset;
    const double value = value_of(*settings, option);
    PetscFunctionBegin;
    if (option->form == REAL) {
        PetscReal real = (PetscReal)value;
        PetscCall(PetscOptionsReal(option->name, option->help, NULL, real, &real, NULL));
        *(double *)field = real;
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscInt number = (PetscInt)value;
    if (option->form == COUNT) {
        PetscCall(PetscOptionsInt(option->name, option->help, NULL, number, &number, NULL));
    } else if (option->form == FLAG) {
        PetscBool flag = number ? PETSC_TRUE : PETSC_FALSE;
        PetscCall(PetscOptionsBool(option->name, option->help, NULL, flag, &flag, NULL));
        number = flag ? 1 : 0;
    } else {
        PetscCall(read_choice(PetscOptionsObject, option, &number));
    }
    if (option->bytes == 8) {
        *(int64_t *)field = number;
    } else {
        *(int32_t *)field = (int32_t)number;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode settings_read(OptionItems PetscOptionsObject, Settings *settings, bool *changed)
{
    const Settings before = *settings;
    PetscFunctionBegin;
    *changed = false;
    PetscOptionsHeadBegin(PetscOptionsObject, "Strata options");
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        PetscCall(read_option(PetscOptionsObject, option, settings));
        *changed = *changed || value_of(*settings, option) != value_of(before, option);
    }
    PetscOptionsHeadEnd();
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode settings_view(Settings settings, PetscViewer viewer)
{
    PetscFunctionBegin;
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        const double value = value_of(settings, option);
        if (option != options && value == value_of(settings_default(), option)) {
            continue;
        }
        if (option->form == CHOICE) {
            PetscCall(PetscViewerASCIIPrintf(viewer, "  %s %s\n", option->name,
                                             option->choice_name((int)value)));
        } else {
            PetscCall(PetscViewerASCIIPrintf(viewer, "  %s %.10g\n", option->name, value));
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
