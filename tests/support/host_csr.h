/* Matrices on the host, for building inputs and reading results. They are freed after the test. */
#ifndef STRATA_TESTS_HOST_CSR_H
#define STRATA_TESTS_HOST_CSR_H

#include "support/arrays.h"

typedef struct {
    int32_t rows;
    int32_t cols;
    int32_t nnz;
    int32_t *offsets;
    int32_t *columns;
    Value *values;
} HostCsr;

/* Room for `capacity` entries, filled by append_entry and end_row. */
HostCsr empty_csr(int32_t rows, int32_t cols, int64_t capacity);
void append_entry(HostCsr *csr, int32_t column, Value value);
void end_row(HostCsr *csr, int32_t row);

/* The non-zeros of a row-major array. */
HostCsr csr_from_dense(int32_t rows, int32_t cols, const Value *dense);
#define DENSE(rows, cols, ...) csr_from_dense((rows), (cols), (const Value[]){__VA_ARGS__})

/* A zero band is left out. */
HostCsr tridiagonal(int32_t n, Value below, Value diagonal, Value above);

/* The 3 x 3 tridiagonal (-1, 4, -1). It takes [1, 2, 3] to [2, 4, 10]. */
HostCsr matrix_t(void);

/* Positive definite, yet its IC(0) breaks down (Kershaw, 1978). */
HostCsr kershaw(void);

/* The same pattern, with values of its own. */
HostCsr scaled_csr(HostCsr csr, Value factor);

/* D A D^H for D = diag(exp(i step k)), or A in a real type. A symmetric A becomes Hermitian, and
 * keeps its eigenvalues. */
HostCsr with_phases(HostCsr csr, double step);

/* The matrix that IC takes A's lower triangle for has a real diagonal. */
HostCsr with_real_diagonal(HostCsr csr);

/* Sorted rows of the given lengths. */
HostCsr csr_with_lengths(int32_t rows, int32_t cols, const int32_t *lengths);

/* Sorted rows of up to `max_length` entries, mostly short, some empty. */
HostCsr random_csr(int32_t rows, int32_t cols, int32_t max_length);

/* The arrays as the API takes them: on the host, or in device copies. */
strata_csr host_arrays(HostCsr csr);
strata_csr device_arrays(HostCsr csr);

/* A matrix in the fixture's context and type, destroyed after the test. */
strata_matrix *make_matrix(HostCsr csr);
strata_matrix *create_matrix(strata_csr arrays);
void set_values(strata_matrix *matrix, HostCsr csr);
HostCsr read_back(const strata_matrix *matrix);
strata_csr view_of(const strata_matrix *matrix);

/* op(A) x, by the definition. */
Value *host_product(HostCsr csr, strata_op op, const Value *x);

/* The same pattern, and values as ASSERT_CLOSE has them. */
void expect_matrix(HostCsr got, HostCsr wanted, double tolerance, const char *file, int line);
#define ASSERT_MATRIX(matrix, wanted, tolerance) \
    expect_matrix(read_back(matrix), (wanted), (tolerance), __FILE__, __LINE__)

#endif
