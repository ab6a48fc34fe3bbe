#include "matrix/gzip.h"

#include "matrix/threads.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Level 1 is several times faster than the default, and digits hardly compress further. */
enum { LEVEL = 1, MEMORY_LEVEL = 8 };

/* Far more than deflate can need, and it leaves room in `packed` for the header and the end. */
enum { BLOCK_ROOM = 3 * GZIP_BLOCK_BYTES / 2 };

/* The mark, deflate, no flags, no date, the fastest level, and Unix. */
static const unsigned char header[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3};

typedef struct {
    const unsigned char *text;
    uInt bytes;
    bool ends_stream;
    unsigned char *packed;
    size_t packed_bytes; /* 0 after a failure. */
    uLong checksum;
} Block;

/* A flush ends the block on a byte's boundary, where the next can be joined to it. */
static void pack_block(Block *block)
{
    z_stream stream = {.next_in = block->text,
                       .avail_in = block->bytes,
                       .next_out = block->packed,
                       .avail_out = BLOCK_ROOM};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        return;
    }
    deflate(&stream, block->ends_stream ? Z_FINISH : Z_SYNC_FLUSH);
    block->packed_bytes = stream.total_out;
    block->checksum = crc32(0, block->text, block->bytes);
    deflateEnd(&stream);
}

static void *pack_share(void *argument)
{
    const Share *share = argument;
    Block *blocks = (Block *)share->job;
    for (int32_t k = share->first; k < share->end; k++) {
        pack_block(&blocks[k]);
    }
    return NULL;
}

static unsigned char *put_word(uint32_t word, unsigned char *next)
{
    for (int shift = 0; shift < 32; shift += 8) {
        *next++ = (unsigned char)(word >> shift);
    }
    return next;
}

size_t gzip_pack(Gzip *gzip, const char *text, size_t bytes, bool is_last)
{
    unsigned char *next =
        gzip->has_begun ? gzip->packed : mempcpy(gzip->packed, header, sizeof header);
    gzip->has_begun = true;

    Block blocks[GZIP_BLOCKS];
    int32_t count = 0;
    size_t left = bytes;
    do {
        const size_t taken = left < GZIP_BLOCK_BYTES ? left : GZIP_BLOCK_BYTES;
        blocks[count] = (Block){.text = (const unsigned char *)text + (bytes - left),
                                .bytes = (uInt)taken,
                                .ends_stream = is_last && taken == left,
                                .packed = next + (size_t)count * BLOCK_ROOM};
        count++;
        left -= taken;
    } while (left > 0);
    share_out(count, thread_count(count), pack_share, blocks);

    for (const Block *block = blocks; block < blocks + count; block++) {
        if (block->packed_bytes == 0) {
            return 0;
        }
        memmove(next, block->packed, block->packed_bytes);
        next += block->packed_bytes;
        gzip->checksum = (uint32_t)crc32_combine(gzip->checksum, block->checksum, block->bytes);
        gzip->length += block->bytes;
    }
    if (is_last) {
        next = put_word(gzip->length, put_word(gzip->checksum, next));
    }
    return (size_t)(next - gzip->packed);
}
