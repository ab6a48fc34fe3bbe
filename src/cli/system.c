#include "system.h"

#include "progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each takes memory even if it is empty, so a few bytes must not be able to ask for billions. */
enum { MOST_RIGHT_SIDES = 4096 };

/* The option's file, or else the matrix file's own vector, or else zeros. */
static Outcome read_vector(Invocation *invocation, const strata_csr *view, const char *option,
                           Vector *vector)
{
    const char *path = option_text(invocation, option);
    Columns *host = &vector->host;
    vector->is_given = path != NULL || vector->device != NULL;
    if (path == NULL) {
        *host = (Columns){.type = view->type, .rows = view->rows, .width = 1};
        return columns_fill(invocation, vector->device, host);
    }
    STEP(columns_read(invocation, option, view->rows, MOST_RIGHT_SIDES, host));
    if (host->rows == 1 && host->width == view->rows) {
        host->rows = view->rows;
        host->width = 1;
    }
    if (host->rows != view->rows || host->width < 1 || host->width > MOST_RIGHT_SIDES) {
        return COMPLAIN(BAD_INPUT,
                        "--%s %s is %" PRId64 " by %" PRId64 ", but a vector of length %" PRId64
                        " is needed, or up to %d as columns",
                        option, path, host->rows, host->width, view->rows, MOST_RIGHT_SIDES);
    }
    return SUCCEEDED;
}

/* One guess serves every column. */
static Outcome match_guess(const Invocation *invocation, int64_t width, Columns *guess)
{
    if (guess->width == width) {
        return SUCCEEDED;
    }
    if (guess->width > 1) {
        return COMPLAIN(BAD_INPUT,
                        "--guess has %" PRId64 " columns, but b has %" PRId64
                        "; give as many, or one for all",
                        guess->width, width);
    }
    void *one = guess->values;
    const size_t bytes = (size_t)columns_bytes(guess);
    guess->width = width;
    const Outcome outcome = columns_fill(invocation, NULL, guess);
    for (int64_t j = 0; guess->values != NULL && j < width; j++) {
        memcpy((char *)guess->values + bytes * (size_t)j, one, bytes);
    }
    free(one);
    return outcome;
}

Outcome system_read(Invocation *invocation, System *system)
{
    strata_csr *view = &system->view;
    STEP(load_matrix_and_vectors(invocation, view, &system->b.device, &system->x.device));
    if (view->rows != view->cols) {
        return COMPLAIN(BAD_INPUT,
                        "%s is %" PRId64 " by %" PRId64 ", but solve needs a square matrix",
                        invocation->operands[0], view->rows, view->cols);
    }
    progress_phase("reading the vectors");
    STEP(read_vector(invocation, view, "guess", &system->x));
    STEP(read_vector(invocation, view, "rhs", &system->b));
    return match_guess(invocation, system->b.host.width, &system->x.host);
}

static Outcome upload(const Invocation *invocation, Vector *vector)
{
    columns_convert(invocation, &vector->host);
    const int64_t bytes = columns_bytes(&vector->host);
    strata_buffer_destroy(invocation->context, vector->device);
    CALL(strata_buffer_create(invocation->context, bytes, &vector->device));
    return outcome_of(strata_buffer_copy(invocation->context, bytes, STRATA_HOST,
                                         vector->host.values, STRATA_DEVICE, vector->device));
}

static Outcome make_rhs(const Invocation *invocation, int64_t bytes, void **b)
{
    const GalleryName name = gallery_name(invocation->operands[0]);
    CALL(strata_buffer_create(invocation->context, bytes, b));
    return outcome_of(strata_gallery_rhs(
        invocation->matrices[0], name.text[0] != '\0' ? name.text : NULL, STRATA_DEVICE, *b));
}

Outcome system_prepare(Invocation *invocation, System *system)
{
    const int64_t bytes = system->view.rows * strata_type_bytes(invocation->type);
    progress_phase("preparing the vectors");
    STEP(convert_operands(invocation));
    CALL(strata_matrix_view(invocation->matrices[0], &system->view));
    STEP(upload(invocation, &system->x));
    /* AmgX writes zeros where it has no guess, and the automatic choice does better if it knows. */
    const bool is_amgx_guess = system->x.is_given && option_text(invocation, "guess") == NULL;
    for (int64_t k = 0; is_amgx_guess && k < bytes; k++) {
        system->has_guess |= ((const char *)system->x.host.values)[k] != 0;
    }
    STEP(system->b.is_given ? upload(invocation, &system->b)
                            : make_rhs(invocation, bytes, &system->b.device));
    return outcome_of(strata_context_synchronize(invocation->context));
}

Outcome system_write_solution(const Invocation *invocation, const System *system, const char *path)
{
    progress_phase("writing the solution");
    const Columns *x = &system->x.host;
    CALL(strata_buffer_copy(invocation->context, columns_bytes(x), STRATA_DEVICE, system->x.device,
                            STRATA_HOST, x->values));
    return outcome_of(strata_block_write(output_path(path), x->type, x->rows, x->width, x->values));
}

void system_free(const Invocation *invocation, System *system)
{
    strata_buffer_destroy(invocation->context, system->b.device);
    strata_buffer_destroy(invocation->context, system->x.device);
    free(system->b.host.values);
    free(system->x.host.values);
}
