/* Flow in a lid-driven cavity on [-1, 1]^2, by Q2-Q1 elements (Elman, Silvester and Wathen 2014).
 * The unknowns are all inner ux, all inner uy, and all pressures, whose constant is a null vector.
 * Each block of A is a sum of Kronecker products of matrices along a line. */
#include "rows.h"
#include "stencil.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_LINE = 5, GAUSS_POINTS = 4, COMPONENTS = 2, MEAN_LENGTH = 26 };

typedef enum { LINEAR, QUADRATIC, QUADRATIC_SLOPE } Basis;

/* The integrals of (w[0] + w[1] t + w[2] t^2) times a test function and a trial function. */
typedef struct {
    Basis test;
    Basis trial;
    double w[3];
} Form;

enum {
    STIFFNESS,
    MASS,
    WIND_ALONG,
    WIND_ACROSS,
    DIVERGENCE,
    MIXED,
    GRADIENT,
    MIXED_BACK,
    PRESSURE_MASS,
    FORMS
};

static const Form forms[FORMS] = {
    [STIFFNESS] = {QUADRATIC_SLOPE, QUADRATIC_SLOPE, {1}},
    [MASS] = {QUADRATIC, QUADRATIC, {1}},
    [WIND_ALONG] = {QUADRATIC, QUADRATIC_SLOPE, {1, 0, -1}},
    [WIND_ACROSS] = {QUADRATIC, QUADRATIC, {0, 2}},
    [DIVERGENCE] = {LINEAR, QUADRATIC_SLOPE, {1}},
    [MIXED] = {LINEAR, QUADRATIC, {1}},
    [GRADIENT] = {QUADRATIC_SLOPE, LINEAR, {1}},
    [MIXED_BACK] = {QUADRATIC, LINEAR, {1}},
    [PRESSURE_MASS] = {LINEAR, LINEAR, {1}},
};

/* A row of a form's matrix along the line. */
typedef struct {
    int32_t first;
    int32_t length;
    double values[LONGEST_LINE];
} Line;

typedef struct {
    int32_t cells;
    double viscosity;
    double wind;          /* 1 or 0. */
    Line (*lines)[FORMS]; /* For each point along the line. */
} Cavity;

static int32_t degree_of(Basis basis)
{
    return basis == LINEAR ? 1 : 2;
}

/* Shape function k at s in [0, 1], on a cell of width h. */
static double shape(Basis basis, int32_t k, double s, double h)
{
    const double values[][3] = {
        [LINEAR] = {1 - s, s},
        [QUADRATIC] = {(1 - s) * (1 - 2 * s), 4 * s * (1 - s), s * (2 * s - 1)},
        [QUADRATIC_SLOPE] = {(4 * s - 3) / h, (4 - 8 * s) / h, (4 * s - 1) / h}};
    return values[basis][k];
}

static double integrate(const Cavity *cavity, Form form, int32_t cell, int32_t test, int32_t trial)
{
    const double h = 2.0 / cavity->cells;
    double sum = 0;
    for (int k = 0; k < GAUSS_POINTS; k++) {
        const double outwards = k < 2 ? -1 : 1;
        const double offset = sqrt((3 + outwards * 2 * sqrt(1.2)) / 7);
        const double s = (1 + (k % 2 == 0 ? -offset : offset)) / 2;
        const double t = (cell + s) * h - 1;
        sum += (18 - outwards * sqrt(30)) / 72 * h * (form.w[0] + t * (form.w[1] + t * form.w[2])) *
               (shape(form.test, test, s, h) * shape(form.trial, trial, s, h));
    }
    return sum;
}

/* A point in the middle of a cell, or at an end of the line, is in one cell alone. */
static void add_cell(const Cavity *cavity, int form, int32_t cell)
{
    const int32_t tests = degree_of(forms[form].test);
    const int32_t trials = degree_of(forms[form].trial);
    for (int32_t i = 0; i <= tests; i++) {
        Line *line = &cavity->lines[tests * cell + i][form];
        line->first = line->length == 0 ? trials * cell : line->first;
        line->length = trials * (cell + 1) + 1 - line->first;
        for (int32_t j = 0; j <= trials; j++) {
            line->values[trials * cell + j - line->first] +=
                integrate(cavity, forms[form], cell, i, j);
        }
    }
}

static int32_t inner_edge(const Cavity *cavity)
{
    return 2 * cavity->cells - 1;
}

static int32_t velocity_count(const Cavity *cavity)
{
    return COMPONENTS * inner_edge(cavity) * inner_edge(cavity);
}

