/* All that a file holds, on the host. */
#ifndef STRATA_IO_CONTENTS_H
#define STRATA_IO_CONTENTS_H

#include "io/header.h"
#include "io/triplets.h"

/* A vector or a block may be a plain table too. */
typedef enum { WANT_MATRIX, WANT_VECTOR, WANT_BLOCK } Wanted;

typedef struct {
    Wanted wanted;
    int64_t values;        /* A vector's length, or the most that a block may have. */
    bool may_turn_complex; /* The triplets' type may, if the file is. */
    bool wants_vectors;    /* Those of an AmgX file. */

    Header header;
    Triplets triplets;
    Triplets numbers;             /* What follows an AmgX file's entries. */
    int64_t starts[AMGX_VECTORS]; /* Among the numbers, or -1. */
} Contents;

Contents contents_for(Wanted wanted, strata_type type, int64_t values);

/* Call contents_release whether or not this succeeds. */
strata_status contents_read(const char *path, Contents *contents);

/* Returns `status`. */
strata_status contents_release(Contents *contents, strata_status status);

#endif
