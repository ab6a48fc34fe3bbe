/* Every setting: its field here, and its row in table.c. Checking, the command's flags, PETSc's
 * options and the manual all read that table. */
#ifndef STRATA_SETTINGS_TABLE_H
#define STRATA_SETTINGS_TABLE_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <strata/settings.h>
#include <strata/solver.h>

/* The value "auto", for a setting whose default depends on the problem. */
enum { AUTO = -1 };

enum { SMOOTHER_JACOBI, SMOOTHER_CHEBYSHEV, SMOOTHER_ILU };
enum { CYCLE_V, CYCLE_W };
enum { ORDERING_NATURAL, ORDERING_AMD, ORDERING_DISSECTION, ORDERING_GIVEN };
enum { MATCHING_NONE, MATCHING_PRODUCT };
enum { FORM_TRIANGULAR, FORM_DIAGONAL };
enum { COMPLEMENT_GIVEN, COMPLEMENT_DIAGONAL, COMPLEMENT_PRODUCT, COMPLEMENT_COMMUTATOR };
enum { WEIGHTS_SUM, WEIGHTS_DIAGONAL };

enum { PARTS = 2, PART_WORDS_BYTES = 512 };

/* A part of a preconditioner, such as precond.first. parts.h reads and writes it. */
typedef struct {
    int64_t kind;
    bool varies;                  /* It is an inner solve, or has one within it. */
    char words[PART_WORDS_BYTES]; /* Its other settings, as the text of a solver of its own. */
} PartSettings;

/* A flag is a bool, a number a double, and a count or a choice an int64_t. */
typedef struct {
    int64_t kind; /* A strata_precond_kind, or AUTO. */
    int64_t fill;
    int64_t fill_limit;
    double relaxation;
    int64_t sweeps;
    int64_t degree;
    double lowest_eigenvalue;
    int64_t unknowns_per_node;
    double strength;
    int64_t smoother;
    int64_t smoother_degree;
    int64_t cycle;
    int64_t ordering;
    int64_t matching;
    int64_t refactorizations;
    bool augmented;
    bool store_f32;
    double absolute_shift;
    double imaginary_shift;
    double relative_shift;
    bool grow_shift;
    bool insert_diagonal;
    double pivot_threshold;
    double relative_threshold;
    bool transposed_use;
    int64_t block_width;
    int64_t form;
    int64_t complement;
    int64_t pressure;
    int64_t weights;
    PartSettings parts[PARTS];
} PrecondSettings;

typedef struct {
    int64_t method; /* A strata_method. */
    double rtol;
    double atol;
    int64_t max_iterations;
    int64_t restart;
    bool use_guess;
    int64_t guess_history;
    bool scaled_stop;
    bool without_graphs;
    PrecondSettings precond;
    uint64_t spelled; /* A bit for each row of the table that a text has given. */
} Settings;

typedef struct {
    const char *key;
    size_t offset; /* In Settings. */
    strata_setting_type type;
    double least;
    double most;
    const char *(*name_of)(int64_t choice); /* NULL past the last. */
    const char *range;                      /* All that in words. */
    double initial;
    const char *initial_text;
    const char *applies_to; /* The names of methods, or for a precond.* of kinds. "" is all. */
    const char *help;
} Setting;

enum { LONGEST_RESTART = 1000 }; /* One thread rotates the Hessenberg matrix. */

enum { MAX_SETTINGS = 64 }; /* The bits of `spelled`. */

/* NULL past the last, and for an unknown key. */
const Setting *setting_at(int64_t index);
const Setting *setting_named(const char *key);

/* Whether a text has given it. */
bool setting_was_spelled(const Settings *settings, const char *key);

/* Every type of value passes as a double. */
double setting_get(const Settings *settings, const Setting *setting);
void setting_put(Settings *settings, const Setting *setting, double value);

bool setting_is_in_range(const Setting *setting, double value);

/* Whether it may be "auto", which is then its default. */
bool setting_has_auto(const Setting *setting);

/* The key without "precond.", or NULL if it does not start so. */
const char *setting_precond_field(const Setting *setting);

/* Whether it applies to the method, or to the kind of preconditioner, that the settings name. */
bool setting_applies(const Setting *setting, const Settings *settings);

/* Whether a part may have it. Of a solver's settings, an inner solve has only a few. */
bool setting_suits_part(const Setting *setting);

bool precond_has_setting(int64_t kind, const char *key);

Settings settings_default(void);

/* The defaults for a solver, with this preconditioner. */
Settings settings_with_precond(PrecondSettings precond);

bool precond_settings_equal(const PrecondSettings *first, const PrecondSettings *second);

/* What messages call a kind. */
const char *precond_title(int64_t kind);

#endif