/* A velocity on the boundary is known, and only the lid's ux is not zero. */
static void append_velocity(const Cavity *cavity, int component, Point point, double value,
                            MatrixRow *row)
{
    const int32_t edge = inner_edge(cavity);
    const int32_t x = point.at[0];
    const int32_t y = point.at[1];
    if (x >= 1 && x <= edge && y >= 1 && y <= edge) {
        row_append(row, (component * edge + y - 1) * edge + x - 1, value);
    } else if (component == 0 && y > edge) {
        row->b -= value * (1 - pow((double)x / cavity->cells - 1, 4));
    }
}

static void append_pressures(const Cavity *cavity, int32_t first_column, double factor,
                             const Line *x, const Line *y, MatrixRow *row)
{
    for (int32_t j = 0; j < y->length; j++) {
        for (int32_t i = 0; i < x->length; i++) {
            row_append(row, first_column + (y->first + j) * (cavity->cells + 1) + x->first + i,
                       factor * x->values[i] * y->values[j]);
        }
    }
}

/* The wind is (2y (1 - x^2), -2x (1 - y^2)). */
static void write_momentum_row(const Cavity *cavity, int32_t index, MatrixRow *row)
{
    const int32_t edge = inner_edge(cavity);
    const int component = index / edge / edge;
    const Line *x = cavity->lines[index % edge + 1];
    const Line *y = cavity->lines[index / edge % edge + 1];
    for (int32_t j = 0; j < y[MASS].length; j++) {
        for (int32_t i = 0; i < x[MASS].length; i++) {
            const double diffusion = x[STIFFNESS].values[i] * y[MASS].values[j] +
                                     x[MASS].values[i] * y[STIFFNESS].values[j];
            const double convection = x[WIND_ALONG].values[i] * y[WIND_ACROSS].values[j] -
                                      x[WIND_ACROSS].values[i] * y[WIND_ALONG].values[j];
            append_velocity(cavity, component, (Point){{x[MASS].first + i, y[MASS].first + j}},
                            cavity->viscosity * diffusion + cavity->wind * convection, row);
        }
    }
    append_pressures(cavity, velocity_count(cavity), -1, &x[component == 0 ? GRADIENT : MIXED_BACK],
                     &y[component == 1 ? GRADIENT : MIXED_BACK], row);
}

static void write_continuity_row(const Cavity *cavity, int32_t index, MatrixRow *row)
{
    const int32_t edge = cavity->cells + 1;
    for (int component = 0; component < COMPONENTS; component++) {
        const Line *x = &cavity->lines[index % edge][component == 0 ? DIVERGENCE : MIXED];
        const Line *y = &cavity->lines[index / edge][component == 1 ? DIVERGENCE : MIXED];
        for (int32_t j = 0; j < y->length; j++) {
            for (int32_t i = 0; i < x->length; i++) {
                append_velocity(cavity, component, (Point){{x->first + i, y->first + j}},
                                -x->values[i] * y->values[j], row);
            }
        }
    }
}

static void write_row(const void *cavity, int32_t index, MatrixRow *row)
{
    if (index < velocity_count(cavity)) {
        write_momentum_row(cavity, index, row);
    } else {
        write_continuity_row(cavity, index - velocity_count(cavity), row);
    }
}

/* The pressure's mass matrix, over the viscosity. */
static void write_schur_row(const void *problem, int32_t index, MatrixRow *row)
{
    const Cavity *cavity = problem;
    const int32_t edge = cavity->cells + 1;
    append_pressures(cavity, 0, 1 / cavity->viscosity, &cavity->lines[index % edge][PRESSURE_MASS],
                     &cavity->lines[index / edge][PRESSURE_MASS], row);
}

static bool assemble(const Cavity *cavity, Application *application)
{
    for (int32_t k = 0; k < FORMS * cavity->cells; k++) {
        add_cell(cavity, k % FORMS, k / FORMS);
    }
    const double pressures = pow(cavity->cells + 1, 2);
    const RowSource system = {
        {COMPONENTS * pow(inner_edge(cavity), 2), pressures}, MEAN_LENGTH, cavity, write_row};
    const RowSource schur = {{pressures, 0}, 3 * 3, cavity, write_schur_row};
    if (!rows_assemble(&system, application)) {
        return false;
    }
    if (cavity->wind != 0) {
        return true;
    }
    application->schur = calloc(1, sizeof *application->schur);
    return application->schur != NULL && rows_assemble(&schur, application->schur);
}

static bool make_cavity(Cavity cavity, Application *application)
{
    cavity.lines = calloc(2 * (size_t)cavity.cells + 1, sizeof *cavity.lines);
    const bool made = cavity.lines != NULL && assemble(&cavity, application);
    free(cavity.lines);
    return made;
}

bool make_stokes(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_cavity((Cavity){.cells = size, .viscosity = 1}, application);
}

bool make_oseen(int32_t size, int32_t step, Application *application)
{
    (void)step;
    return make_cavity((Cavity){.cells = size, .viscosity = 0.01, .wind = 1}, application);
}
