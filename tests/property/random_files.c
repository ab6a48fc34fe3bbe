/* What is written to a Matrix Market file reads back the same. */
#include "host/io/market_files.h"
#include "property/systems.h"

#include <math.h>

/* Finite values of every magnitude, subnormal ones too, with all their digits. */
static Value *any_values(int64_t count)
{
    const int32_t lowest = fixture.is_wide ? -1074 : -149;
    const int32_t highest = fixture.is_wide ? 1023 : 127;
    Value *values = HOST_ARRAY(Value, count);
    for (int64_t k = 0; k < count; k++) {
        const int32_t exponent = one_in(2) ? 0 : lowest + random_below(highest - lowest);
        const double real = ldexp(2 * random_unit() - 1, exponent);
        values[k] = value_of(real, fixture.is_complex ? ldexp(2 * random_unit() - 1, exponent) : 0);
    }
    return from_typed(to_typed(values, count), count);
}

static const char *random_path(void)
{
    return scratch_path(one_in(3) ? "random.mtx.gz" : "random.mtx");
}

static HostCsr draw_for(strata_file_options options)
{
    const int32_t most = options.format == STRATA_FILE_ARRAY ? 70 : 2000;
    const int32_t rows = random_size(most);
    const int32_t cols = options.symmetry == STRATA_FILE_GENERAL ? random_size(most) : rows;
    HostCsr csr = draw_matrix((Shape){rows, cols, random_size(40), cols, 3000});
    csr.values = options.field == STRATA_FILE_INTEGER ? csr.values : any_values(csr.nnz);
    for (int32_t e = 0; e < csr.nnz && options.field == STRATA_FILE_INTEGER; e++) {
        csr.values[e] = creal(csr.values[e]);
    }
    if (options.symmetry == STRATA_FILE_SKEW_SYMMETRIC) {
        const HostCsr lower = diagonals(csr, INT32_MIN, -1);
        return host_add(1, lower, -1, host_op(STRATA_TRANSPOSED, lower));
    }
    return options.symmetry == STRATA_FILE_SYMMETRIC ? mirror_lower_unconjugated(csr) : csr;
}

static HostCsr without_zeros(HostCsr csr)
{
    bool *kept = HOST_ARRAY(bool, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        kept[e] = csr.values[e] != 0;
    }
    return selection(csr, kept);
}

PROPERTY(a_matrix_survives_every_form_of_file, EVERYWHERE, 18)
{
    strata_file_options options = {.size = sizeof options,
                                   .format = (strata_file_format)(seed % 2),
                                   .field = (strata_file_field)(seed / 2 % 3),
                                   .symmetry = (strata_file_symmetry)(seed / 6 % 3)};
    /* The format has no such patterns. */
    if (options.field == STRATA_FILE_PATTERN &&
        (options.format == STRATA_FILE_ARRAY || options.symmetry == STRATA_FILE_SKEW_SYMMETRIC)) {
        options.field = STRATA_FILE_REAL;
    }
    note("format %d, field %d, symmetry %d", options.format, options.field, options.symmetry);
    HostCsr csr = draw_for(options);
    const char *path = random_path();
    OK(strata_matrix_write(make_matrix(csr), path, &options));
    const HostCsr got = read_back(read_path(path));
    csr.values = options.field == STRATA_FILE_PATTERN ? filled(1, csr.nnz) : csr.values;
    const bool is_array = options.format == STRATA_FILE_ARRAY;
    expect_matrix(is_array ? without_zeros(got) : got, is_array ? without_zeros(csr) : csr, 0,
                  __FILE__, __LINE__);
}

PROPERTY(a_vector_survives_a_file, CPU_ONLY, 10)
{
    const int32_t n = random_size(5000);
    const void *written = to_typed(any_values(n), n);
    void *got = to_typed(filled(NAN, n), n);
    const char *path = random_path();
    OK(strata_vector_write(path, fixture.type, n, written));
    OK(strata_vector_read(path, fixture.type, n, got));
    ASSERT_SAME_BYTES(got, written, fixture.value_bytes * (size_t)n);
}
