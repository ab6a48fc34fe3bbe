/* From a Matrix Market file's lines of data to triplets. */
#ifndef STRATA_IO_ENTRIES_H
#define STRATA_IO_ENTRIES_H

#include "io/header.h"
#include "io/triplets.h"

/* Reads as many entries as the header promises, as they are listed. */
strata_status scan_entries(Scanner *scanner, const Header *header, Triplets *triplets);

#endif
