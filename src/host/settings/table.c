#include "settings/table.h"

#include "core/arguments.h"

#include <string.h>

static const struct {
    const char *name;
    const char *title;
} kinds[] = {
#define KIND(name, title) {#name, title},
#include "settings/kinds.def"
#undef KIND
};

/* ilu0 and ic0 are ilu and ic with exact solves and no fill. */
static const char kind_range[] = "one of: auto ilu0 ic0"
#define KIND(name, title) " " #name
#include "settings/kinds.def"
#undef KIND
    ;

static const char *const methods[] = {"auto",   "cg",     "bicgstab", "gmres",
                                      "fgmres", "minres", "cocg"};
static const char method_range[] = "one of: auto cg bicgstab gmres fgmres minres cocg";

static const char *kind_name(int64_t kind)
{
    return (uint64_t)kind < sizeof kinds / sizeof *kinds ? kinds[kind].name : NULL;
}

static const char *method_name(int64_t method)
{
    return (uint64_t)method < sizeof methods / sizeof *methods ? methods[method] : NULL;
}

static const char *smoother_name(int64_t smoother)
{
    static const char *const names[] = {"jacobi", "chebyshev", "ilu"};
    return (uint64_t)smoother < sizeof names / sizeof *names ? names[smoother] : NULL;
}

static const char *cycle_name(int64_t cycle)
{
    static const char *const names[] = {"v", "w"};
    return (uint64_t)cycle < sizeof names / sizeof *names ? names[cycle] : NULL;
}

static const char *ordering_name(int64_t ordering)
{
    static const char *const names[] = {"natural", "amd", "dissection", "given"};
    return (uint64_t)ordering < sizeof names / sizeof *names ? names[ordering] : NULL;
}

static const char *matching_name(int64_t matching)
{
    static const char *const names[] = {"none", "product"};
    return (uint64_t)matching < sizeof names / sizeof *names ? names[matching] : NULL;
}

static const char *form_name(int64_t form)
{
    static const char *const names[] = {"triangular", "diagonal"};
    return (uint64_t)form < sizeof names / sizeof *names ? names[form] : NULL;
}

static const char *complement_name(int64_t complement)
{
    static const char *const names[] = {"given", "diagonal", "product", "commutator"};
    return (uint64_t)complement < sizeof names / sizeof *names ? names[complement] : NULL;
}

static const char *weights_name(int64_t weights)
{
    static const char *const names[] = {"sum", "diagonal"};
    return (uint64_t)weights < sizeof names / sizeof *names ? names[weights] : NULL;
}

#define KEY(field) #field, offsetof(Settings, field)

#define FLAG STRATA_SETTING_FLAG, 0, 1, NULL, "true or false", 0, "false"
#define CHOICE(name_of, range) STRATA_SETTING_CHOICE, 0, INFINITY, name_of, range
#define COUNT_FROM(a) STRATA_SETTING_COUNT, a, INFINITY, NULL, "a whole number, at least " #a
#define COUNT_IN(a, b) STRATA_SETTING_COUNT, a, b, NULL, "a whole number from " #a " to " #b
#define NUMBER STRATA_SETTING_NUMBER, -INFINITY, INFINITY, NULL, "a finite number"
#define NUMBER_FROM(a) STRATA_SETTING_NUMBER, a, INFINITY, NULL, "a finite number, at least " #a
#define NUMBER_IN(a, b) STRATA_SETTING_NUMBER, a, b, NULL, "a number from " #a " to " #b

#define DEFAULT(value) value, #value
#define DEFAULT_AUTO AUTO, "auto"

#define ALL ""
#define FACTORIZATIONS "ilu ic dilu"
#define COMPLETE "cholesky ldl lu direct"
#define PIVOTED "jacobi " FACTORIZATIONS
#define WITH_PARTS "schur cpr"

