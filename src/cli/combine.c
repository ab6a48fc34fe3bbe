/* strata multiply and strata add: two matrices in, one out. */
#include "interrupt.h"
#include "progress.h"
#include "report.h"
#include "types.h"

#include <string.h>

typedef struct {
    double alpha[2]; /* A real and an imaginary part. */
    double beta[2];
    strata_op op_a;
    strata_op op_b;
    double tolerance;
} Formula;

static bool has_complex_factor(const Formula *formula)
{
    return formula->alpha[1] != 0 || formula->beta[1] != 0;
}

static Outcome add(const Formula *formula, const strata_matrix *a, const strata_matrix *b,
                   strata_matrix **c)
{
    progress_phase("adding");
    if (!has_complex_factor(formula)) {
        return outcome_of(strata_matrix_add(formula->alpha[0], formula->op_a, a, formula->beta[0],
                                            formula->op_b, b, c));
    }
    CALL(strata_matrix_add_pattern(formula->op_a, a, formula->op_b, b, c));
    return outcome_of(strata_matrix_add_update_complex(*c, formula->alpha, a, formula->beta, b));
}

static Outcome multiply(const Formula *formula, const strata_matrix *a, const strata_matrix *b,
                        strata_matrix **c)
{
    progress_phase("multiplying");
    if (!has_complex_factor(formula)) {
        return outcome_of(
            strata_matrix_multiply(formula->alpha[0], formula->op_a, a, formula->op_b, b, c));
    }
    CALL(strata_matrix_multiply_pattern(formula->op_a, a, formula->op_b, b, c));
    return outcome_of(strata_matrix_multiply_update_complex(*c, formula->alpha, a, b));
}

/* A matrix that is named twice is read once, so it may come from a pipe. */
static Outcome combine(Invocation *invocation, const Formula *formula, strata_matrix **c)
{
    if (has_complex_factor(formula)) {
        turn_complex(invocation);
    }
    const int second = strcmp(invocation->operands[0], invocation->operands[1]) != 0;
    for (int k = 0; k <= second; k++) {
        strata_csr view;
        STEP(load_matrix(invocation, k, &view));
    }
    STEP(convert_operands(invocation));
    return (invocation->command == &add_command ? add : multiply)(formula, invocation->matrices[0],
                                                                  invocation->matrices[second], c);
}

/* An Inf or a NaN in C is an overflow, unless an operand had one. */
static Outcome check_overflow(const Invocation *invocation)
{
    for (int k = 0; k < MAX_OPERANDS && invocation->matrices[k] != NULL; k++) {
        strata_matrix_properties properties = {.size = sizeof properties};
        CALL(strata_matrix_inspect(invocation->matrices[k], &properties));
        if (!properties.finite) {
            return SUCCEEDED;
        }
    }
    return COMPLAIN(BAD_INPUT, "the result has entries past the range of %s; scale the operands",
                    strata_type_name(invocation->type));
}

static Outcome deliver(const Invocation *invocation, const strata_matrix *c)
{
    strata_csr view = {.size = sizeof view};
    CALL(strata_matrix_view(c, &view));
    strata_matrix_properties properties = {.size = sizeof properties};
    CALL(strata_matrix_inspect(c, &properties));
    if (!properties.finite) {
        STEP(check_overflow(invocation));
    }
    const char *out = option_text(invocation, "out");
    if (out != NULL) {
        progress_phase("writing the result");
        CALL(strata_matrix_write(c, output_path(out), NULL));
    }
    Report report = report_begin(invocation);
    report_count(&report, "rows", view.rows);
    report_count(&report, "cols", view.cols);
    report_count(&report, "nnz", view.nnz);
    report_type(&report, invocation);
    report_number(&report, "frobenius_norm", properties.frobenius_norm);
    return report_end(&report);
}

static Outcome run_combination(Invocation *invocation)
{
    Formula formula = {.alpha = {1}, .beta = {1}};
    STEP(option_complex(invocation, "alpha", formula.alpha));
    STEP(option_complex(invocation, "beta", formula.beta));
    STEP(option_op(invocation, "transpose-a", "conjugate-transpose-a", &formula.op_a));
    STEP(option_op(invocation, "transpose-b", "conjugate-transpose-b", &formula.op_b));
    STEP(option_number(invocation, "drop", 0, &formula.tolerance));
    STEP(check_output_option(invocation, "out"));
    clean_up_if_interrupted(invocation);

    strata_matrix *whole = NULL;
    strata_matrix *thinned = NULL;
    Outcome outcome = combine(invocation, &formula, &whole);
    if (outcome == SUCCEEDED && formula.tolerance > 0) {
        outcome = outcome_of(strata_matrix_drop(whole, formula.tolerance, &thinned));
    }
    if (outcome == SUCCEEDED) {
        outcome = deliver(invocation, thinned != NULL ? thinned : whole);
    }
    strata_matrix_destroy(thinned);
    strata_matrix_destroy(whole);
    return outcome;
}

/* A product takes all but the first. */
static const Option options[] = {
    {.name = "beta", .value = "BETA", .help = "The factor of B, such as 2 or 2-0.5i (default 1)."},
    {.name = "alpha",
     .value = "ALPHA",
     .help = "The factor of A, such as 2 or 2-0.5i (default 1)."},
    {.name = "transpose-a", .help = "Use the transpose of A."},
    {.name = "transpose-b", .help = "Use the transpose of B."},
    {.name = "conjugate-transpose-a", .help = "Use the conjugate transpose of A."},
    {.name = "conjugate-transpose-b", .help = "Use the conjugate transpose of B."},
    {.name = "drop", .value = "TOL", .help = "Leave out entries of magnitude below TOL."},
    {.name = "out", .value = "FILE", .help = "Write C as Matrix Market; - is standard output."},
    {0},
};

const Command multiply_command = {
    .name = "multiply",
    .operands = "A B",
    .operand_count = 2,
    .summary = "Multiply two matrices: C = alpha A B.",
    .options = options + 1,
    .run = run_combination,
};

const Command add_command = {
    .name = "add",
    .operands = "A B",
    .operand_count = 2,
    .summary = "Add two matrices: C = alpha A + beta B.",
    .options = options,
    .run = run_combination,
};
