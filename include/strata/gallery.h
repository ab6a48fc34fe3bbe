/* Generated test problems: the benchmark's, at any size. */
#ifndef STRATA_GALLERY_H
#define STRATA_GALLERY_H

#include <strata/matrix.h>

/** The name of a problem, counting from 0; NULL past the last. */
STRATA_API const char *strata_gallery_name(int64_t index);

/** Generates a problem's matrix. `size` is the grid's edge, or the row count for "powerlaw" and
 *  "band"; 0 gives the benchmark's size. Size 1 is the smallest, and one whose entries would
 *  come near 2^31 is refused at once. The host's threads share the work; the result is the same
 *  with any number of them. */
STRATA_API strata_status strata_gallery_create(strata_context *context, const char *name,
                                               int64_t size, strata_type type,
                                               strata_matrix **matrix);

/** Writes to `b` the right-hand side of the problem `name`, whose matrix is given: ones for the
 *  four diffusion problems, and otherwise A v with v[k] = cos(k), plus i sin(2k) for a complex
 *  type. A NULL name gives that A v for any matrix. */
STRATA_API strata_status strata_gallery_rhs(strata_matrix *matrix, const char *name,
                                            strata_memory memory, void *b);

#endif