// clang-format off
static const Setting table[] = {
    {KEY(method), CHOICE(method_name, method_range), STRATA_METHOD_AUTO, "auto", ALL,
     "The Krylov method."},
    {KEY(rtol), NUMBER_FROM(0), DEFAULT_AUTO, ALL,
     "Stop once the norm of b - A x is at most rtol times that of b. auto is 1e-8, or 1e-5 in f32."},
    {KEY(atol), NUMBER_FROM(0), DEFAULT(0), ALL,
     "Stop also once the norm of b - A x is at most atol."},
    {KEY(max_iterations), COUNT_FROM(0), DEFAULT_AUTO, ALL,
     "Give up after so many, over all attempts. auto is 10000 + 20 sqrt(rows)."},
    {KEY(restart), COUNT_IN(1, 1000), DEFAULT(30), "auto gmres fgmres",
     "The size of GMRES's basis. If neither it nor the method is given, it is lengthened before "
     "giving up."},
    {KEY(use_guess), FLAG, ALL,
     "Start from the x that is passed in, and not from 0."},
    {KEY(guess_history), COUNT_IN(0, 16), DEFAULT(0), ALL,
     "Keep so many earlier solutions, and start from their best combination. Each takes two vectors."},
    {KEY(scaled_stop), FLAG, ALL,
     "Go on past convergence while the scaled residual gives cause for a warning, as an automatic "
     "preconditioner always does."},
    {KEY(without_graphs), FLAG, ALL,
     "Launch each kernel, and capture no CUDA graph. The result is the same."},

    {"precond", offsetof(Settings, precond.kind), CHOICE(kind_name, kind_range), DEFAULT_AUTO, ALL,
     "The preconditioner. One that is named is used as named, or the solve fails."},
    {KEY(precond.fill), COUNT_FROM(0), DEFAULT(0), "ilu ic",
     "Keep fill up to this level. Fill that arises past level 64 is refused."},
    {KEY(precond.fill_limit), COUNT_FROM(1), DEFAULT_AUTO, "ilu ic",
     "Refuse fill that takes the factors past so many entries. auto is 20 times A's, and at least "
     "10 million."},
    {KEY(precond.relaxation), NUMBER_IN(0, 1), DEFAULT(0), "dilu",
     "Move this share of what elimination drops to the pivots. At 1, M has A's row sums."},
    {KEY(precond.sweeps), COUNT_IN(0, 100), DEFAULT(0), FACTORIZATIONS,
     "Apply each factor by so many Jacobi sweeps. 0 is an exact solve."},
    {KEY(precond.degree), COUNT_IN(1, 100), DEFAULT(3), "chebyshev",
     "The polynomial's degree, which is its products with A."},
    {KEY(precond.lowest_eigenvalue), NUMBER_IN(1e-6, 0.9), DEFAULT_AUTO, "chebyshev",
     "The polynomial is fitted from this share of the largest eigenvalue upwards. auto is 0.5 / "
     "(degree + 1)^2."},
    {KEY(precond.unknowns_per_node), COUNT_IN(1, 2147483647), DEFAULT_AUTO, PIVOTED " amg cpr",
     "So many consecutive rows are one node's unknowns. auto is the matrix's block size. Above 1, "
     "jacobi and the factorizations go by blocks, and their auto takes only a size that was stated."},
    {KEY(precond.strength), NUMBER_IN(0, 1), DEFAULT_AUTO, "amg",
     "A coupling over this share of its row's strongest may join two rows. auto is 0.35, or with "
     "near-null vectors 0.08."},
    {KEY(precond.smoother), CHOICE(smoother_name, "one of: auto jacobi chebyshev ilu"),
     DEFAULT_AUTO, "amg",
     "The smoother. auto is chebyshev if A is symmetric, and otherwise jacobi."},
    {KEY(precond.smoother_degree), COUNT_IN(1, 20), DEFAULT_AUTO, "amg",
     "Its iterations before and after each coarse correction. auto is 1 on the finest level and 2 "
     "below it, or 1 for ilu."},
    {KEY(precond.cycle), CHOICE(cycle_name, "one of: v w"), CYCLE_V, "v", "amg",
     "A W-cycle visits each coarser level twice as often. It takes fewer iterations, and longer ones."},
    {KEY(precond.ordering), CHOICE(ordering_name, "one of: auto natural amd dissection given"),
     DEFAULT_AUTO, "ilu ic " COMPLETE,
     "The order of elimination. auto is natural for ilu and ic. For the others it is the one that is "
     "given on the matrix, or else the cheaper of amd and dissection."},
    {KEY(precond.matching), CHOICE(matching_name, "one of: auto none product"), DEFAULT_AUTO,
     "ilu ic ldl lu direct",
     "product scales A, and puts the entries with the largest product on its diagonal. auto is none "
     "for ilu and ic, and otherwise product."},
    {KEY(precond.refactorizations), COUNT_FROM(0), DEFAULT(0), COMPLETE,
     "How many updates you expect. With many, a slower analysis pays."},
    {KEY(precond.augmented), FLAG, "direct",
     "Factor the augmented system of damped least squares. It is stable whatever the pivots, but "
     "takes more memory, and ignores matching and store_f32."},
    {"precond.first", offsetof(Settings, precond.parts[0].kind), CHOICE(kind_name, kind_range),
     DEFAULT_AUTO, WITH_PARTS,
     "The part for field 0, or for cpr's pressures. auto is amg, or chebyshev for a mass matrix. Its "
     "own settings go under its name, as in precond.first.smoother=ilu."},
    {"precond.second", offsetof(Settings, precond.parts[1].kind), CHOICE(kind_name, kind_range),
     DEFAULT_AUTO, WITH_PARTS,
     "The part for the Schur complement, or for cpr's whole matrix. auto follows "
     "precond.complement, and for cpr is ilu."},
    {KEY(precond.form), CHOICE(form_name, "one of: auto triangular diagonal"), DEFAULT_AUTO, "schur",
     "M's shape by blocks. diagonal is symmetric, but takes about twice the iterations. auto is "
     "diagonal under minres and cg, and otherwise triangular."},
    {KEY(precond.complement),
     CHOICE(complement_name, "one of: auto given diagonal product commutator"), DEFAULT_AUTO, "schur",
     "What stands in for the Schur complement. auto is the Schur matrix if one is given, and "
     "otherwise follows from the block of field 0."},
    {KEY(precond.pressure), COUNT_IN(0, 31), DEFAULT(0), "cpr",
     "Which of a node's unknowns is the pressure, counting from 0."},
    {KEY(precond.weights), CHOICE(weights_name, "one of: sum diagonal"), WEIGHTS_SUM, "sum", "cpr",
     "How a node's equations make its pressure equation. sum adds them. diagonal weights them to "
     "cancel the node's other unknowns, whatever their scales."},
    {KEY(precond.store_f32), FLAG, FACTORIZATIONS " chebyshev amg " COMPLETE " " WITH_PARTS,
     "Keep the entries that an apply reads in f32. Vectors and sums keep A's type. Parts that are "
     "left to auto follow it."},
    {KEY(precond.relative_shift), NUMBER, DEFAULT(0), PIVOTED,
     "Build M from A plus this times its diagonal."},
    {KEY(precond.absolute_shift), NUMBER, DEFAULT(0), PIVOTED,
     "Build M from A plus this times the identity."},
    {KEY(precond.imaginary_shift), NUMBER, DEFAULT(0), "jacobi ilu dilu amg",
     "Build M from a complex A plus i times this times the identity. For waves it damps multigrid's "
     "copy of A."},
    {KEY(precond.grow_shift), FLAG, FACTORIZATIONS,
     "While a pivot is bad, factor again with a larger relative shift."},
    {KEY(precond.insert_diagonal), FLAG, PIVOTED,
     "Count a missing diagonal entry as a stored zero."},
    {KEY(precond.pivot_threshold), NUMBER_FROM(0), DEFAULT(0), PIVOTED,
     "Replace a pivot of smaller magnitude by this, with its own sign."},
    {KEY(precond.relative_threshold), NUMBER_FROM(0), DEFAULT(0), PIVOTED,
     "The same threshold for each row apart, as a share of the largest magnitude in that row of A."},
    {KEY(precond.transposed_use), FLAG, ALL,
     "Prepare at once for transposed applies."},
    {KEY(precond.block_width), COUNT_IN(1, 2147483647), DEFAULT(1), ALL,
     "Prepare at once for blocks of so many columns. Above 1, any width is ready."},
};
// clang-format on

