#include "stencil.h"

#include <stdlib.h>
#include <string.h>

/* Any problem is past 32-bit indices by then, and its edges still fit them. */
enum { LARGEST_SIZE = 1 << 16 };

static const struct {
    const char *name;
    int32_t full_size;
    bool is_coupled;
    Maker *make;
} suite[] = {
    {"beam", 32, false, make_beam},
    {"cube", 64, false, make_cube},
    {"lattice", 48, false, make_lattice},
    {"quadratic", 48, false, make_quadratic},
    {"stretched", 100, false, make_stretched},
    {"rotated", 1024, false, make_rotated},
    {"porous", 60, false, make_porous},
    {"bubble", 128, false, make_bubble},
    {"recirculating", 1024, false, make_recirculating},
    {"euler", 64, true, make_euler},
    {"reservoir", 60, true, make_reservoir},
    {"stokes", 256, true, make_stokes},
    {"oseen", 256, true, make_oseen},
    {"darcy", 64, true, make_darcy},
    {NULL, 0, false, NULL},
};

const char *application_name(int index)
{
    return suite[index].name;
}

int64_t application_full_size(int index)
{
    return suite[index].full_size;
}

bool application_is_coupled(int index)
{
    return suite[index].is_coupled;
}

bool application_create(const char *name, int64_t size, int32_t step, Application *application)
{
    *application = (Application){0};
    for (int k = 0; suite[k].name != NULL; k++) {
        if (strcmp(name, suite[k].name) == 0) {
            size = size != 0 ? size : suite[k].full_size;
            return size >= 2 && size <= LARGEST_SIZE &&
                   suite[k].make((int32_t)size, step, application);
        }
    }
    return false;
}

static void free_arrays(const Application *application)
{
    free(application->offsets);
    free(application->columns);
    free(application->values);
    free(application->b);
    free(application->coordinates);
    free(application->fields);
}

void application_free(Application *application)
{
    if (application->schur != NULL) {
        free_arrays(application->schur);
    }
    free(application->schur);
    free_arrays(application);
    *application = (Application){0};
}
