// The package's handles, and the one way in which they are applied to columns.
#ifndef STRATA_PYTHON_MATRIX_H
#define STRATA_PYTHON_MATRIX_H

#include "arrays.h"

struct Shape {
    strata_type type = STRATA_F64;
    int64_t rows = 0;
    int64_t cols = 0;
};

// What is made from it shares its first Loans, to which a Schur matrix's may be added later.
struct Matrix : Handle<strata_matrix, strata_matrix_destroy> {
    Shape shape;
    int64_t nnz = 0;
    int64_t input_count = 0;               // The values that an update takes.
    const void *borrowed_values = nullptr; // It uses them until it is given others.

    explicit Matrix(Context *owner) : Handle(owner, {std::make_shared<Loans>()})
    {
    }

    [[nodiscard]] strata_csr view() const
    {
        auto csr = sized<strata_csr>();
        check(strata_matrix_view(get(), &csr));
        return csr;
    }
};

// A new matrix, by make(&matrix).
std::unique_ptr<Matrix> new_matrix(Context *context, const Stream &stream,
                                   const std::function<strata_status(strata_matrix **)> &make);

// An object that is made from a matrix, and has its shape.
template <typename Object, void (*destroy)(Object *)>
struct FromMatrix : Handle<Object, destroy> {
    Shape shape;

    explicit FromMatrix(const Matrix &matrix)
        : Handle<Object, destroy>(matrix.context, matrix.loans), shape(matrix.shape)
    {
    }
};

using Precond = FromMatrix<strata_precond, strata_precond_destroy>;

// Row-major blocks in device memory.
struct Columns {
    int64_t width;
    const void *in;
    void *out;
};

// Has `apply` write y from x, whether those are on the host or on the device.
void apply_to_columns(Context *context, const Stream &stream, Shape shape, strata_op op,
                      const Input &x, const Output &y,
                      const std::function<strata_status(Columns)> &apply);

void bind_matrix(nb::module_ &module);
void bind_operators(nb::module_ &module);
void bind_solver(nb::module_ &module);

#endif
