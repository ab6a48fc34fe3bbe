#include "stencil.h"

#include <stdlib.h>
#include <string.h>

/* Any problem is past 32-bit indices by then, and its edges still fit them. */
enum { LARGEST_SIZE = 1 << 16 };

static const struct {
    const char *name;
    int32_t full_size;
    Maker *make;
} suite[] = {
    {"beam", 32, make_beam},
    {"cube", 64, make_cube},
    {"lattice", 48, make_lattice},
    {"quadratic", 48, make_quadratic},
    {"stretched", 100, make_stretched},
    {"rotated", 1024, make_rotated},
    {"porous", 60, make_porous},
    {"bubble", 128, make_bubble},
    {"recirculating", 1024, make_recirculating},
    {NULL, 0, NULL},
};

const char *application_name(int index)
{
    return suite[index].name;
}

int64_t application_full_size(int index)
{
    return suite[index].full_size;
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

void application_free(Application *application)
{
    free(application->offsets);
    free(application->columns);
    free(application->values);
    free(application->b);
    free(application->coordinates);
    *application = (Application){0};
}
