#include "context.h"

#include <algorithm>
#include <chrono>

namespace
{

constexpr std::chrono::milliseconds between_signal_checks(50);

// cudaStreamPerThread, which is another stream in each thread.
constexpr uintptr_t per_thread_stream = 2;

int64_t bytes_in_use(Context &context)
{
    auto info = sized<strata_context_info>();
    context.run({}, [&] { check(strata_context_get_info(context.handle, &info)); });
    return info.current_bytes;
}

void trim(Context &context)
{
    context.run({}, [&] { check(strata_context_trim(context.handle)); });
}

} // namespace

void check(strata_status status)
{
    if (status != STRATA_OK) {
        throw Failure(status, strata_error_message(), strata_error_row(), strata_error_line());
    }
}

Context::Context(strata_backend backend, int64_t device)
{
    auto options = sized<strata_context_options>();
    options.backend = backend;
    options.use_device = device >= 0;
    options.device = std::max<int64_t>(device, 0);
    check(strata_context_create(&options, &handle));
    check(strata_context_get_info(handle, &info));
}

void Context::heed_interruptions() const
{
    if (exiting_thread != std::thread::id() && exiting_thread != std::this_thread::get_id()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw nb::python_error();
    }
    if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
}

void Context::wait_for_turn()
{
    if (getpid() != process) {
        throw Failure(STRATA_ERROR_UNSUPPORTED,
                      "the object was made before this process was forked; make it in the child, "
                      "or start that with multiprocessing's \"spawn\"");
    }
    if (user == std::this_thread::get_id()) {
        throw Failure(STRATA_ERROR_UNSUPPORTED,
                      "a progress callback or a signal handler cannot use the device of the solve "
                      "that it interrupts");
    }
    heed_interruptions();
    for (bool has_turn = turn.try_lock(); !has_turn;) {
        waiting++;
        {
            const nb::gil_scoped_release released;
            has_turn = turn.try_lock_for(between_signal_checks);
        }
        waiting--;
        if (!has_turn) {
            heed_interruptions();
        }
    }
    user = std::this_thread::get_id();
}

// Borrowed arrays may go only once no kernel reads them. Dropping them can run any Python code, so
// that comes after the turn.
void Context::end_turn()
{
    std::vector<Discarded> ended = std::exchange(discarded, {});
    for (const Discarded &entry : ended) {
        entry.destroy();
        if (std::any_of(entry.loans.begin(), entry.loans.end(),
                        [](const auto &loans) { return !loans->empty(); })) {
            strata_context_synchronize(handle);
        }
    }
    user = {};
    turn.unlock();
}

void Context::move_to(const Stream &stream)
{
    if (stream && info.backend == STRATA_BACKEND_GPU) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has a stream's address as a number.
        check(strata_context_set_stream(handle, reinterpret_cast<void *>(stream->first)));
        stream_owner = stream->second;
    }
}

void Context::run(const Stream &stream, const std::function<void()> &work)
{
    wait_for_turn();
    const std::unique_ptr<Context, void (*)(Context *)> ending(
        this, [](Context *context) { context->end_turn(); });
    move_to(stream);
    const bool must_wait =
        stream && (stream->second.is_none() || stream->first == per_thread_stream);
    const nb::gil_scoped_release released;
    work();
    if (must_wait) {
        check(strata_context_synchronize(handle));
    }
}

// A forked child leaves its parent's objects alone.
void Context::discard(std::function<void()> destroy, std::vector<std::shared_ptr<Loans>> loans)
{
    discarded.push_back({std::move(destroy), std::move(loans)});
    if (getpid() == process && user == std::thread::id() && turn.try_lock()) {
        end_turn();
    }
}

void Context::shut_down()
{
    exiting_thread = std::this_thread::get_id();
    while (waiting > 0 || (user != std::thread::id() && user != exiting_thread)) {
        const nb::gil_scoped_release released;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void bind_context(nb::module_ &module)
{
    using namespace nb::literals;
    nb::class_<Context>(module, "Context")
        .def_static(
            "open",
            [](bool on_gpu, int64_t device) {
                return new Context(on_gpu ? STRATA_BACKEND_GPU : STRATA_BACKEND_CPU, device);
            },
            "on_gpu"_a, "device"_a, nb::rv_policy::reference)
        .def_prop_ro("device", [](const Context &context) { return context.info.device; })
        .def_prop_ro("name", [](const Context &context) { return context.info.device_name; })

        .def("bytes_in_use", bytes_in_use)

        .def("trim", trim)
        .def("shut_down", &Context::shut_down);
}
