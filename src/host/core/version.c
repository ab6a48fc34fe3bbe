/* The version of the library that is loaded. */
#include <strata/version.h>

const char *strata_version(void)
{
    return STRATA_PROJECT_VERSION;
}
