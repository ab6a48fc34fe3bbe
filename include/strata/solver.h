/* Krylov solvers for A x = b. */
#ifndef STRATA_SOLVER_H
#define STRATA_SOLVER_H

#include <strata/precond.h>

/** A method and its work vectors, for any number of solves. */
typedef struct strata_solver strata_solver;

/** The Krylov method. BiCGSTAB and both kinds of GMRES are preconditioned on the right. A real
 *  matrix is Hermitian if it is symmetric. */
typedef enum strata_method {
    STRATA_METHOD_AUTO = 0,     /**< Chosen from the matrix, and changed if it does badly. */
    STRATA_METHOD_CG = 1,       /**< For Hermitian, definite A and M. */
    STRATA_METHOD_BICGSTAB = 2, /**< For any A, in little memory; it can break down. */
    STRATA_METHOD_GMRES = 3,    /**< For any A; its residual never grows. */
    STRATA_METHOD_FGMRES = 4,   /**< GMRES for an M that varies, in twice the memory. */
    STRATA_METHOD_MINRES = 5,   /**< For Hermitian A, and Hermitian positive definite M. */
    STRATA_METHOD_COCG = 6      /**< For complex symmetric A and M; it can break down. */
} strata_method;

/** Why a solve ended. */
typedef enum strata_reason {
    STRATA_REASON_NOT_RUN = 0, /**< The call failed, and zeroed the report. */
    /** The recomputed |b - A x| <= max(rtol |b|, atol), in 2-norms. */
    STRATA_REASON_CONVERGED = 1,
    STRATA_REASON_ITERATION_LIMIT = 2, /**< `max_iterations` ran out. */
    STRATA_REASON_STAGNATION = 3,      /**< The residual has stopped falling, or all but. */
    STRATA_REASON_BREAKDOWN = 4,       /**< The method met a divisor that is zero, or all but. */
    STRATA_REASON_INDEFINITE = 5,      /**< CG met an indefinite A or M, or MINRES such an M. */
    STRATA_REASON_NON_FINITE = 6,      /**< A NaN or an Inf is in the input, or arose. */
    STRATA_REASON_STOPPED = 7          /**< The monitor asked to stop. */
} strata_reason;

/** Sees the method's estimate of |b - A x| / |b| at the start (iteration 0) and after each
 *  iteration. A non-zero result stops the solve. It must not use the solver. */
typedef int32_t (*strata_monitor_fn)(void *user, int64_t iteration, double relative_residual);

/** A strata_monitor_fn that is also told the column, from 0. A non-zero result stops that column
 *  alone. Each column's calls come in order, interleaved with those of the others. */
typedef int32_t (*strata_column_monitor_fn)(void *user, int64_t column, int64_t iteration,
                                            double relative_residual);

/** Writes y = A x, or y = M^-1 x, for vectors in device memory that do not overlap. Its work must
 *  be on the context's stream, or ordered with it. A non-zero result fails the solve. It may use
 *  the context's other objects, but not the solver. */
typedef int32_t (*strata_apply_fn)(void *user, const void *x, void *y);

/** Replaces `count` host values by their sums over all ranks, with the same bits on each, as
 *  MPI_Allreduce does in place. A complex sum comes as two. A non-zero result fails the solve. */
typedef int32_t (*strata_sum_fn)(void *user, double *values, int64_t count);

/** A matrix that the caller applies, or one rank's rows of it. */
typedef struct strata_operator {
    int64_t size;
    int64_t rows; /**< The length of this rank's vectors, which may be 0. */
    strata_apply_fn apply;
    strata_sum_fn sum; /**< NULL if there is one rank. */
    void *user;        /**< For `apply` and `sum`. */
} strata_operator;

/** How to solve. */
typedef struct strata_solver_options {
    int64_t size;
    strata_method method;
    int32_t use_guess; /**< Non-zero: start from the x passed in. Zero: x is not read. */
    double rtol;       /**< Default 1e-8; 1e-5 in f32 and c64. For `atol` alone, give DBL_MIN. */
    double atol;       /**< Default 0. */
    int64_t max_iterations; /**< Default 10000 + 20 sqrt(rows), for all methods tried together. */
    int64_t restart; /**< GMRES's basis size, at most 1000. Default 30, which the automatic choice
                        may lengthen. */
    strata_monitor_fn monitor;
    strata_apply_fn precondition; /**< In place of a strata_precond. */
    void *user;                   /**< For either monitor and `precondition`. */
    /** Non-zero: never capture a CUDA graph. CUDA fails another thread's cudaDeviceSynchronize
     *  during a capture. */
    int32_t without_graphs;
    int32_t reserved;
    /** Non-zero: the monitor sees the same residuals, but only when the solve next waits for the
     *  device, so that it costs no time. A stop then comes up to 135 iterations late. */
    int64_t monitor_may_lag;
    strata_column_monitor_fn column_monitor; /**< In place of `monitor`. */
} strata_solver_options;

/** How a solve went. The method and preconditioner are those of its last attempt. Its pointers
 *  last until the solver solves again or is destroyed. */
