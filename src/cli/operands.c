/* The matrices that a command line names. */
#include "command.h"
#include "progress.h"
#include "types.h"

#include <stdio.h>
#include <string.h>

static const char gallery_prefix[] = "gallery:";

/* What follows "gallery:", or NULL for a file. */
static const char *gallery_part(const char *operand)
{
    const size_t length = sizeof gallery_prefix - 1;
    return strncmp(operand, gallery_prefix, length) == 0 ? operand + length : NULL;
}

GalleryName gallery_name(const char *operand)
{
    GalleryName name = {""};
    const char *part = gallery_part(operand);
    if (part != NULL) {
        snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(part, ":"), part);
    }
    return name;
}

static const char *backend_name(int backend)
{
    static const char *const names[] = {[STRATA_BACKEND_AUTO] = "auto",
                                        [STRATA_BACKEND_GPU] = "gpu",
                                        [STRATA_BACKEND_CPU] = "cpu",
                                        NULL};
    return names[backend];
}

static Outcome open_device(Invocation *invocation)
{
    int backend = STRATA_BACKEND_AUTO;
    STEP(option_choice(invocation, "device", backend_name, &backend));
    progress_phase("starting the device");
    const strata_context_options options = {.size = sizeof options,
                                            .backend = (strata_backend)backend};
    CALL(strata_context_create(&options, &invocation->context));
    strata_context_info info = {.size = sizeof info};
    CALL(strata_context_get_info(invocation->context, &info));
    invocation->device_name = info.device_name;
    return SUCCEEDED;
}

static Outcome generate(const Invocation *invocation, const char *operand, strata_matrix **matrix)
{
    const char *colon = strchr(gallery_part(operand), ':');
    int64_t size = 0;
    if (colon != NULL && !parse_count(colon + 1, &size)) {
        return COMPLAIN(BAD_INPUT, "the size in %s must be a whole number, at least 1", operand);
    }
    progress_phase("generating the matrix");
    return outcome_of(strata_gallery_create(invocation->context, gallery_name(operand).text, size,
                                            invocation->type, matrix));
}

/* With a NULL `b`, a file's vectors are not wanted. */
static Outcome load(Invocation *invocation, int operand, strata_csr *view, void **b, void **guess)
{
    if (invocation->context == NULL) {
        STEP(open_device(invocation));
    }
    const char *text = invocation->operands[operand];
    strata_matrix **matrix = &invocation->matrices[operand];
    if (gallery_part(text) != NULL) {
        STEP(generate(invocation, text, matrix));
    } else {
        progress_phase("reading the matrix");
        STEP(read_matrix_file(invocation, text, matrix, b, guess));
    }
    view->size = sizeof *view;
    return outcome_of(strata_matrix_view(*matrix, view));
}

Outcome load_matrix(Invocation *invocation, int operand, strata_csr *view)
{
    return load(invocation, operand, view, NULL, NULL);
}

Outcome load_matrix_and_vectors(Invocation *invocation, strata_csr *view, void **b, void **guess)
{
    return load(invocation, 0, view, b, guess);
}

Outcome convert_operands(Invocation *invocation)
{
    for (int k = 0; k < MAX_OPERANDS && invocation->matrices[k] != NULL; k++) {
        const int32_t base = gallery_part(invocation->operands[k]) == NULL;
        STEP(convert_matrix(invocation, base, &invocation->matrices[k]));
    }
    return SUCCEEDED;
}
