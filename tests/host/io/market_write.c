/* Writing Matrix Market files, and what becomes of the files that were there. */
#include "host/io/market_files.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define VECTOR_TEXT BANNER("array real general") "2 1\n1.5\n-2\n"

static strata_status write_vector(const char *path)
{
    return strata_vector_write(path, STRATA_F64, 2, (const double[]){1.5, -2});
}

static strata_status write_as(HostCsr csr, strata_file_format format, strata_file_field field,
                              strata_file_symmetry symmetry)
{
    const strata_file_options options = {sizeof options, format, field, symmetry, 0};
    return strata_matrix_write(make_matrix(csr), scratch_path("out.mtx"), &options);
}

static void expect_text(const char *name, const char *wanted)
{
    ck_assert_str_eq(load_bytes(scratch_path(name), NULL), wanted);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(each_form_has_its_text, REAL_ONLY)
{
    const HostCsr csr = DENSE(2, 3, 0.1, 0, -250, 0, 1e-7, 3e20);
    OK(strata_matrix_write(make_matrix(csr), scratch_path("out.mtx"), NULL));
    expect_text("out.mtx", GENERAL "2 3 4\n1 1 0.1\n1 3 -250\n2 2 1e-07\n2 3 3e+20\n");
    OK(write_as(csr, STRATA_FILE_ARRAY, STRATA_FILE_REAL, STRATA_FILE_GENERAL));
    expect_text("out.mtx", BANNER("array real general") "2 3\n0.1\n0\n0\n1e-07\n-250\n3e+20\n");
    OK(write_as(DENSE(2, 2, 1, 2, 3, 0), STRATA_FILE_COORDINATE, STRATA_FILE_PATTERN,
                STRATA_FILE_SYMMETRIC));
    expect_text("out.mtx", BANNER("coordinate pattern symmetric") "2 2 2\n1 1\n2 1\n");
    OK(write_as(DENSE(2, 2, 0, 0x1p60, -0x1p60, 0), STRATA_FILE_ARRAY, STRATA_FILE_INTEGER,
                STRATA_FILE_SKEW_SYMMETRIC));
    expect_text("out.mtx", BANNER("array integer skew-symmetric") "2 2\n-1152921504606846976\n");
}

TEST(every_form_reads_back, EVERYWHERE)
{
    const HostCsr by_symmetry[] = {tridiagonal(40, 1, 2, 3), tridiagonal(40, -1, 4, -1),
                                   tridiagonal(40, 7, 0, -7)};
    for (int form = 0; form < 2 * 2 * 3; form++) {
        OK(write_as(by_symmetry[form / 4], (strata_file_format)(form % 2),
                    (strata_file_field)(form / 2 % 2), (strata_file_symmetry)(form / 4)));
        ASSERT_MATRIX(read_path(scratch_path("out.mtx")), by_symmetry[form / 4], 0);
    }
    const HostCsr shapes[] = {random_csr(300, 200, 50), empty_csr(0, 0, 0), empty_csr(3, 0, 0),
                              empty_csr(0, 3, 0)};
    for (int k = 0; k < 2 * COUNT_OF(shapes); k++) {
        OK(write_as(shapes[k / 2], (strata_file_format)(k % 2), STRATA_FILE_REAL,
                    STRATA_FILE_GENERAL));
        ASSERT_MATRIX(read_path(scratch_path("out.mtx")), read_back(make_matrix(shapes[k / 2])), 0);
    }
}

TEST(special_values_read_back, EVERYWHERE)
{
    const HostCsr csr = DENSE(1, 4, 1, 1, 1, 1);
    memcpy(csr.values, (const Value[]){-0.0, 0, INFINITY, NAN}, 4 * sizeof(Value));
    OK(write_as(csr, STRATA_FILE_COORDINATE, STRATA_FILE_REAL, STRATA_FILE_GENERAL));
    const Value *got = read_back(read_path(scratch_path("out.mtx"))).values;
    ck_assert(got[0] == 0 && signbit(creal(got[0])) && got[1] == 0 && !signbit(creal(got[1])));
    ck_assert(got[2] == INFINITY && is_nan(got[3]));
}

TEST(a_form_that_would_change_the_matrix_is_refused, ONCE)
{
    save_text("out.mtx", "old");
    const HostCsr csr = DENSE(2, 2, 1, 2, 2.5, 0);
    FAILS(write_as(csr, STRATA_FILE_COORDINATE, STRATA_FILE_INTEGER, STRATA_FILE_GENERAL),
          STRATA_ERROR_ARGUMENT, "not integer: see row 1 (counting from 0), column 0");
    FAILS(write_as(csr, STRATA_FILE_ARRAY, STRATA_FILE_REAL, STRATA_FILE_SYMMETRIC),
          STRATA_ERROR_ARGUMENT, "not symmetric");
    FAILS(write_as(DENSE(1, 1, 1), STRATA_FILE_ARRAY, STRATA_FILE_REAL, STRATA_FILE_SKEW_SYMMETRIC),
          STRATA_ERROR_ARGUMENT, "not skew-symmetric");
    FAILS(write_as(DENSE(2, 2, 1, 1, 0, 1), STRATA_FILE_COORDINATE, STRATA_FILE_PATTERN,
                   STRATA_FILE_SYMMETRIC),
          STRATA_ERROR_ARGUMENT, "not symmetric");
    FAILS(write_as(DENSE(1, 2, 1, 1), STRATA_FILE_ARRAY, STRATA_FILE_REAL, STRATA_FILE_SYMMETRIC),
          STRATA_ERROR_ARGUMENT, "square");
    FAILS(write_as(empty_csr(50000, 50000, 0), STRATA_FILE_ARRAY, STRATA_FILE_REAL,
                   STRATA_FILE_GENERAL),
          STRATA_ERROR_OVERFLOW, "limit");
    expect_text("out.mtx", "old");
}

/* A limit on file sizes stands in for a full disk. The short file fails only as it is closed. */
TEST(a_failed_write_leaves_the_old_file_and_no_other, ONCE)
{
    const char *paths[] = {save_text("x.mtx", "old"), save_text("x.mtx.gz", "old"),
                           scratch_path("new.mtx")};
    const void *values = to_typed(random_vector(50000), 50000);
    for (int k = 0; k < 2 * COUNT_OF(paths); k++) {
        struct rlimit usual;
        ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
        void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max});
        const strata_status status =
            strata_vector_write(paths[k / 2], STRATA_F64, k % 2 == 0 ? 50000 : 2, values);
        setrlimit(RLIMIT_FSIZE, &usual);
        signal(SIGXFSZ, handler);
        FAILS(status, STRATA_ERROR_FILE, "File too large");
    }
    expect_text("x.mtx", "old");
    expect_text("x.mtx.gz", "old");
    FAILS(write_vector(scratch_path("absent/x.mtx")), STRATA_ERROR_FILE, "No such file");
    FAILS(write_vector(scratch_path(".")), STRATA_ERROR_FILE, "Is a directory");
    ck_assert_int_eq(scratch_file_count(), 2);
}

