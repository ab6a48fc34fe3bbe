/* strata-files FOLDER: how fast Matrix Market files are written and read there, in a CPU context,
 * as one JSON object a line. Reading includes assembly. */
#include "program.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { EDGE = 1024, SAMPLES = 2 };

typedef struct {
    const char *name;
    const char *suffix;
    strata_type type;
    strata_file_symmetry symmetry;
} Form;

static const Form forms[] = {
    {"general, f64", "", STRATA_F64, STRATA_FILE_GENERAL},
    {"symmetric, f64", "", STRATA_F64, STRATA_FILE_SYMMETRIC},
    {"general, f32", "", STRATA_F32, STRATA_FILE_GENERAL},
    {"general, f64, gzipped", ".gz", STRATA_F64, STRATA_FILE_GENERAL},
};

static double written_bytes(const strata_matrix *matrix, const char *path,
                            const strata_file_options *options)
{
    struct stat file = {0};
    check(strata_matrix_write(matrix, path, options));
    require(stat(path, &file) == 0 && remove(path) == 0, "the written file has gone");
    return (double)file.st_size;
}

static void measure(strata_context *context, const char *folder, Form form)
{
    const strata_file_options options = {.size = sizeof options, .symmetry = form.symmetry};
    strata_matrix *matrix = NULL;
    check(strata_gallery_create(context, "grid2d", EDGE, form.type, &matrix));
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/timed.mtx", folder);
    const double text_mb = written_bytes(matrix, path, &options) / 1e6;

    snprintf(path, sizeof path, "%s/timed.mtx%s", folder, form.suffix);
    double write_ms = INFINITY;
    double read_ms = INFINITY;
    for (int sample = 0; sample < SAMPLES; sample++) {
        strata_matrix *copy = NULL;
        const double start = now_ms();
        check(strata_matrix_write(matrix, path, &options));
        const double written = now_ms();
        check(strata_matrix_read(context, path, form.type, &copy));
        read_ms = fmin(read_ms, now_ms() - written);
        write_ms = fmin(write_ms, written - start);
        strata_matrix_destroy(copy);
        remove(path);
    }
    JsonObject object = {.stream = stdout};
    json_text(&object, "file", form.name);
    json_number(&object, "text_mb", text_mb, FIGURE_DIGITS);
    json_number(&object, "read_ms", read_ms, FIGURE_DIGITS);
    json_number(&object, "write_ms", write_ms, FIGURE_DIGITS);
    json_end(&object);
    strata_matrix_destroy(matrix);
}

int main(int argc, char **argv)
{
    require(argc == 2, "give one argument, an empty folder to write in");
    strata_context *context = open_context(STRATA_BACKEND_CPU);
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        measure(context, argv[1], forms[k]);
    }
    strata_context_destroy(context);
    return EXIT_SUCCESS;
}
