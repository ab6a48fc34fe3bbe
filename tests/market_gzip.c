/* Gzipped files, whose blocks are deflated apart and then joined. */
#include "market_files.h"
#include "matrix/gzip.h"
#include "matrix/output.h"

#include <sched.h>

#define ZLIB_CONST
#include <zlib.h>

/* The whole file must be one member, with the right checksum and length. */
static void check_unpacks_to(const char *path, const char *text, size_t text_bytes)
{
    size_t bytes = 0;
    const char *packed = load_bytes(path, &bytes);
    unsigned char *unpacked = host_bytes(text_bytes + 1);
    z_stream stream = {.next_in = (const unsigned char *)packed,
                       .avail_in = (uInt)bytes,
                       .next_out = unpacked,
                       .avail_out = (uInt)text_bytes + 1};
    ASSERT_EQUAL(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    const int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    ASSERT_EQUAL(result, Z_STREAM_END);
    ASSERT_EQUAL(stream.total_in, bytes);
    ASSERT_EQUAL(stream.total_out, text_bytes);
    ASSERT_SAME_BYTES(unpacked, text, text_bytes);
}

/* Lines of 128 random bytes, which deflate cannot shorten. The last may be shorter. */
static void write_and_check(size_t bytes)
{
    enum { LINE = 128 };
    describe("%zu bytes", bytes);
    char *text = host_bytes(bytes);
    Output output;
    OK(output_open(&output, scratch_path("noise.gz")));
    for (size_t first = 0; first < bytes; first += LINE) {
        const size_t length = bytes - first < LINE ? bytes - first : LINE;
        for (size_t k = 0; k < length; k++) {
            text[first + k] = (char)(k + 1 < length ? random_below(256) : '\n');
        }
        OK(output_end_line(&output, mempcpy(output.next, text + first, length - 1)));
    }
    OK(output_close(&output, STRATA_OK));
    check_unpacks_to(scratch_path("noise.gz"), text, bytes);
}

TEST(text_may_end_anywhere_in_a_block_or_a_batch, ONCE)
{
    const size_t full_batch = GZIP_BATCH_BYTES - OUTPUT_LINE_BYTES / 2;
    const size_t lengths[] = {
        0, 1, GZIP_BLOCK_BYTES, GZIP_BLOCK_BYTES + 1, full_batch, full_batch + 1};
    for (int k = 0; k < COUNT_OF(lengths); k++) {
        write_and_check(lengths[k]);
    }
}

TEST(one_core_writes_the_same_bytes_as_all, ONCE)
{
    enum { LENGTH = 150000 };
    const double *values = random_vector(LENGTH);
    OK(strata_vector_write(scratch_path("plain.mtx"), STRATA_F64, LENGTH, values));
    OK(strata_vector_write(scratch_path("all.gz"), STRATA_F64, LENGTH, values));

    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ASSERT_EQUAL(sched_getaffinity(0, sizeof all, &all), 0);
    ASSERT_EQUAL(sched_setaffinity(0, sizeof one, &one), 0);
    const strata_status status =
        strata_vector_write(scratch_path("one.gz"), STRATA_F64, LENGTH, values);
    ASSERT_EQUAL(sched_setaffinity(0, sizeof all, &all), 0);
    OK(status);

    size_t bytes = 0;
    const char *text = load_bytes(scratch_path("plain.mtx"), &bytes);
    ck_assert_uint_gt(bytes, GZIP_BATCH_BYTES);
    check_unpacks_to(scratch_path("all.gz"), text, bytes);
    size_t bytes_by_one = 0;
    const char *by_one = load_bytes(scratch_path("one.gz"), &bytes_by_one);
    const char *by_all = load_bytes(scratch_path("all.gz"), &bytes);
    ASSERT_EQUAL(bytes_by_one, bytes);
    ASSERT_SAME_BYTES(by_one, by_all, bytes);
}
