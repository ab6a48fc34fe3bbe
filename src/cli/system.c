#include "system.h"

#include "progress.h"

#include <inttypes.h>
#include <stdlib.h>

static Outcome upload(const Invocation *invocation, const System *system, void **vector)
{
    if (*vector == NULL) {
        CALL(strata_buffer_create(invocation->context, system->vector_bytes, vector));
    }
    return outcome_of(strata_buffer_copy(invocation->context, system->vector_bytes, STRATA_HOST,
                                         system->host_vector, STRATA_DEVICE, *vector));
}

static Outcome download_x(const Invocation *invocation, const System *system)
{
    return outcome_of(strata_buffer_copy(invocation->context, system->vector_bytes, STRATA_DEVICE,
                                         system->x, STRATA_HOST, system->host_vector));
}

static Outcome read_vector(const Invocation *invocation, const System *system, const char *path,
                           void **vector)
{
    CALL(strata_vector_read(input_path(path), invocation->type, system->view.rows,
                            system->host_vector));
    return upload(invocation, system, vector);
}

/* AmgX writes zeros where it has no guess, and the automatic choice does better if it knows. */
static Outcome load_guess(const Invocation *invocation, System *system)
{
    const char *path = option_text(invocation, "guess");
    if (path != NULL) {
        return read_vector(invocation, system, path, &system->x);
    }
    if (system->x == NULL) {
        return upload(invocation, system, &system->x);
    }
    STEP(download_x(invocation, system));
    for (int64_t k = 0; k < system->vector_bytes; k++) {
        system->has_guess |= ((const char *)system->host_vector)[k] != 0;
    }
    return SUCCEEDED;
}

static Outcome load_rhs(const Invocation *invocation, System *system)
{
    const char *path = option_text(invocation, "rhs");
    if (path != NULL) {
        return read_vector(invocation, system, path, &system->b);
    }
    if (system->b != NULL) {
        return SUCCEEDED;
    }
    const GalleryName name = gallery_name(invocation->operands[0]);
    CALL(strata_buffer_create(invocation->context, system->vector_bytes, &system->b));
    return outcome_of(strata_gallery_rhs(invocation->matrices[0],
                                         name.text[0] != '\0' ? name.text : NULL, STRATA_DEVICE,
                                         system->b));
}

Outcome system_load(Invocation *invocation, System *system)
{
    const strata_csr *view = &system->view;
    STEP(load_matrix_and_vectors(invocation, &system->view, &system->b, &system->x));
    if (view->rows != view->cols) {
        return COMPLAIN(BAD_INPUT,
                        "%s is %" PRId64 " by %" PRId64 ", but solve needs a square matrix",
                        invocation->operands[0], view->rows, view->cols);
    }
    system->vector_bytes = view->rows * strata_type_bytes(invocation->type);
    system->host_vector = calloc((size_t)system->vector_bytes + 1, 1);
    if (system->host_vector == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for a vector");
    }
    progress_phase("preparing the vectors");
    STEP(load_guess(invocation, system));
    STEP(load_rhs(invocation, system));
    return outcome_of(strata_context_synchronize(invocation->context));
}

Outcome system_write_solution(const Invocation *invocation, const System *system, const char *path)
{
    progress_phase("writing the solution");
    STEP(download_x(invocation, system));
    return outcome_of(strata_vector_write(output_path(path), invocation->type, system->view.rows,
                                          system->host_vector));
}

void system_free(const Invocation *invocation, System *system)
{
    strata_buffer_destroy(invocation->context, system->b);
    strata_buffer_destroy(invocation->context, system->x);
    free(system->host_vector);
}
