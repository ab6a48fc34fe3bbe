#include "arrays.h"

#include <complex>
#include <nanobind/stl/complex.h>

namespace
{

bool is_contiguous(const Input &array)
{
    int64_t stride = 1;
    for (size_t axis = array.ndim(); axis-- > 0 && array.size() > 0;) {
        if (array.shape(axis) > 1 && array.stride(axis) != stride) {
            return false;
        }
        stride *= static_cast<int64_t>(array.shape(axis));
    }
    return true;
}

// As NumPy spells it, such as "f8"; "V" is one that it lacks.
std::string type_string(const Input &array)
{
    using Code = nb::dlpack::dtype_code;
    const std::string bytes = std::to_string(array.itemsize());
    switch (static_cast<Code>(array.dtype().code)) {
    case Code::Bool:
        return "b" + bytes;
    case Code::Int:
        return "i" + bytes;
    case Code::UInt:
        return "u" + bytes;
    case Code::Float:
        return "f" + bytes;
    case Code::Complex:
        return "c" + bytes;
    default:
        return "V" + bytes;
    }
}

// New device memory, for an array library that cannot give any of its own to write to.
nb::ndarray<nb::array_api> allocate(Context &context, const Stream &stream, strata_type type,
                                    const std::vector<size_t> &shape)
{
    struct Buffer {
        Context *context;
        void *values = nullptr;
    };
    auto *buffer = new Buffer{&context};
    const nb::capsule owner(buffer, [](void *pointer) noexcept {
        const std::unique_ptr<Buffer> last(static_cast<Buffer *>(pointer));
        last->context->discard([handle = last->context->handle, values = last->values] {
            strata_buffer_destroy(handle, values);
        });
    });
    int64_t bytes = strata_type_bytes(type);
    for (const size_t extent : shape) {
        bytes *= static_cast<int64_t>(extent);
    }
    context.run(stream,
                [&] { check(strata_buffer_create(context.handle, bytes, &buffer->values)); });
    return {buffer->values,
            shape.size(),
            shape.data(),
            owner,
            nullptr,
            dtype_of(type),
            nb::device::cuda::value,
            static_cast<int>(context.info.device)};
}

} // namespace

nb::dlpack::dtype dtype_of(strata_type type)
{
    switch (type) {
    case STRATA_F64:
        return nb::dtype<double>();
    case STRATA_F32:
        return nb::dtype<float>();
    case STRATA_C128:
        return nb::dtype<std::complex<double>>();
    case STRATA_C64:
        return nb::dtype<std::complex<float>>();
    }
    return {};
}

Items items_of(const Input &array, nb::dlpack::dtype dtype, int64_t count)
{
    const auto size = static_cast<int64_t>(array.size());
    if (array.dtype() != dtype || !is_contiguous(array)) {
        throw nb::type_error("an array is strided or of another type than is needed, and its "
                             "library offers no conversion");
    }
    if (count >= 0 && size != count) {
        throw Failure(STRATA_ERROR_ARGUMENT, "an array has " + std::to_string(size) +
                                                 " elements, but " + std::to_string(count) +
                                                 " are needed");
    }
    const bool on_device = array.device_type() == nb::device::cuda::value ||
                           array.device_type() == nb::device::cuda_managed::value;
    return {const_cast<void *>(array.data()), size, static_cast<int64_t>(array.nbytes()),
            on_device ? STRATA_DEVICE : STRATA_HOST};
}

Staged::Staged(const Context &context, Items items) : handle(context.handle), given(items)
{
    if (items.memory == STRATA_HOST && context.info.backend == STRATA_BACKEND_GPU) {
        check(strata_buffer_create(handle, items.bytes, &buffer));
    }
}

Staged::~Staged()
{
    strata_buffer_destroy(handle, buffer);
}

void *Staged::data() const
{
    return buffer != nullptr ? buffer : given.data;
}

void Staged::upload() const
{
    if (buffer != nullptr) {
        check(strata_buffer_copy(handle, given.bytes, STRATA_HOST, given.data, STRATA_DEVICE,
                                 buffer));
    }
}

void Staged::download() const
{
    if (buffer != nullptr) {
        check(strata_buffer_copy(handle, given.bytes, STRATA_DEVICE, buffer, STRATA_HOST,
                                 given.data));
    }
}

void bind_arrays(nb::module_ &module)
{
    module.def("allocate", allocate, nb::arg("context"), nb::arg("stream").none(), nb::arg("type"),
               nb::arg("shape"));
    module.def("type_string", type_string, nb::arg("array"));
    module.def(
        "shape",
        [](const Input &array) {
            return std::vector<int64_t>(array.shape_ptr(), array.shape_ptr() + array.ndim());
        },
        nb::arg("array"));
}
