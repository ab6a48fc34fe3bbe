#include "arguments/faults.h"

#include <stdio.h>

/* Where the call leaves its handle, or NULL. */
static void **result_of(const Planting *planting)
{
    for (int k = 0; k < planting->count; k++) {
        if (planting->faults[k].is_result) {
            return *(void ***)planting->faults[k].place;
        }
    }
    return NULL;
}

bool plant_next(Planting *planting)
{
    while (planting->next < planting->count && planting->faults[planting->next].needs_gpu &&
           (fixture.backend != STRATA_BACKEND_GPU || gpu_reaches_host_memory())) {
        planting->next++;
    }
    if (planting->next == planting->count) {
        describe("no fault");
        return false;
    }
    const Fault *fault = &planting->faults[planting->next];
    describe("%.*s with a bad %s, fault %d", (int)strcspn(planting->call, "("), planting->call,
             fault->text, planting->next);
    planting->held = bytes_held();
    memcpy(planting->saved, fault->place, fault->bytes);
    memcpy(fault->place, fault->value, fault->bytes);
    if (result_of(planting) != NULL) {
        *result_of(planting) = planting;
    }
    return true;
}

void judge(Planting *planting, strata_status status, const char *file, int line)
{
    const Fault *fault = &planting->faults[planting->next++];
    const char *arrow = strrchr(fault->text, '>');
    const char *name = arrow != NULL ? arrow + 1 : fault->text;
    char words[128];
    snprintf(words, sizeof words, "%s%s", fault->follows_name ? name : "", fault->words);
    expect_status(status, fault->status, words, planting->call, file, line);
    ck_assert_msg(result_of(planting) == NULL || *result_of(planting) == NULL,
                  "%s:%d: the handle is not NULL [%s]", file, line, description());
    memcpy(fault->place, planting->saved, fault->bytes);
    ASSERT_EQUAL(bytes_held(), planting->held);
}

int tag_after(int last)
{
    return last + 1;
}

void *handle_place(void)
{
    return host_bytes(sizeof(void *));
}

strata_matrix *t_in_another_context(void)
{
    strata_context *own = switch_context((strata_context_options){.backend = fixture.backend});
    strata_matrix *matrix = make_matrix(matrix_t());
    fixture.context = own;
    return matrix;
}

strata_matrix *t_of_another_type(void)
{
    const float narrow[] = {4, -1, -1, 4, -1, -1, 4};
    const double wide[] = {4, -1, -1, 4, -1, -1, 4};
    strata_csr arrays = host_arrays(matrix_t());
    arrays.type = fixture.is_wide ? STRATA_F32 : STRATA_F64;
    arrays.values = fixture.is_wide ? (const void *)narrow : wide;
    return create_matrix(arrays);
}

strata_matrix *oblong(void)
{
    return make_matrix(DENSE(1, 2, 1, 1));
}

void *device_room(const Value *values, int64_t count)
{
    void *middle = element(device_nans(3 * count), count);
    overwrite(middle, values, count);
    return middle;
}

void *element(const void *values, int64_t position)
{
    return (char *)values + position * (int64_t)fixture.value_bytes;
}

void *with_unknown_field(const void *known)
{
    const int64_t size = *(const int64_t *)known;
    int64_t *fields = memcpy(host_bytes((size_t)size + sizeof size), known, (size_t)size);
    fields[0] += (int64_t)sizeof size;
    fields[size / (int64_t)sizeof size] = 1;
    return fields;
}

void *order_of(int64_t first, int64_t second, int64_t third)
{
    return upload((const int64_t[]){first, second, third}, 3, sizeof first);
}
