#include "stencil.h"

#include <stdlib.h>
#include <string.h>

/* Any problem is past 32-bit indices by then, and its edges still fit them. */
enum { LARGEST_SIZE = 1 << 16 };

static const struct {
    const char *name;
    int32_t full_size;
    enum { SINGLE, COUPLED, COMPLEX } group;
    Maker *make;
} suite[] = {
    {"beam", 32, SINGLE, make_beam},
    {"cube", 64, SINGLE, make_cube},
    {"lattice", 48, SINGLE, make_lattice},
    {"quadratic", 48, SINGLE, make_quadratic},
    {"stretched", 100, SINGLE, make_stretched},
    {"rotated", 1024, SINGLE, make_rotated},
    {"porous", 60, SINGLE, make_porous},
    {"bubble", 128, SINGLE, make_bubble},
    {"recirculating", 1024, SINGLE, make_recirculating},
    {"euler", 64, COUPLED, make_euler},
    {"reservoir", 60, COUPLED, make_reservoir},
    {"stokes", 256, COUPLED, make_stokes},
    {"oseen", 256, COUPLED, make_oseen},
    {"darcy", 64, COUPLED, make_darcy},
    {"helmholtz", 64, COMPLEX, make_helmholtz},
    {"harmonic", 128, COMPLEX, make_harmonic},
    {NULL, 0, SINGLE, NULL},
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
    return suite[index].group == COUPLED;
}

bool application_is_complex(int index)
{
    return suite[index].group == COMPLEX;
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
    free(application->imaginary);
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
