/* A plain table of numbers with no banner, as numpy.savetxt and MATLAB's writematrix save one: a
 * row to a line, with blanks, commas or semicolons between the values, and comments after # or %.
 */
#ifndef STRATA_IO_TABLE_H
#define STRATA_IO_TABLE_H

#include "io/header.h"
#include "io/triplets.h"

/* Reads from the start of the scanner's line to the end of the file, and gives `header` the shape.
 * It stops with an error at the first value past `most_values`. */
strata_status scan_table(Scanner *scanner, int64_t most_values, Header *header, Triplets *triplets);

#endif
