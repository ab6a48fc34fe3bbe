/* Making a gzip stream (RFC 1952) on the host's threads. Blocks of the text are deflated apart and
 * joined, so the result is the same with any number of threads. */
#ifndef STRATA_MATRIX_GZIP_H
#define STRATA_MATRIX_GZIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GZIP_BLOCK_BYTES = 1 << 17,
    GZIP_BLOCKS = 16,
    GZIP_BATCH_BYTES = GZIP_BLOCKS * GZIP_BLOCK_BYTES,
};

/* It starts zeroed. */
typedef struct {
    bool has_begun;
    uint32_t checksum; /* These two are of the text so far. The length wraps round. */
    uint32_t length;
    unsigned char packed[2 * GZIP_BATCH_BYTES];
} Gzip;

/* Takes up to GZIP_BATCH_BYTES more of the text, and leaves the stream's next bytes in `packed`.
 * Returns their number, or 0 if it is out of memory. */
size_t gzip_pack(Gzip *gzip, const char *text, size_t bytes, bool is_last);

#endif