TEST(modes_are_kept_or_follow_the_umask, ONCE)
{
    const char *old = save_text("old.mtx", "old");
    ck_assert_int_eq(chmod(old, 0604), 0);
    const mode_t usual = umask(027);
    OK(write_vector(old));
    OK(write_vector(scratch_path("new.mtx")));
    umask(usual);
    ck_assert_uint_eq(mode_of(old), S_IFREG | 0604);
    ck_assert_uint_eq(mode_of(scratch_path("new.mtx")), S_IFREG | 0640);
    expect_text("old.mtx", VECTOR_TEXT);

    const char *locked = save_text("locked.mtx", "old");
    ck_assert_int_eq(chmod(locked, 0444), 0);
    const bool is_privileged = access(locked, W_OK) == 0;
    ck_assert_int_eq(write_vector(locked), is_privileged ? STRATA_OK : STRATA_ERROR_FILE);
    expect_text("locked.mtx", is_privileged ? VECTOR_TEXT : "old");
}

TEST(symbolic_links_are_written_through, ONCE)
{
    ck_assert_int_eq(symlink("second", scratch_path("first")), 0);
    ck_assert_int_eq(symlink(scratch_path("x.mtx"), scratch_path("second")), 0);
    for (int k = 0; k < 2; k++) { /* The file is absent at first. */
        OK(write_vector(scratch_path("first")));
        expect_text("x.mtx", VECTOR_TEXT);
        ck_assert(S_ISLNK(mode_of(scratch_path("first"))));
        save_text("x.mtx", "old");
    }
    ck_assert_int_eq(symlink("loop", scratch_path("loop")), 0);
    FAILS(write_vector(scratch_path("loop")), STRATA_ERROR_FILE, "symbolic links");
}

TEST(descriptors_and_named_pipes_are_written_in_place, ONCE)
{
    const int log = open(save_text("log", "before\n"), O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", log);
    OK(write_vector(path));
    ck_assert_int_eq(write(log, "after\n", 6), 6);
    close(log);
    expect_text("log", "before\n" VECTOR_TEXT "after\n");

    ck_assert_int_eq(mkfifo(scratch_path("pipe"), 0600), 0);
    const int reader = open(scratch_path("pipe"), O_RDONLY | O_NONBLOCK);
    ck_assert_int_ge(reader, 0);
    OK(write_vector(scratch_path("pipe")));
    char text[100] = "";
    ck_assert_int_gt(read(reader, text, sizeof text - 1), 0);
    close(reader);
    ck_assert_str_eq(text, VECTOR_TEXT);
}

TEST(a_name_is_only_a_name, ONCE)
{
    static const char *const names[] = {"%s%n", "a\n1 1\n%.mtx", "$(x) `y` \"z\";*",
                                        "-\xFF\x1b[2J"};
    static const char *const shown[] = {"%s%n", "a?1 1?%.mtx", "$(x) `y` \"z\";*", "-\xFF?[2J"};
    for (int k = 0; k < COUNT_OF(names); k++) {
        double values[2] = {0};
        const char *path = scratch_path(names[k]);
        FAILS(strata_vector_read(path, STRATA_F64, 2, values), STRATA_ERROR_FILE,
              scratch_path(shown[k]));
        OK(write_vector(path));
        expect_text(names[k], VECTOR_TEXT);
        FAILS(strata_vector_read(path, STRATA_F64, 1, values), STRATA_ERROR_ARGUMENT,
              scratch_path(shown[k]));
    }
    ck_assert_int_eq(scratch_file_count(), COUNT_OF(names));
}

TEST(a_name_that_is_too_long_leaves_room_for_the_cause, ONCE)
{
    const char *path = memset(HOST_ARRAY(char, 10001), 'x', 10000);
    expect_refusal(path, STRATA_ERROR_FILE, -1, "name too long");
    FAILS(write_vector(path), STRATA_ERROR_FILE, "name too long");
}
