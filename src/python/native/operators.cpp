// Preconditioners, triangular solves and level schedules.
#include "matrix.h"

#include <nanobind/stl/unique_ptr.h>

namespace
{

using Sweep = FromMatrix<strata_sweep, strata_sweep_destroy>;
using Levels = FromMatrix<strata_levels, strata_levels_destroy>;

strata_triangle triangle_of(bool lower)
{
    return lower ? STRATA_LOWER : STRATA_UPPER;
}

template <typename Object, auto update>
void update_from(const Object &object, const Stream &stream, const Matrix &a)
{
    object.context->run(stream, [&] { check(update(object.get(), a.get())); });
}

std::unique_ptr<Precond> new_precond(const Matrix &a, const Stream &stream,
                                     const std::string &settings)
{
    auto precond = std::make_unique<Precond>(a);
    precond->create(stream, [&](strata_precond **made) {
        return strata_precond_create_from_settings(a.get(), settings.c_str(), made);
    });
    return precond;
}

void apply_precond(const Precond &m, const Stream &stream, strata_op op, const Input &x,
                   const Output &y)
{
    apply_to_columns(m.context, stream, m.shape, op, x, y, [&](Columns c) {
        return strata_precond_apply_block(m.get(), op, STRATA_ROW_MAJOR, c.width, c.in, c.width,
                                          c.out, c.width);
    });
}

std::string precond_settings(const Precond &m)
{
    std::string settings;
    m.context->run({}, [&] {
        auto report = sized<strata_pivot_report>();
        check(strata_precond_check(m.get(), &report));
        settings = report.settings;
    });
    return settings;
}

std::unique_ptr<Matrix> extract_factor(const Precond &m, bool lower)
{
    return new_matrix(m.context, {}, [&](strata_matrix **factor) {
        return strata_precond_extract_factor(m.get(), triangle_of(lower), factor);
    });
}

// The negative and the positive eigenvalues, if they are sure.
std::optional<std::pair<int64_t, int64_t>> inertia(const Precond &m)
{
    auto info = sized<strata_direct_info>();
    m.context->run({}, [&] { check(strata_direct_get_info(m.get(), &info)); });
    if (!info.inertia_is_sure) {
        return std::nullopt;
    }
    return std::pair(info.negative_eigenvalues, info.positive_eigenvalues);
}

std::unique_ptr<Sweep> new_sweep(const Matrix &a, const Stream &stream, bool lower,
                                 bool unit_diagonal)
{
    auto options = sized<strata_sweep_options>();
    options.unit_diagonal = unit_diagonal;
    auto sweep = std::make_unique<Sweep>(a);
    sweep->create(stream, [&](strata_sweep **made) {
        return strata_sweep_create(a.get(), triangle_of(lower), &options, made);
    });
    return sweep;
}

void apply_sweep(const Sweep &t, const Stream &stream, strata_op op, const Input &x,
                 const Output &y)
{
    apply_to_columns(t.context, stream, t.shape, op, x, y, [&](Columns c) {
        return strata_sweep_apply_block(t.get(), op, STRATA_ROW_MAJOR, c.width, 1, c.in, c.width,
                                        c.out, c.width);
    });
}

// Each array has room for rows + 1 numbers. The result is the count of levels.
int64_t find_levels(const Matrix &a, const Stream &stream, bool lower, const Output &offsets,
                    const Output &rows, const Output &row_levels)
{
    Levels levels(a);
    levels.create(stream, [&](strata_levels **made) {
        return strata_levels_create(a.get(), triangle_of(lower), made);
    });
    auto view = sized<strata_levels_arrays>();
    check(strata_levels_view(levels.get(), &view));
    const auto copy_out = [&](const int32_t *source, int64_t count, const Output &target) {
        const Items room = items_of(Input(target), nb::dtype<int32_t>(), view.rows + 1);
        a.context->run(stream, [&] {
            check(strata_buffer_copy(a.context->handle, count * int64_t{sizeof(int32_t)},
                                     STRATA_DEVICE, source, room.memory, room.data));
        });
    };
    copy_out(view.level_ptrs, view.count + 1, offsets);
    copy_out(view.level_rows, view.rows, rows);
    copy_out(view.row_levels, view.rows, row_levels);
    return view.count;
}

} // namespace

void apply_to_columns(Context *context, const Stream &stream, Shape shape, strata_op op,
                      const Input &x, const Output &y,
                      const std::function<strata_status(Columns)> &apply)
{
    const int64_t width = x.ndim() == 2 ? static_cast<int64_t>(x.shape(1)) : 1;
    const bool plain = op == STRATA_PLAIN;
    const Items input = values_of(x, shape.type, width * (plain ? shape.cols : shape.rows));
    const Items output = values_of(y, shape.type, width * (plain ? shape.rows : shape.cols));
    context->run(stream, [&] {
        const Staged in(*context, input);
        const Staged out(*context, output);
        in.upload();
        check(apply({width, in.data(), out.data()}));
        out.download();
    });
}

void bind_operators(nb::module_ &module)
{
    using namespace nb::literals;
    const auto stream = "stream"_a.none();
    nb::class_<Precond>(module, "Precond")
        .def_static("create", new_precond, "a"_a, stream, "settings"_a)
        .def("close", &Precond::close)
        .def("update", update_from<Precond, strata_precond_update>, stream, "a"_a)
        .def("apply", apply_precond, stream, "op"_a, "x"_a, "y"_a)
        .def("settings", precond_settings)
        .def("factor", extract_factor, "lower"_a)
        .def("inertia", inertia);
    nb::class_<Sweep>(module, "Sweep")
        .def_static("create", new_sweep, "a"_a, stream, "lower"_a, "unit_diagonal"_a)
        .def("close", &Sweep::close)
        .def("update", update_from<Sweep, strata_sweep_update>, stream, "a"_a)
        .def("apply", apply_sweep, stream, "op"_a, "x"_a, "y"_a);
    module.def("find_levels", find_levels, "a"_a, stream, "lower"_a, "offsets"_a, "rows"_a,
               "row_levels"_a);
}
