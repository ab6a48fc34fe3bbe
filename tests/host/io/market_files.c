#include "host/io/market_files.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char folder[PATH_MAX / 2];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    folder[0] = '\0';
}

const char *scratch_path(const char *name)
{
    if (folder[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/strata-test-XXXXXX", parent != NULL ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(folder));
        defer(remove_folder, folder);
    }
    char *path = HOST_ARRAY(char, PATH_MAX);
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

int scratch_file_count(void)
{
    DIR *listing = opendir(scratch_path("."));
    ck_assert_ptr_nonnull(listing);
    int count = 0;
    while (readdir(listing) != NULL) {
        count++;
    }
    closedir(listing);
    return count - 2;
}

const char *save_bytes(const char *name, const void *bytes, size_t count)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    const size_t written = fwrite(bytes, 1, count, file);
    ck_assert(fclose(file) == 0 && written == count);
    return path;
}

const char *save_text(const char *name, const char *text)
{
    return save_bytes(name, text, strlen(text));
}

char *load_bytes(const char *path, size_t *count)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    char *bytes = HOST_ARRAY(char, status.st_size + 1);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t loaded = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    ck_assert_uint_eq(loaded, (size_t)status.st_size);
    if (count != NULL) {
        *count = loaded;
    }
    return bytes;
}

strata_matrix *read_path(const char *path)
{
    strata_matrix *matrix = NULL;
    OK(strata_matrix_read(fixture.context, path, fixture.type, &matrix));
    return keep_matrix(matrix);
}

strata_matrix *read_text(const char *text)
{
    return read_path(save_text("matrix.mtx", text));
}

void expect_refusal(const char *path, strata_status status, int64_t line, const char *words)
{
    strata_matrix *matrix = NULL;
    FAILS(strata_matrix_read(fixture.context, path, fixture.type, &matrix), status, words);
    ck_assert_msg(strata_error_line() == line, "not line %d: %s", (int)line,
                  strata_error_message());
    ck_assert_ptr_null(matrix);
}
