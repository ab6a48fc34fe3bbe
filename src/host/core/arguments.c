#include "core/arguments.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Far above any struct of ours, so that an unset size is caught before it is trusted. */
enum { MAX_STRUCT_BYTES = 4096 };

static size_t struct_bytes(const void *theirs)
{
    return (size_t)*(const int64_t *)theirs;
}

strata_status check_struct(const void *theirs, const char *name)
{
    REQUIRE(theirs != NULL, "%s is NULL", name);
    const size_t bytes = struct_bytes(theirs);
    REQUIRE(bytes > sizeof(int64_t) && bytes <= MAX_STRUCT_BYTES && bytes % sizeof(int64_t) == 0,
            "%s->size is %" PRId64 "; set it to the struct's sizeof", name, (int64_t)bytes);
    return STRATA_OK;
}

strata_status check_reserved(int32_t reserved, const char *name)
{
    if (reserved != 0) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "%s sets a reserved field, or one that Strata %s does not have; zero the "
                    "struct first, or use a newer library",
                    name, STRATA_PROJECT_VERSION);
    }
    return STRATA_OK;
}

strata_status read_struct(const void *theirs, void *ours, size_t our_bytes, const char *name)
{
    memset(ours, 0, our_bytes);
    if (theirs == NULL) {
        return STRATA_OK;
    }
    TRY(check_struct(theirs, name));
    const size_t bytes = struct_bytes(theirs);
    for (size_t k = our_bytes; k < bytes; k++) {
        TRY(check_reserved(((const unsigned char *)theirs)[k], name));
    }
    memcpy(ours, theirs, bytes < our_bytes ? bytes : our_bytes);
    return STRATA_OK;
}

strata_status write_struct(void *theirs, const void *ours, size_t our_bytes, const char *name)
{
    TRY(check_struct(theirs, name));
    const size_t bytes = struct_bytes(theirs);
    memset(theirs, 0, bytes);
    memcpy(theirs, ours, bytes < our_bytes ? bytes : our_bytes);
    *(int64_t *)theirs = (int64_t)bytes;
    return STRATA_OK;
}

strata_status check_range(int64_t value, int64_t last, const char *name)
{
    REQUIRE(value >= 0 && value <= last, "%s is %" PRId64 ", but its values run from 0 to %" PRId64,
            name, value, last);
    return STRATA_OK;
}

strata_status check_tag(int tag, int last, const char *name)
{
    return check_range(tag, last, name);
}

const char *strata_type_name(strata_type type)
{
    return scalar_traits(type).name;
}

int64_t strata_type_bytes(strata_type type)
{
    return (int64_t)scalar_traits(type).bytes;
}

strata_status check_type(strata_type type)
{
    REQUIRE(strata_type_name(type) != NULL, "type is %d, which is no strata_type", (int)type);
    return STRATA_OK;
}

strata_status check_factor(strata_type type, Number factor, const char *name)
{
    REQUIRE(is_complex(type) || imaginary_part(factor) == 0,
            "%s has an imaginary part, but the matrix is %s", name, strata_type_name(type));
    REQUIRE(!is_finite(type, factor) || is_finite(type, rounded(type, factor)),
            "%s is %s, past the range of %s; use %s", name, number_text(type, factor).text,
            strata_type_name(type), is_complex(type) ? "c128" : "f64");
    return STRATA_OK;
}

strata_status read_factor(const void *given, const char *name, Number *factor)
{
    REQUIRE(given != NULL, "%s is NULL", name);
    memcpy(factor, given, sizeof *factor);
    return STRATA_OK;
}

strata_status check_op(strata_type type, strata_op *op, const char *name)
{
    TRY(check_tag(*op, STRATA_CONJUGATE_TRANSPOSED, name));
    *op = *op == STRATA_CONJUGATE_TRANSPOSED && !is_complex(type) ? STRATA_TRANSPOSED : *op;
    return STRATA_OK;
}

NumberText number_text(strata_type type, Number number)
{
    NumberText written;
    if (is_complex(type)) {
        snprintf(written.text, sizeof written.text, "%g%+gi", real_part(number),
                 imaginary_part(number));
    } else {
        snprintf(written.text, sizeof written.text, "%g", real_part(number));
    }
    return written;
}

strata_status check_count(int64_t count, const char *name)
{
    REQUIRE(count >= 0, "%s is negative: %" PRId64, name, count);
    if (count > INT32_MAX) {
        return FAIL(STRATA_ERROR_OVERFLOW, "%s is %" PRId64 ", past the limit of %d", name, count,
                    INT32_MAX);
    }
    return STRATA_OK;
}

strata_status check_index_form(strata_index index, int32_t base)
{
    TRY(check_tag(index, STRATA_I64, "index"));
    return check_range(base, 1, "base");
}
