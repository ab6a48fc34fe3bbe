/* The limits on what a Matrix Market file may hold. */
#include "host/io/market_files.h"
#include "support/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void restore_address_space(void *usual)
{
    setrlimit(RLIMIT_AS, usual);
}

/* 1 GiB beyond what is mapped now, as CUDA and the sanitizers reserve far more than they use. */
static void cap_address_space(void)
{
    char sizes[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert_ptr_nonnull(file);
    const bool was_read = fgets(sizes, sizeof sizes, file) != NULL;
    fclose(file);
    ck_assert(was_read);
    const rlim_t cap = strtoul(sizes, NULL, 10) * (rlim_t)getpagesize() + (1 << 30);

    static struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &usual), 0);
    defer(restore_address_space, &usual);
    if (cap < usual.rlim_cur) {
        ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){cap, usual.rlim_max}), 0);
    }
}

/* Each header at a limit passes, and is then found to lack its entries. */
TEST(a_header_takes_no_memory_on_either_side_of_a_limit, CPU_ONLY)
{
    static const struct {
        const char *text;
        strata_status status;
        const char *words;
    } cases[] = {
        {GENERAL "2147483647 2147483647 2147483647\n", STRATA_ERROR_FORMAT, "too few"},
        {GENERAL "2147483648 1 2147483647\n", STRATA_ERROR_OVERFLOW, "row count 2147483648"},
        {GENERAL "1 2147483648 1\n", STRATA_ERROR_OVERFLOW, "column count 2147483648"},
        {GENERAL "9 9 2147483648\n", STRATA_ERROR_OVERFLOW, "entry count 2147483648"},
        {GENERAL "9 9 1000000000000\n", STRATA_ERROR_OVERFLOW, "limit"},
        {GENERAL "99999999999999999999999 1 0\n", STRATA_ERROR_OVERFLOW, "limit"},
        {GENERAL "16777280 1 1\n", STRATA_ERROR_FORMAT, "too few"},
        {GENERAL "16777281 1 1\n", STRATA_ERROR_UNSUPPORTED, "for each entry"},
        {ARRAY "2147483647 0\n", STRATA_ERROR_UNSUPPORTED, "for each entry"},
        {ARRAY "46340 46340\n", STRATA_ERROR_FORMAT, "too few"},
        {ARRAY "46341 46341\n", STRATA_ERROR_OVERFLOW, "2147488281"},
        {BANNER("array real symmetric") "46340 46340\n", STRATA_ERROR_FORMAT, "too few"},
        {BANNER("array real symmetric") "46341 46341\n", STRATA_ERROR_OVERFLOW, "2147488281"},
        {SYMMETRIC "99999 99999 1073791823\n", STRATA_ERROR_FORMAT, "too few"},
        {SYMMETRIC "99999 99999 1073791824\n", STRATA_ERROR_OVERFLOW, "hold 2147483649"},
        {SKEW "99999 99999 2000000000\n", STRATA_ERROR_OVERFLOW, "both triangles"},
    };
    OK(strata_context_reset_peak(fixture.context));
    const int64_t held = bytes_held();
    cap_address_space();
    for (int k = 0; k < COUNT_OF(cases); k++) {
        expect_refusal(save_text("big.mtx", cases[k].text), cases[k].status, 2, cases[k].words);
    }
    expect_refusal(save_text("big.mtx", GENERAL "2000000000 1 2000000000\n1 1 1\n"),
                   STRATA_ERROR_FORMAT, 3, "too few");
    ck_assert_int_eq(peak_bytes(), held);
}

/* 2 MiB is room for the longest line. */
TEST(a_short_file_that_promises_much_is_refused_in_little_memory, EVERYWHERE)
{
    const int64_t requests = fixture.allocator->requests;
    expect_refusal(save_text("big.mtx", GENERAL "9 9 1000000000000\n"), STRATA_ERROR_OVERFLOW, 2,
                   "entry count 1000000000000");
    expect_refusal(save_text("big.mtx", GENERAL "9 9 2000000000\n1 1 1\n"), STRATA_ERROR_FORMAT, 3,
                   "too few");
    ASSERT_EQUAL(fixture.allocator->requests, requests);
    ck_assert_uint_lt(heap.largest_request, 2 << 20);
}

TEST(columns_take_no_memory, EVERYWHERE)
{
    const int64_t held = bytes_held();
    const HostCsr wide = read_back(read_text(GENERAL "1 2147483647 1\n1 2147483647 1\n"));
    ck_assert_int_eq(wide.columns[0], INT32_MAX - 1);
    ck_assert_int_lt(peak_bytes() - held, 1 << 20);
    ck_assert_uint_lt(heap.largest_request, 2 << 20);
}

static const char *save_padded(const char *before, size_t zeros, const char *after)
{
    char *text = HOST_ARRAY(char, strlen(before) + zeros + strlen(after) + 1);
    stpcpy((char *)memset(stpcpy(text, before), '0', zeros) + zeros, after);
    return save_text("long.mtx", text);
}

TEST(lines_and_numbers_are_read_up_to_their_limits, CPU_ONLY)
{
    enum { LINE = 1 << 20, NUMBER = 2048 };
    const HostCsr seven = DENSE(1, 1, 7);
    cap_address_space();
    ASSERT_MATRIX(read_path(save_padded(ARRAY "%", LINE - 1, "\n1 1\n7")), seven, 0);
    expect_refusal(save_padded(ARRAY "%", LINE, "\n1 1\n7"), STRATA_ERROR_FORMAT, 2,
                   "limit of 1048576 bytes");
    expect_refusal("/dev/zero", STRATA_ERROR_FORMAT, 1, "not plain text");

    ASSERT_MATRIX(read_path(save_padded(ARRAY "1 1\n7.", NUMBER - 2, "")), seven, 0);
    ASSERT_MATRIX(read_path(save_padded(ARRAY "1 1\n0x7.", NUMBER - 4, "")), seven, 0);
    ASSERT_MATRIX(read_path(save_padded(ARRAY "1 1.", NUMBER - 2, "\n7")), seven, 0);
    const char *const limit = "limit of 2048 characters";
    expect_refusal(save_padded(ARRAY "1 1\n7.", NUMBER - 1, ""), STRATA_ERROR_FORMAT, 3, limit);
    expect_refusal(save_padded(ARRAY "1 1\n0x7.", NUMBER - 3, ""), STRATA_ERROR_FORMAT, 3, limit);
    expect_refusal(save_padded(ARRAY "1 1.", NUMBER - 1, "\n7"), STRATA_ERROR_FORMAT, 2, limit);
}
