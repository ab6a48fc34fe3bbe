// Matrices: import, export, facts, algebra and files.
#include "matrix.h"

#include <complex>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/unique_ptr.h>

namespace
{

using Made = std::unique_ptr<Matrix>;
using Extents = std::pair<int64_t, int64_t>;
using Path = std::filesystem::path;
using Complex = std::complex<double>;

strata_index width_of(const Input &indices)
{
    return indices.dtype() == nb::dtype<int32_t>() ? STRATA_I32 : STRATA_I64;
}

Items indices_of(const Input &array, strata_index width, int64_t count = -1)
{
    return items_of(array, width == STRATA_I32 ? nb::dtype<int32_t>() : nb::dtype<int64_t>(),
                    count);
}

// The fields that strata_csr and strata_coo share.
template <typename Arrays>
Arrays describe(strata_type type, Extents shape, const Input &columns, const Input &values,
                int64_t values_per_index)
{
    auto arrays = sized<Arrays>();
    std::tie(arrays.rows, arrays.cols) = shape;
    arrays.type = type;
    arrays.index = width_of(columns);
    const Items indices = indices_of(columns, arrays.index);
    arrays.nnz = indices.count;
    arrays.memory = indices.memory;
    arrays.col_indices = indices.data;
    arrays.values = values_of(values, type, arrays.nnz * values_per_index).data;
    return arrays;
}

// The shape counts blocks. Device arrays are borrowed if they prove to be in the inner form.
Made from_csr(Context *context, const Stream &stream, strata_type type, Extents shape,
              int32_t block_size, const Input &offsets, const Input &columns, const Input &values)
{
    auto csr = describe<strata_csr>(type, shape, columns, values, int64_t{block_size} * block_size);
    csr.row_offsets = indices_of(offsets, csr.index, csr.rows + 1).data;
    csr.block_size = block_size;
    csr.block_layout = STRATA_ROW_MAJOR;
    bool borrows = csr.memory == STRATA_DEVICE && csr.index == STRATA_I32 && block_size == 1;
    Made matrix = new_matrix(context, stream, [&](strata_matrix **made) {
        borrows = borrows && strata_matrix_borrow(context->handle, &csr, made) == STRATA_OK;
        return borrows ? STRATA_OK : strata_matrix_create(context->handle, &csr, made);
    });
    matrix->input_count = static_cast<int64_t>(values.size());
    if (borrows) {
        matrix->borrowed_values = csr.values;
        *matrix->loans.front() = {offsets, columns, values};
    }
    return matrix;
}

Made from_coo(Context *context, const Stream &stream, strata_type type, Extents shape,
              const Input &rows, const Input &columns, const Input &values)
{
    auto coo = describe<strata_coo>(type, shape, columns, values, 1);
    coo.row_indices = indices_of(rows, coo.index, coo.nnz).data;
    Made matrix = new_matrix(context, stream, [&](strata_matrix **made) {
        return strata_matrix_assemble(context->handle, &coo, made);
    });
    matrix->input_count = coo.nnz;
    return matrix;
}

Made read_file(Context *context, const Path &path, std::optional<strata_type> type)
{
    return new_matrix(context, {}, [&](strata_matrix **made) {
        return strata_system_read(context->handle, path.c_str(), type.value_or(STRATA_F64),
                                  !type.has_value(), made, nullptr, nullptr);
    });
}

Made from_gallery(Context *context, const std::string &name, int64_t size, strata_type type)
{
    return new_matrix(context, {}, [&](strata_matrix **made) {
        return strata_gallery_create(context->handle, name.c_str(), size, type, made);
    });
}

// Runs call(the C matrix) in a turn of its own.
template <typename Call>
void on_matrix(const Matrix &a, const Stream &stream, Call call)
{
    a.context->run(stream, [&] { check(call(a.get())); });
}

void gallery_rhs(const Matrix &a, const std::string &name, const Output &b)
{
    const Items items = values_of(b, a.shape.type, a.shape.rows);
    on_matrix(a, {}, [&](auto *m) {
        return strata_gallery_rhs(m, name.c_str(), items.memory, items.data);
    });
}

void write_file(const Matrix &a, const Path &path, bool as_array, strata_file_symmetry symmetry)
{
    auto options = sized<strata_file_options>();
    options.format = as_array ? STRATA_FILE_ARRAY : STRATA_FILE_COORDINATE;
    options.symmetry = symmetry;
    on_matrix(a, {}, [&](auto *m) { return strata_matrix_write(m, path.c_str(), &options); });
}

void export_csr(const Matrix &a, const Stream &stream, const Output &offsets, const Output &columns,
                const Output &values)
{
    void *row_offsets = indices_of(Input(offsets), STRATA_I32, a.shape.rows + 1).data;
    void *col_indices = indices_of(Input(columns), STRATA_I32, a.nnz).data;
    const Items items = values_of(values, a.shape.type, a.nnz);
    on_matrix(a, stream, [&](auto *m) {
        return strata_matrix_export(m, STRATA_I32, 0, items.memory, row_offsets, col_indices,
                                    items.data);
    });
}

void diagonal(const Matrix &a, const Stream &stream, const Output &values)
{
    const Items items = values_of(values, a.shape.type, std::min(a.shape.rows, a.shape.cols));
    on_matrix(a, stream, [&](auto *m) {
        return strata_matrix_diagonal(m, STRATA_I32, 0, items.memory, nullptr, items.data);
    });
}

// The caller's arrays are never written, so a borrowing matrix takes new values through another.
strata_status update_borrowing(const Matrix &a, Items values)
{
    const Staged staged(*a.context, values);
    staged.upload();
    strata_csr csr = a.view();
    csr.values = staged.data();
    strata_matrix *source = nullptr;
    check(strata_matrix_borrow(a.context->handle, &csr, &source));
    const strata_status status = strata_matrix_update_from(a.get(), source);
    strata_matrix_destroy(source);
    return status;
}

void update_values(const Matrix &a, const Stream &stream, const Input &values)
{
    const Items items = values_of(values, a.shape.type, a.input_count);
    on_matrix(a, stream, [&](auto *m) {
        return a.borrowed_values != nullptr ? update_borrowing(a, items)
                                            : strata_matrix_update(m, items.memory, items.data);
    });
}

void update_in_place(const Matrix &a, const Stream &stream)
{
    on_matrix(a, stream, [&](auto *m) {
        if (a.view().values != a.borrowed_values) {
            throw Failure(
                STRATA_ERROR_ARGUMENT,
                "the matrix has its own copy of the values, so update needs the new ones");
        }
        return strata_matrix_values_changed(m);
    });
}

void update_from(const Matrix &a, const Stream &stream, const Matrix &source)
{
    on_matrix(a, stream, [&](auto *m) { return strata_matrix_update_from(m, source.get()); });
}

void apply(const Matrix &a, const Stream &stream, strata_op op, const Input &x, const Output &y)
{
    apply_to_columns(a.context, stream, a.shape, op, x, y, [&](Columns c) {
        return strata_matrix_apply_block(a.get(), op, STRATA_ROW_MAJOR, c.width, 1, c.in, c.width,
                                         0, c.out, c.width);
    });
}

using SetTable = strata_status (*)(strata_matrix *, strata_memory, strata_layout, int64_t, int64_t,
                                   const void *);

template <SetTable set>
void set_table(const Matrix &a, const Stream &stream, const Input &table, Extents shape)
{
    const Items items = values_of(table, a.shape.type, shape.first * shape.second);
    on_matrix(a, stream, [&](auto *m) {
        return set(m, items.memory, STRATA_ROW_MAJOR, shape.first, shape.second, items.data);
    });
}

void set_fields(const Matrix &a, const Stream &stream, const Input &fields)
{
    const Items items = indices_of(fields, STRATA_I32);
    on_matrix(a, stream, [&](auto *m) {
        return strata_matrix_set_fields(m, items.memory, items.count,
                                        static_cast<const int32_t *>(items.data));
    });
}

void set_order(const Matrix &a, const Stream &stream, const Input &order)
{
    const strata_index width = width_of(order);
    const Items items = indices_of(order, width, a.shape.rows);
    on_matrix(a, stream, [&](auto *m) {
        return strata_matrix_set_order(m, width, 0, items.memory, items.data);
    });
}

void set_schur_matrix(const Matrix &a, const Matrix &schur)
{
    const auto own = a.loans;
    const auto needed = schur.loans;
    on_matrix(a, {}, [&](auto *m) { return strata_matrix_set_schur_matrix(m, schur.get()); });
    own.front()->insert(own.front()->end(), needed.front()->begin(), needed.front()->end());
}

Made multiply(const Matrix &a, const Stream &stream, const Matrix &b)
{
    return new_matrix(a.context, stream, [&](strata_matrix **c) {
        return strata_matrix_multiply(1, STRATA_PLAIN, a.get(), STRATA_PLAIN, b.get(), c);
    });
}

Made add(const Matrix &a, const Stream &stream, Complex alpha, Complex beta, const Matrix &b)
{
    Made sum = new_matrix(a.context, stream, [&](strata_matrix **c) {
        return strata_matrix_add_pattern(STRATA_PLAIN, a.get(), STRATA_PLAIN, b.get(), c);
    });
    on_matrix(*sum, stream, [&](auto *c) {
        return strata_matrix_add_update_complex(c, &alpha, a.get(), &beta, b.get());
    });
    return sum;
}

Made transpose(const Matrix &a, const Stream &stream, bool conjugates)
{
    return new_matrix(a.context, stream, [&](strata_matrix **c) {
        return (conjugates ? strata_matrix_conjugate_transpose : strata_matrix_transpose)(a.get(),
                                                                                          c);
    });
}

Made submatrix(const Matrix &a, const Stream &stream, const Input &rows, const Input &columns)
{
    const Items row_set = indices_of(rows, STRATA_I64);
    const Items column_set = indices_of(columns, STRATA_I64);
    return new_matrix(a.context, stream, [&](strata_matrix **c) {
        return strata_matrix_submatrix(a.get(), STRATA_I64, 0, row_set.memory, row_set.count,
                                       row_set.data, column_set.count, column_set.data, c);
    });
}

} // namespace

