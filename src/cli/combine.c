/* strata multiply and strata add: two matrices in, one out. */
#include "interrupt.h"
#include "progress.h"
#include "report.h"

#include <math.h>
#include <string.h>

typedef struct {
    double alpha;
    double beta;
    double tolerance;
} Scalars;

static strata_op op_of(const Invocation *invocation, const char *option)
{
    return option_text(invocation, option) != NULL ? STRATA_TRANSPOSED : STRATA_PLAIN;
}

/* A matrix that is named twice is read once, so it may come from a pipe. */
static Outcome combine(Invocation *invocation, Scalars scalars, strata_matrix **c)
{
    const int second = strcmp(invocation->operands[0], invocation->operands[1]) != 0;
    for (int k = 0; k <= second; k++) {
        strata_csr view;
        STEP(load_matrix(invocation, k, &view));
    }
    const strata_matrix *a = invocation->matrices[0];
    const strata_matrix *b = invocation->matrices[second];
    const strata_op op_a = op_of(invocation, "transpose-a");
    const strata_op op_b = op_of(invocation, "transpose-b");
    if (invocation->command == &add_command) {
        progress_phase("adding");
        return outcome_of(strata_matrix_add(scalars.alpha, op_a, a, scalars.beta, op_b, b, c));
    }
    progress_phase("multiplying");
    return outcome_of(strata_matrix_multiply(scalars.alpha, op_a, a, op_b, b, c));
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
    report_number(&report, "frobenius_norm", properties.frobenius_norm);
    return report_end(&report);
}

static Outcome run_combination(Invocation *invocation)
{
    Scalars scalars = {.alpha = 1, .beta = 1};
    STEP(option_number(invocation, "alpha", -INFINITY, &scalars.alpha));
    STEP(option_number(invocation, "beta", -INFINITY, &scalars.beta));
    STEP(option_number(invocation, "drop", 0, &scalars.tolerance));
    STEP(check_output_option(invocation, "out"));
    clean_up_if_interrupted(invocation);

    strata_matrix *whole = NULL;
    strata_matrix *thinned = NULL;
    Outcome outcome = combine(invocation, scalars, &whole);
    if (outcome == SUCCEEDED && scalars.tolerance > 0) {
        outcome = outcome_of(strata_matrix_drop(whole, scalars.tolerance, &thinned));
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
    {.name = "beta", .value = "BETA", .help = "The factor of B (default 1)."},
    {.name = "alpha", .value = "ALPHA", .help = "The factor of A (default 1)."},
    {.name = "transpose-a", .help = "Use the transpose of A."},
    {.name = "transpose-b", .help = "Use the transpose of B."},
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
