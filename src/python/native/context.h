// A context that Python's threads share, and the handles that belong to it.
//
// The library lets one thread at a time use a context. So each call waits for its turn, and runs
// without the GIL. A destructor holds the GIL and must not wait, since the call in progress may
// need that for a callback. It leaves its handle for the end of that call.
#ifndef STRATA_PYTHON_CONTEXT_H
#define STRATA_PYTHON_CONTEXT_H

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <stdexcept>
#include <strata/strata.h>
#include <thread>
#include <unistd.h>

namespace nb = nanobind;

// module.cpp turns it into one of the package's exceptions.
struct Failure : std::runtime_error {
    strata_status status;
    int64_t row;
    int64_t line;

    Failure(strata_status cause, const std::string &message, int64_t at_row = -1,
            int64_t at_line = -1)
        : std::runtime_error(message), status(cause), row(at_row), line(at_line)
    {
    }
};

void check(strata_status status);

// One of the API's structs, with its size set.
template <typename Struct>
Struct sized()
{
    Struct blank = {};
    blank.size = sizeof blank;
    return blank;
}

// The caller's cudaStream_t, and the object that keeps it alive. If that is None, the caller's
// library frees arrays without regard to the stream, so a call waits for its own work. With no
// pair, any stream will do.
using Stream = std::optional<std::pair<uintptr_t, nb::object>>;

// The arrays that a matrix borrows.
using Loans = std::vector<nb::ndarray<nb::ro>>;

// It is never destroyed, so that handles may end in any order when the interpreter exits.
class Context
{
  public:
    Context(strata_backend backend, int64_t device);

    strata_context *handle = nullptr;
    strata_context_info info = sized<strata_context_info>();

    // `work` must not touch Python objects.
    void run(const Stream &stream, const std::function<void()> &work);

    void discard(std::function<void()> destroy, std::vector<std::shared_ptr<Loans>> loans = {});

    // Waits for the calls of daemon threads, and ends those threads. Python would otherwise kill
    // them inside the library.
    void shut_down();

    // Throws if this thread should stop what it is doing, as after Ctrl-C. It needs the GIL.
    void heed_interruptions() const;

  private:
    struct Discarded {
        std::function<void()> destroy;
        std::vector<std::shared_ptr<Loans>> loans;
    };

    void wait_for_turn();
    void end_turn();
    void move_to(const Stream &stream);

    std::timed_mutex turn;
    pid_t process = getpid();
    // The GIL guards the rest.
    std::thread::id user;
    std::thread::id exiting_thread;
    int waiting = 0;
    nb::object stream_owner;
    std::vector<Discarded> discarded;
};

template <typename Object, void (*destroy)(Object *)>
class Handle
{
  public:
    Context *context;
    std::vector<std::shared_ptr<Loans>> loans;

    explicit Handle(Context *owner, std::vector<std::shared_ptr<Loans>> needed = {})
        : context(owner), loans(std::move(needed))
    {
    }

    Handle(const Handle &) = delete;
    Handle &operator=(const Handle &) = delete;

    ~Handle()
    {
        close();
    }

    // Sets the object by make(&object), which returns a status.
    template <typename Make>
    void create(const Stream &stream, Make make)
    {
        context->run(stream, [&] {
            Object *made = nullptr;
            check(make(&made));
            object = made;
        });
    }

    // The result is good until the end of the present turn, even if another thread closes it.
    [[nodiscard]] Object *get() const
    {
        Object *present = object;
        if (present == nullptr) {
            throw Failure(STRATA_ERROR_ARGUMENT, "the object has been closed");
        }
        return present;
    }

    void close()
    {
        if (Object *last = object.exchange(nullptr)) {
            context->discard([last] { destroy(last); }, std::exchange(loans, {}));
        }
    }

  private:
    std::atomic<Object *> object = nullptr;
};

void bind_context(nb::module_ &module);

#endif
