/* Objects that must be made without error, and are destroyed after the test. Options need no size.
 */
#ifndef STRATA_TESTS_OBJECTS_H
#define STRATA_TESTS_OBJECTS_H

#include "support/host_csr.h"

enum { ITERATIVE_KINDS = STRATA_PRECOND_AMG + 1 };

/* Those that suit any matrix. The direct solver needs an order, and the kinds with parts, which
 * come after it, need fields or nodes. */
#ifdef STRATA_WITH_AMD
enum { PRECOND_KINDS = STRATA_PRECOND_DIRECT + 1 };
#else
enum { PRECOND_KINDS = ITERATIVE_KINDS };
#endif

strata_levels_arrays make_levels(const strata_matrix *matrix, strata_triangle side);
strata_sweep *make_sweep(const strata_matrix *matrix, strata_triangle side,
                         strata_sweep_options options);
strata_precond *make_precond(const strata_matrix *matrix, strata_precond_kind kind);
strata_precond *make_precond_with(const strata_matrix *matrix, strata_precond_kind kind,
                                  strata_precond_options options);
strata_precond *precond_from(const strata_matrix *matrix, const char *settings);
strata_precond *analyze_precond(const strata_matrix *matrix, strata_precond_kind kind,
                                strata_precond_options options);
strata_matrix *make_factor(strata_precond *precond, strata_triangle side);
strata_solver *make_solver(strata_matrix *matrix, strata_precond *precond,
                           strata_solver_options options);

/* Of a preconditioner whose latest numeric phase has not failed. */
strata_pivot_report report_of(strata_precond *precond);

strata_matrix_properties properties_of(const strata_matrix *matrix);

/* Of settings text that must be valid. */
const char *normal_form(const char *text);

/* Each applies an object to a host vector, into memory full of NaN, and gives the host's copy. */
Value *matrix_result(strata_matrix *matrix, strata_op op, const Value *x);
Value *sweep_result(strata_sweep *sweep, strata_op op, const Value *b, int64_t n);
Value *precond_result(strata_precond *precond, strata_op op, const Value *b, int64_t n);

#define VECTOR(...) ((const Value[]){__VA_ARGS__})

/* A host vector against listed values. */
#define ASSERT_VALUES(host, ...) \
    ASSERT_CLOSE((host), VECTOR(__VA_ARGS__), COUNT_OF(VECTOR(__VA_ARGS__)), fixture.tolerance)

#endif
