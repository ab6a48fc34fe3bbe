#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 10000 };

static strata_status cannot_write(const Output *output, int code)
{
    return FAIL(code == ENOMEM ? STRATA_ERROR_OUT_OF_MEMORY : STRATA_ERROR_FILE,
                "cannot write %.*s: %s", PATH_MAX, output->path, strerror(code));
}

/* The length of a path's folder, with its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

/* The path of `name` as seen from the folder that holds the target. */
static strata_status beside_target(const Output *output, const char *name, char *path)
{
    const int folder = name[0] == '/' ? 0 : folder_length(output->target);
    const int length = snprintf(path, PATH_MAX, "%.*s%s", folder, output->target, name);
    return length < PATH_MAX ? STRATA_OK : cannot_write(output, ENAMETOOLONG);
}

/* /dev/stdout and /dev/fd/N lead here. Opening such a link anew would lose the descriptor's
 * position, and replacing its file would cut it off. */
static bool is_descriptor_link(const Output *output)
{
    char folder[PATH_MAX];
    struct stat ours;
    struct stat descriptors;
    return beside_target(output, ".", folder) == STRATA_OK && stat(folder, &ours) == 0 &&
           stat("/proc/self/fd", &descriptors) == 0 && ours.st_dev == descriptors.st_dev &&
           ours.st_ino == descriptors.st_ino;
}

/* Sets the target, which need not exist, and the number of the descriptor that it names, if any. */
static strata_status follow_links(Output *output, int *named_descriptor)
{
    char next[PATH_MAX];
    TRY(beside_target(output, output->path, next));
    for (int followed = 0; followed < MAX_LINKS; followed++) {
        memcpy(output->target, next, strlen(next) + 1);
        char link[PATH_MAX];
        const ssize_t length = readlink(output->target, link, sizeof link - 1);
        if (length < 0) {
            return STRATA_OK;
        }
        if (is_descriptor_link(output)) {
            *named_descriptor = (int)strtol(next + folder_length(next), NULL, 10);
            return STRATA_OK;
        }
        link[length] = '\0';
        TRY(beside_target(output, link, next));
    }
    return cannot_write(output, ELOOP);
}

/* Gives the unnamed file this name, or else creates a file of that name. */
static bool claim_name(Output *output, const char *path, mode_t mode)
{
    if (output->is_unnamed) {
        char link[64];
        snprintf(link, sizeof link, "/proc/self/fd/%d", output->descriptor);
        return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    }
    output->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return output->descriptor >= 0;
}

static strata_status name_temporary(Output *output, mode_t mode)
{
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char name[64];
        char path[PATH_MAX];
        snprintf(name, sizeof name, ".strata-%d-%d.tmp", (int)getpid(), attempt);
        TRY(beside_target(output, name, path));
        if (claim_name(output, path, mode)) {
            memcpy(output->temporary, path, strlen(path) + 1);
            return STRATA_OK;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return FAIL(STRATA_ERROR_FILE, "cannot write %s: cannot make a file in its folder: %s",
                output->path, strerror(errno));
}

/* Network file systems have no unnamed files, and naming one takes /proc. */
static strata_status create_temporary(Output *output, mode_t mode)
{
    char folder[PATH_MAX];
    TRY(beside_target(output, ".", folder));
    if (access("/proc/self/fd", X_OK) == 0) {
        output->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    }
    output->is_unnamed = output->descriptor >= 0;
    return output->is_unnamed ? STRATA_OK : name_temporary(output, mode);
}

static strata_status create_replacement(Output *output, const struct stat *old)
{
    if (faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0) {
        return cannot_write(output, errno);
    }
    TRY(create_temporary(output, S_IRUSR | S_IWUSR));
    /* Only root may keep another's ownership. Where even the group is lost, so are its rights. */
    const bool same_group = fchown(output->descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(output->descriptor, (uid_t)-1, old->st_gid) == 0;
    /* Some file systems have no modes, so a failure here is no reason to stop. */
    fchmod(output->descriptor, old->st_mode & (same_group ? 0777 : 0707));
    return STRATA_OK;
}

static strata_status open_descriptor(Output *output)
{
    int named_descriptor = -1;
    TRY(follow_links(output, &named_descriptor));
    struct stat old;
    if (named_descriptor >= 0) {
        output->descriptor = fcntl(named_descriptor, F_DUPFD_CLOEXEC, 0);
    } else if (stat(output->target, &old) != 0) {
        const bool is_new = errno == ENOENT && output->target[0] != '\0';
        return is_new ? create_temporary(output, 0666) : cannot_write(output, errno);
    } else if (S_ISREG(old.st_mode)) {
        return create_replacement(output, &old);
    } else {
        output->descriptor = open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    return output->descriptor >= 0 ? STRATA_OK : cannot_write(output, errno);
}

strata_status output_open(Output *output, const char *path)
{
    output->path = path;
    output->target[0] = output->temporary[0] = '\0';
    output->descriptor = -1;
    output->is_unnamed = false;
    output->file = NULL;
    output->next = output->buffer;
    TRY(open_descriptor(output));
    const char *suffix = strrchr(path, '.');
    const bool compressed = suffix != NULL && strcmp(suffix, ".gz") == 0;
    /* Level 1 is several times faster than the default, and digits hardly compress further. */
    output->file = gzdopen(output->descriptor, compressed ? "wb1" : "wbT");
    if (output->file == NULL) {
        close(output->descriptor);
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for writing %s", path);
    }
    return STRATA_OK;
}

static strata_status flush(Output *output)
{
    const int bytes = (int)(output->next - output->buffer);
    output->next = output->buffer;
    return gzwrite(output->file, output->buffer, (unsigned)bytes) == bytes
               ? STRATA_OK
               : cannot_write(output, errno);
}

strata_status output_end_line(Output *output, char *end)
{
    *end = '\n';
    output->next = end + 1;
    return output->next - output->buffer < OUTPUT_BUFFER_BYTES ? STRATA_OK : flush(output);
}

/* The data must be on the disk before the name is, or a crash could lose both files. */
static strata_status finish(Output *output)
{
    TRY(flush(output));
    const bool is_direct = output->temporary[0] == '\0' && !output->is_unnamed;
    if (gzflush(output->file, Z_FINISH) != Z_OK || (!is_direct && fsync(output->descriptor) != 0)) {
        return cannot_write(output, errno);
    }
    return output->is_unnamed ? name_temporary(output, 0) : STRATA_OK;
}

strata_status output_close(Output *output, strata_status status)
{
    if (status == STRATA_OK) {
        status = finish(output);
    }
    if (output->file != NULL && gzclose(output->file) != Z_OK && status == STRATA_OK) {
        status = cannot_write(output, errno);
    }
    if (output->temporary[0] == '\0') {
        return status;
    }
    if (status == STRATA_OK && rename(output->temporary, output->target) != 0) {
        status = cannot_write(output, errno);
    }
    if (status != STRATA_OK) {
        unlink(output->temporary);
    }
    return status;
}
