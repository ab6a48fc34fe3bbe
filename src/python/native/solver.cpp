// Solves. Their monitor keeps the history, calls the user's progress function and notices Ctrl-C.
#include "matrix.h"

#include <chrono>
#include <nanobind/stl/unique_ptr.h>

namespace
{

using Clock = std::chrono::steady_clock;

// Taking the GIL can cost a switch interval, 5 ms, while another thread computes.
constexpr std::chrono::milliseconds between_looks(100);

// A report, with copies of what it points to.
struct Outcome {
    strata_solve_report report = sized<strata_solve_report>();
    std::string account;
    std::string advice;
    std::string settings;
    std::string warning;
    std::vector<double> history;
};

// The solve in progress.
struct Watch {
    nb::handle progress;
    Outcome *outcomes = nullptr;
    Clock::time_point next_look = Clock::now() + between_looks;
    std::exception_ptr interruption;
};

struct Solver : FromMatrix<strata_solver, strata_solver_destroy> {
    using FromMatrix::FromMatrix;
    Watch *watch = nullptr;
};

bool should_stop(const Context &context, Watch &watch, int64_t column, int64_t iteration,
                 double residual)
{
    if (watch.interruption) {
        return true;
    }
    watch.outcomes[column].history.push_back(residual);
    if (watch.progress.is_none() && Clock::now() < watch.next_look) {
        return false;
    }
    watch.next_look = Clock::now() + between_looks;
    const nb::gil_scoped_acquire held;
    context.heed_interruptions();
    return !watch.progress.is_none() && nb::bool_(watch.progress(iteration, residual));
}

// No exception may pass through the library.
int32_t monitor(void *user, int64_t column, int64_t iteration, double residual) noexcept
{
    const auto &solver = *static_cast<const Solver *>(user);
    try {
        return should_stop(*solver.context, *solver.watch, column, iteration, residual);
    } catch (...) {
        solver.watch->interruption = std::current_exception();
        return 1;
    }
}

std::unique_ptr<Solver> new_solver(const Matrix &a, const Stream &stream, const Precond *precond,
                                   const std::string &settings)
{
    auto solver = std::make_unique<Solver>(a);
    if (precond != nullptr) {
        solver->loans.insert(solver->loans.end(), precond->loans.begin(), precond->loans.end());
    }
    auto options = sized<strata_solver_options>();
    options.column_monitor = monitor;
    options.user = solver.get();
    // The CPU gains nothing by it, and would answer Ctrl-C late.
    options.monitor_may_lag = a.context->info.backend == STRATA_BACKEND_GPU;
    solver->create(stream, [&](strata_solver **made) {
        return strata_solver_create_from_settings(a.get(),
                                                  precond != nullptr ? precond->get() : nullptr,
                                                  &options, settings.c_str(), made);
    });
    return solver;
}

// The right sides are the rows of b.
std::vector<Outcome> solve(Solver &solver, const Stream &stream, strata_op op, const Input &b,
                           const std::optional<Input> &guess, const Output &x, nb::handle progress)
{
    std::vector<Outcome> outcomes(b.ndim() == 2 ? b.shape(0) : 1);
    const strata_type type = solver.shape.type;
    const int64_t rows = solver.shape.rows;
    const auto width = static_cast<int64_t>(outcomes.size());
    const int64_t count = rows * width;
    const Items sides = values_of(b, type, count);
    const Items results = values_of(x, type, count);
    const Items start = guess ? values_of(*guess, type, count) : Items{};
    Watch watch;
    watch.progress = progress;
    watch.outcomes = outcomes.data();
    std::vector reports(outcomes.size(), sized<strata_solve_report>());
    solver.context->run(stream, [&] {
        strata_solver *handle = solver.get();
        solver.watch = &watch;
        check(strata_solver_set_use_guess(handle, guess.has_value()));
        if (guess) {
            check(strata_buffer_copy(solver.context->handle, start.bytes, start.memory, start.data,
                                     results.memory, results.data));
        }
        check(strata_solver_solve_block(handle, op, sides.memory, STRATA_COLUMN_MAJOR, width,
                                        sides.data, rows, results.data, rows, reports.data()));
        if (watch.interruption) {
            std::rethrow_exception(watch.interruption);
        }
        for (size_t j = 0; j < outcomes.size(); j++) {
            Outcome &outcome = outcomes[j];
            outcome.report = reports[j];
            outcome.account = outcome.report.account;
            outcome.advice = outcome.report.advice;
            outcome.settings = outcome.report.settings;
            outcome.warning = outcome.report.warning;
        }
    });
    return outcomes;
}

// The fields of the package's Report.
nb::dict fields_of(const Outcome &outcome)
{
    const strata_solve_report &report = outcome.report;
    nb::dict fields;
    fields["converged"] = report.converged != 0;
    fields["reason"] = strata_reason_name(report.reason);
    fields["iterations"] = report.iterations;
    fields["residual"] = report.residual;
    fields["relative_residual"] = report.relative_residual;
    fields["scaled_residual"] = report.scaled_residual;
    fields["null_share"] = report.null_share;
    fields["inconsistent"] = report.inconsistent != 0;
    fields["method"] = strata_method_name(report.method);
    fields["precond"] = strata_precond_kind_name(report.precond_kind);
    fields["settings"] = outcome.settings;
    fields["account"] = outcome.account;
    fields["advice"] = outcome.advice;
    fields["warning"] = outcome.warning;
    fields["history"] = outcome.history;
    return fields;
}

} // namespace

void bind_solver(nb::module_ &module)
{
    using namespace nb::literals;
    nb::class_<Outcome>(module, "Outcome")
        .def_prop_ro("needs_telling",
                     [](const Outcome &o) { return !o.report.converged || !o.warning.empty(); })
        .def("fields", fields_of, nb::sig("def fields(self) -> dict[str, typing.Any]"));
    nb::class_<Solver>(module, "Solver")
        .def_static("create", new_solver, "a"_a, "stream"_a.none(), "precond"_a.none(),
                    "settings"_a)
        .def("close", &Solver::close)
        .def("solve", solve, "stream"_a.none(), "op"_a, "b"_a, "guess"_a.none(), "x"_a,
             "progress"_a.none());
}
