// Arrays from DLPack, as the C API takes them. The package's Python side has converted them, but
// their types and lengths are checked here too, as a wrong one would crash the interpreter.
#ifndef STRATA_PYTHON_ARRAYS_H
#define STRATA_PYTHON_ARRAYS_H

#include "context.h"

using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;

nb::dlpack::dtype dtype_of(strata_type type);

struct Items {
    void *data;
    int64_t count;
    int64_t bytes;
    strata_memory memory;
};

// A contiguous array in C's order, of this type and length. A count of -1 is any.
Items items_of(const Input &array, nb::dlpack::dtype dtype, int64_t count = -1);

inline Items values_of(const Input &array, strata_type type, int64_t count = -1)
{
    return items_of(array, dtype_of(type), count);
}

inline Items values_of(const Output &array, strata_type type, int64_t count = -1)
{
    return items_of(Input(array), dtype_of(type), count);
}

// The items in device memory, for the length of a turn: a buffer if they are the host's.
class Staged
{
  public:
    Staged(const Context &context, Items items);
    Staged(const Staged &) = delete;
    Staged &operator=(const Staged &) = delete;
    ~Staged();

    [[nodiscard]] void *data() const;
    void upload() const;
    void download() const;

  private:
    strata_context *handle;
    Items given;
    void *buffer = nullptr;
};

void bind_arrays(nb::module_ &module);

#endif
