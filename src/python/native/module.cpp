// strata._native: the C API, as far as the package uses it.
#include "matrix.h"

namespace
{

// A message may quote a file's name, which need not be UTF-8.
void raise_failure(const std::exception_ptr &thrown, void * /*payload*/)
{
    try {
        std::rethrow_exception(thrown);
    } catch (const Failure &failure) {
        const nb::object error = nb::module_::import_("strata._errors")
                                     .attr("from_status")(failure.status, nb::bytes(failure.what()),
                                                          failure.row, failure.line);
        PyErr_SetObject(error.type().ptr(), error.ptr());
    }
}

std::vector<std::string> setting_keys()
{
    std::vector<std::string> keys;
    for (int64_t k = 0; k < strata_settings_count(); k++) {
        auto info = sized<strata_setting_info>();
        check(strata_settings_get_info(k, &info));
        keys.emplace_back(info.key);
    }
    return keys;
}

void bind_tags(nb::module_ &module)
{
    nb::enum_<strata_type>(module, "Type")
        .value("F64", STRATA_F64)
        .value("F32", STRATA_F32)
        .value("C128", STRATA_C128)
        .value("C64", STRATA_C64);
    nb::enum_<strata_op>(module, "Op")
        .value("N", STRATA_PLAIN)
        .value("T", STRATA_TRANSPOSED)
        .value("H", STRATA_CONJUGATE_TRANSPOSED);
    nb::enum_<strata_file_symmetry>(module, "Symmetry")
        .value("general", STRATA_FILE_GENERAL)
        .value("symmetric", STRATA_FILE_SYMMETRIC)
        .value("skew_symmetric", STRATA_FILE_SKEW_SYMMETRIC)
        .value("hermitian", STRATA_FILE_HERMITIAN)
        .value("auto", STRATA_FILE_FROM_VALUES);
    nb::enum_<strata_status>(module, "Status")
        .value("ARGUMENT", STRATA_ERROR_ARGUMENT)
        .value("STRUCTURE", STRATA_ERROR_STRUCTURE)
        .value("OVERFLOW", STRATA_ERROR_OVERFLOW)
        .value("OUT_OF_MEMORY", STRATA_ERROR_OUT_OF_MEMORY)
        .value("MISSING_DIAGONAL", STRATA_ERROR_MISSING_DIAGONAL)
        .value("PIVOT", STRATA_ERROR_PIVOT)
        .value("FILE", STRATA_ERROR_FILE)
        .value("FORMAT", STRATA_ERROR_FORMAT)
        .value("UNSUPPORTED", STRATA_ERROR_UNSUPPORTED)
        .value("NO_DEVICE", STRATA_ERROR_NO_DEVICE)
        .value("DEVICE", STRATA_ERROR_DEVICE)
        .value("CAPTURE", STRATA_ERROR_CAPTURE)
        .value("CALLBACK", STRATA_ERROR_CALLBACK);
}

} // namespace

NB_MODULE(_native, module)
{
    // A program may exit with live objects.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(raise_failure);
    module.def("version", strata_version);
    module.def("device_count", strata_device_count);
    module.def("setting_keys", setting_keys);
    bind_tags(module);
    bind_arrays(module);
    bind_context(module);
    bind_matrix(module);
    bind_operators(module);
    bind_solver(module);
}