std::unique_ptr<Matrix> new_matrix(Context *context, const Stream &stream,
                                   const std::function<strata_status(strata_matrix **)> &make)
{
    auto matrix = std::make_unique<Matrix>(context);
    matrix->create(stream, make);
    const strata_csr view = matrix->view();
    matrix->shape = {view.type, view.rows, view.cols};
    matrix->nnz = matrix->input_count = view.nnz;
    return matrix;
}

void bind_matrix(nb::module_ &module)
{
    using namespace nb::literals;
    const auto stream = "stream"_a.none();
    nb::class_<Matrix>(module, "Matrix")
        .def_static("from_csr", from_csr, "context"_a, stream, "type"_a, "shape"_a, "block_size"_a,
                    "offsets"_a, "columns"_a, "values"_a)
        .def_static("from_coo", from_coo, "context"_a, stream, "type"_a, "shape"_a, "rows"_a,
                    "columns"_a, "values"_a)
        .def_static("read", read_file, "context"_a, "path"_a, "type"_a.none())
        .def_static("from_gallery", from_gallery, "context"_a, "name"_a, "size"_a, "type"_a)
        .def_prop_ro("type", [](const Matrix &a) { return a.shape.type; })
        .def_prop_ro("shape", [](const Matrix &a) { return Extents(a.shape.rows, a.shape.cols); })
        .def_ro("nnz", &Matrix::nnz)
        .def("close", &Matrix::close)
        .def("gallery_rhs", gallery_rhs, "name"_a, "b"_a)
        .def("write", write_file, "path"_a, "as_array"_a, "symmetry"_a)
        .def("export_csr", export_csr, stream, "offsets"_a, "columns"_a, "values"_a)
        .def("diagonal", diagonal, stream, "values"_a)
        .def("update_values", update_values, stream, "values"_a)
        .def("update_in_place", update_in_place, stream)
        .def("update_from", update_from, stream, "source"_a)
        .def("apply", apply, stream, "op"_a, "x"_a, "y"_a)
        .def("set_block_size",
             [](const Matrix &a, int64_t size) {
                 on_matrix(a, {}, [&](auto *m) { return strata_matrix_set_block_size(m, size); });
             })
        .def("set_coordinates", set_table<strata_matrix_set_coordinates>, stream, "table"_a,
             "shape"_a)
        .def("set_near_null", set_table<strata_matrix_set_near_null>, stream, "table"_a, "shape"_a)
        .def("set_null_space", set_table<strata_matrix_set_null_space>, stream, "table"_a,
             "shape"_a)
        .def("set_constant_null_space",
             [](const Matrix &a) { on_matrix(a, {}, strata_matrix_set_constant_null_space); })
        .def("set_fields", set_fields, stream, "fields"_a)
        .def("set_order", set_order, stream, "order"_a)
        .def("set_schur_matrix", set_schur_matrix)
        .def("multiply", multiply, stream, "b"_a)
        .def("add", add, stream, "alpha"_a, "beta"_a, "b"_a)
        .def("transpose", transpose, stream, "conjugates"_a)
        .def("submatrix", submatrix, stream, "rows"_a, "columns"_a);
}