enum { SETTING_COUNT = sizeof table / sizeof *table };
_Static_assert(sizeof table <= MAX_SETTINGS * sizeof *table, "raise MAX_SETTINGS");

const Setting *setting_at(int64_t index)
{
    return index >= 0 && index < SETTING_COUNT ? &table[index] : NULL;
}

const Setting *setting_named(const char *key)
{
    for (const Setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        if (strcmp(setting->key, key) == 0) {
            return setting;
        }
    }
    return NULL;
}

bool setting_was_spelled(const Settings *settings, const char *key)
{
    return (settings->spelled >> (setting_named(key) - table) & 1) != 0;
}

double setting_get(const Settings *settings, const Setting *setting)
{
    const void *field = (const char *)settings + setting->offset;
    if (setting->type == STRATA_SETTING_FLAG) {
        return *(const bool *)field;
    }
    return setting->type == STRATA_SETTING_NUMBER ? *(const double *)field
                                                  : (double)*(const int64_t *)field;
}

/* A count past 2^63 is as good as no limit. */
void setting_put(Settings *settings, const Setting *setting, double value)
{
    void *field = (char *)settings + setting->offset;
    if (setting->type == STRATA_SETTING_FLAG) {
        *(bool *)field = value != 0;
    } else if (setting->type == STRATA_SETTING_NUMBER) {
        *(double *)field = value;
    } else {
        *(int64_t *)field = value < 0x1p63 ? (int64_t)value : INT64_MAX;
    }
}

