/* The version of the headers, and of the library that is loaded. */
#ifndef STRATA_VERSION_H
#define STRATA_VERSION_H

#include <strata/types.h>

/** The headers' major version. */
#define STRATA_VERSION_MAJOR 0
/** Their minor version. */
#define STRATA_VERSION_MINOR 2
/** Their patch number. */
#define STRATA_VERSION_PATCH 0

/** The loaded library's version, as "major.minor.patch". */
STRATA_API const char *strata_version(void);

#endif
