/* Building a gallery problem on the host's threads: count each row, scan, and fill each row. */
#include "common/scalar.h"
#include "core/arguments.h"
#include "gallery/problems.h"
#include "gallery/threads.h"

#include <inttypes.h>
#include <string.h>

/* Enough for any row that is not read from a stored graph. */
enum { STENCIL_ROOM = 128 };

typedef struct {
    Problem problem;
    strata_type type;
    int32_t *offsets;
    int32_t *columns;
    void *values;
    int32_t *row_columns; /* Room for the longest row, for each thread. */
    double *row_values;
} Build;

static size_t row_room(const Problem *problem, int threads)
{
    return (size_t)problem->longest_row * (size_t)threads;
}

static void *count_rows(void *argument)
{
    const Share *share = argument;
    const Build *build = share->job;
    const Problem *problem = &build->problem;
    int32_t *columns = build->row_columns + row_room(problem, share->index);
    for (int32_t row = share->first; row < share->end; row++) {
        build->offsets[row + 1] = problem->kind->columns(problem, row, columns);
    }
    return NULL;
}

static void *fill_rows(void *argument)
{
    const Share *share = argument;
    const Build *build = share->job;
    const Problem *problem = &build->problem;
    int32_t *columns = build->row_columns + row_room(problem, share->index);
    double *values = build->row_values + row_room(problem, share->index);
    for (int32_t row = share->first; row < share->end; row++) {
        const int32_t count = problem->kind->columns(problem, row, columns);
        problem->kind->values(problem, row, columns, count, values);
        const int32_t start = build->offsets[row];
        for (int32_t k = 0; k < count; k++) {
            build->columns[start + k] = columns[k];
            store(build->type, build->values, start + k, values[k]);
        }
    }
    return NULL;
}

static strata_status too_large(const ProblemKind *kind, int64_t size, double entries)
{
    return FAIL(STRATA_ERROR_OVERFLOW,
                "%s at size %" PRId64 " has about %.4g entries, past the limit of %d", kind->name,
                size, entries, INT32_MAX);
}

static strata_status scan_offsets(const Build *build)
{
    int64_t total = 0;
    for (int32_t row = 1; row <= build->problem.rows; row++) {
        total += build->offsets[row];
        build->offsets[row] = (int32_t)total;
    }
    return total <= INT32_MAX ? STRATA_OK
                              : too_large(build->problem.kind, build->problem.size, (double)total);
}

static strata_status build_matrix(Build *build, Arena *scratch, strata_matrix **matrix)
{
    Problem *problem = &build->problem;
    if (problem->kind->prepare != NULL) {
        TRY(problem->kind->prepare(problem, scratch));
    }
    const int threads = gallery_threads(problem->rows);
    build->row_columns = arena_host(scratch, sizeof(int32_t) * row_room(problem, threads));
    build->row_values = arena_host(scratch, sizeof(double) * row_room(problem, threads));
    build->offsets = arena_host(scratch, sizeof(int32_t) * ((size_t)problem->rows + 1));
    TRY(arena_status(scratch));
    share_out(problem->rows, threads, count_rows, build);
    TRY(scan_offsets(build));

    const int32_t nnz = build->offsets[problem->rows];
    build->columns = arena_host(scratch, sizeof(int32_t) * (size_t)nnz);
    build->values = arena_host(scratch, value_bytes(build->type, nnz));
    TRY(arena_status(scratch));
    share_out(problem->rows, threads, fill_rows, build);

    const strata_csr csr = {.size = sizeof csr,
                            .rows = problem->rows,
                            .cols = problem->rows,
                            .nnz = nnz,
                            .row_offsets = build->offsets,
                            .col_indices = build->columns,
                            .values = build->values,
                            .type = build->type};
    return strata_matrix_create(scratch->context, &csr, matrix);
}

static strata_status size_problem(const ProblemKind *kind, int64_t size, Problem *problem)
{
    REQUIRE(size >= 0, "size is negative: %" PRId64, size);
    size = size > 0 ? size : kind->default_size;
    double rows = kind->unknowns;
    for (int axis = 0; axis < kind->dimensions; axis++) {
        rows *= (double)size;
    }
    if (rows * kind->row_entries > INT32_MAX) {
        return too_large(kind, size, rows * kind->row_entries);
    }
    *problem = (Problem){
        .kind = kind, .size = (int32_t)size, .rows = (int32_t)rows, .longest_row = STENCIL_ROOM};
    return STRATA_OK;
}

const char *strata_gallery_name(int64_t index)
{
    const ProblemKind *kind = gallery_kind(index);
    return kind != NULL ? kind->name : NULL;
}

strata_status strata_gallery_create(strata_context *context, const char *name, int64_t size,
                                    strata_type type, strata_matrix **matrix)
{
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(name);
    TRY(check_type(type));
    const ProblemKind *kind = NULL;
    TRY(gallery_find(name, &kind));
    Build build = {.type = type};
    TRY(size_problem(kind, size, &build.problem));
    Arena scratch = {.context = context};
    return arena_release(&scratch, build_matrix(&build, &scratch, matrix));
}