typedef struct strata_solve_report {
    int64_t size;
    int32_t converged;                /**< 1 or 0. */
    strata_reason reason;             /**< Why it ended. */
    strata_method method;             /**< The method that ran; never AUTO. */
    strata_precond_kind precond_kind; /**< The kind of preconditioner; NONE for a callback. */
    int64_t iterations;               /**< Those of all attempts. */
    double residual;                  /**< |b - A x|, recomputed from the x that is returned. */
    double relative_residual;         /**< `residual` over |b|, or 0 for b = 0. */
    int64_t fill;                     /**< The preconditioner's level of fill. */
    double relative_shift;            /**< The relative shift with which it was built. */
    int64_t replaced_pivots;          /**< In the preconditioner. */
    int64_t inserted_diagonals;       /**< Likewise. */
    const strata_precond *precond;    /**< The preconditioner, or NULL. */
    const char *account;              /**< What ran and why, in words. */
    const char *advice;               /**< What to try next, or "" after convergence. */
    /** What finally ran, as text. A solver that is made from it skips the search. It names the
     *  preconditioner unless that, or A, is a callback. */
    const char *settings;
    /** |D^-1 (b - A x)| / |D^-1 b|, where D holds each row's largest magnitude. Unlike the plain
     *  residual, it does not overlook rows of small entries. D is the identity for a callback. */
    double scaled_residual;
    double null_share; /**< The share of |b| that lay in the stated null space, and was left out. */
    /** Why x may not be what you want even if the solve converged, or "". */
    const char *warning;
    /** 1 if the solve failed and then found that A is singular, with b outside its range. */
    int64_t inconsistent;
} strata_solve_report;

/** Makes a solver. Each solve uses the values that `matrix` and `precond` have by then; `precond`
 *  may come from another matrix of the same size. If it is NULL, and there is no callback, the
 *  solver sets up its own from the present values, keeps it up to date, and moves to a stronger one
 *  when the rate of convergence says that it will pay. */
STRATA_API strata_status strata_solver_create(strata_matrix *matrix, strata_precond *precond,
                                              const strata_solver_options *options,
                                              strata_solver **solver);

/** Makes a solver for an operator of the caller's. A NULL `precond` is the identity, and the
 *  automatic method is GMRES, or FGMRES with a `precondition` callback.
 *
 *  With a `sum`, all ranks solve together, with the same options but for the monitor. They call
 *  their callbacks in the same order and get the same verdict. If a pivot is bad on one, or any
 *  callback but `sum` fails there, the solve fails on all. */
STRATA_API strata_status strata_solver_create_matrix_free(strata_context *context, strata_type type,
                                                          const strata_operator *matrix,
                                                          strata_precond *precond,
                                                          const strata_solver_options *options,
                                                          strata_solver **solver);

/** strata_solver_create with settings as text, such as "method=cg precond=amg rtol=1e-10". Its
 *  words override the same fields of `options`, which may be NULL. If they name a preconditioner,
 *  `precond` must be NULL: the solver makes that one, and keeps it up to date. */
STRATA_API strata_status strata_solver_create_from_settings(strata_matrix *matrix,
                                                            strata_precond *precond,
                                                            const strata_solver_options *options,
                                                            const char *settings,
                                                            strata_solver **solver);

/** strata_solver_create_matrix_free with settings as text. They cannot name a preconditioner, since
 *  there is no matrix to make it from: pass one as `precond`. */
STRATA_API strata_status strata_solver_create_matrix_free_from_settings(
    strata_context *context, strata_type type, const strata_operator *matrix,
    strata_precond *precond, const strata_solver_options *options, const char *settings,
    strata_solver **solver);

/** Frees a solver. */
STRATA_API void strata_solver_destroy(strata_solver *solver);

/** Changes `use_guess` for the solves that follow. */
STRATA_API strata_status strata_solver_set_use_guess(strata_solver *solver, int32_t use_guess);

/** Solves A x = b and waits for the result. b and x must not overlap. Not converging is no error:
 *  the call returns STRATA_OK, and `report` says so. x is then the iterate with the least
 *  residual, with two exceptions. A monitor's stop gives the last iterate. So does the iteration
 *  limit for CG or MINRES with a preconditioner of your choice, unless they have lost a digit. */
STRATA_API strata_status strata_solver_solve(strata_solver *solver, strata_memory memory,
                                             const void *b, void *x, strata_solve_report *report);

/** Solves A^T x = b, with the transpose of the same preconditioner. The first such solve makes
 *  their transposed copies. Callbacks are refused. Nothing is conjugated: for A^H, give
 *  STRATA_CONJUGATE_TRANSPOSED to strata_solver_solve_block. */
STRATA_API strata_status strata_solver_solve_transposed(strata_solver *solver, strata_memory memory,
                                                        const void *b, void *x,
                                                        strata_solve_report *report);

/** Solves op(A) X = B for `width` columns, which are laid out as in strata_matrix_apply_block. Up
 *  to eight at a time share each pass over A and the preconditioner. Each has its own iterations
 *  and verdict, as if it were solved alone. `reports` is an array of `width`, of which only the
 *  first needs its `size` set. A monitor sees every column. */
STRATA_API strata_status strata_solver_solve_block(strata_solver *solver, strata_op op,
                                                   strata_memory memory, strata_layout layout,
                                                   int64_t width, const void *b, int64_t ldb,
                                                   void *x, int64_t ldx,
                                                   strata_solve_report *reports);

/** "auto", "cg", "bicgstab" and so on; NULL past the last method. */
STRATA_API const char *strata_method_name(strata_method method);

/** "converged", "iteration_limit", "stagnation" and so on; NULL past the last reason. */
STRATA_API const char *strata_reason_name(strata_reason reason);

#endif
