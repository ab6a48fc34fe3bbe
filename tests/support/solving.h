/* Running a solve, and holding its report to account. */
#ifndef STRATA_TESTS_SOLVING_H
#define STRATA_TESTS_SOLVING_H

#include "support/objects.h"

enum { METHODS = 5 };

/* Options with each method in turn, from CG for run = 0. */
strata_solver_options method_options(int run);

/* The same, with the automatic choice last. */
enum { ALL_METHODS = METHODS + 1 };
strata_solver_options any_method(int run);

/* A solver for each of those in turn, first with no preconditioner and then with its own choice. */
enum { ALL_SOLVERS = 2 * ALL_METHODS };
strata_solver *any_solver(strata_matrix *matrix, int run, strata_solver_options options);

/* A solver that the text describes, destroyed after the test. */
strata_solver *solver_from(strata_matrix *matrix, const char *settings);

/* A strata_apply_fn whose `user` is a matrix. */
int32_t apply_user_matrix(void *user, const void *x, void *y);

/* A monitor that stops the solve at its fifth iteration. */
int32_t stop_at_five(void *user, int64_t iteration, double residual);

typedef struct {
    strata_solve_report report;
    Value *x;
} Solution;

/* Solves in device memory, where x starts as `guess`, or as NaN if that is NULL. */
Solution solve(strata_solver *solver, const Value *b, const Value *guess, int64_t n);

/* With new objects for the matrix and its preconditioner. */
Solution solve_with(HostCsr csr, strata_precond_kind kind, strata_solver_options options,
                    const Value *b);

/* |b - A x| / |b|, on the host. */
double true_residual(HostCsr csr, const Value *b, const Value *x);

double default_rtol(void);

/* A gallery problem's matrix, on the host. In a complex type it has phases, which vary so slowly
 * that a constant stays nearly null. */
HostCsr gallery_csr(const char *name, int64_t size);

/* The same with no phases. */
HostCsr real_gallery_csr(const char *name, int64_t size);

/* On a square grid, with these couplings along its two axes. It is so weakly dominant that a solver
 * which chooses for itself starts with multigrid. */
HostCsr diffusion(int32_t edge, double along_x, double along_y);

#define ASSERT_REASON(solution, wanted) \
    ck_assert_msg((solution).report.reason == (wanted), \
                  "the solve ended with %s after %lld iterations at %g, not with %s [%s]", \
                  strata_reason_name((solution).report.reason), \
                  (long long)(solution).report.iterations, (solution).report.relative_residual, \
                  strata_reason_name(wanted), description())

#endif