bool setting_is_in_range(const Setting *setting, double value)
{
    return isfinite(value) && value >= setting->least && value <= setting->most &&
           (setting->type == STRATA_SETTING_NUMBER || value == floor(value));
}

bool setting_has_auto(const Setting *setting)
{
    return strcmp(setting->initial_text, "auto") == 0;
}

const char *setting_precond_field(const Setting *setting)
{
    static const char prefix[] = "precond.";
    return strncmp(setting->key, prefix, strlen(prefix)) == 0 ? setting->key + strlen(prefix)
                                                              : NULL;
}

static bool has_word(const char *words, const char *word)
{
    while (*words != '\0') {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool applies_to(const Setting *setting, const char *name)
{
    return name != NULL && (setting->applies_to[0] == '\0' || has_word(setting->applies_to, name));
}

bool setting_applies(const Setting *setting, const Settings *settings)
{
    return applies_to(setting, setting_precond_field(setting) != NULL
                                   ? kind_name(settings->precond.kind)
                                   : method_name(settings->method));
}

bool setting_suits_part(const Setting *setting)
{
    return setting->offset >= offsetof(Settings, precond) ||
           has_word("method rtol max_iterations restart", setting->key);
}

bool precond_has_setting(int64_t kind, const char *key)
{
    return applies_to(setting_named(key), kind_name(kind));
}

Settings settings_default(void)
{
    Settings settings = {0};
    for (const Setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        setting_put(&settings, setting, setting->initial);
    }
    return settings;
}

Settings settings_with_precond(PrecondSettings precond)
{
    Settings settings = settings_default();
    settings.precond = precond;
    return settings;
}

bool precond_settings_equal(const PrecondSettings *first, const PrecondSettings *second)
{
    const Settings a = {.precond = *first};
    const Settings b = {.precond = *second};
    for (const Setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        if (setting_get(&a, setting) != setting_get(&b, setting)) {
            return false;
        }
    }
    return strcmp(first->parts[0].words, second->parts[0].words) == 0 &&
           strcmp(first->parts[1].words, second->parts[1].words) == 0;
}

const char *precond_title(int64_t kind)
{
    return kinds[kind].title;
}

const char *strata_precond_kind_name(strata_precond_kind kind)
{
    return kind_name(kind);
}

const char *strata_method_name(strata_method method)
{
    return method_name(method);
}

int64_t strata_settings_count(void)
{
    return SETTING_COUNT;
}

strata_status strata_settings_get_info(int64_t index, strata_setting_info *info)
{
    TRY(check_range(index, SETTING_COUNT - 1, "index"));
    const Setting *setting = &table[index];
    const strata_setting_info result = {.key = setting->key,
                                        .range = setting->range,
                                        .default_value = setting->initial_text,
                                        .applies_to = setting->applies_to,
                                        .help = setting->help,
                                        .type = setting->type};
    return WRITE_STRUCT(info, &result);
}
