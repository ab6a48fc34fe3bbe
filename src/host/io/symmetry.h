/* From the entries that a file with a symmetry lists to the whole matrix. */
#ifndef STRATA_IO_SYMMETRY_H
#define STRATA_IO_SYMMETRY_H

#include "io/triplets.h"

#include <strata/file.h>

/* A file may list each pair in either triangle, or in both if the two agree. The triplets must have
 * kept their lines. */
strata_status expand_symmetry(Lines *file, strata_file_symmetry symmetry, Triplets *triplets);

#endif
