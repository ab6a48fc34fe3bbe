/* usage: replay-TARGET FILE...
 * Runs the fuzz target without libFuzzer, on each file cut at each of its bytes. */
#include "target.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool replay(const char *path)
{
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        return false;
    }
    const size_t count = fread(bytes, 1, sizeof bytes, file);
    const bool is_whole = feof(file);
    fclose(file);
    fprintf(stderr, "%s%s\n", path, is_whole ? "" : ": unreadable, or 64 KiB or more");
    for (size_t kept = 0; kept <= count && is_whole; kept++) {
        LLVMFuzzerTestOneInput(bytes, kept);
    }
    return is_whole;
}

int main(int count, char **arguments)
{
    for (int k = 1; k < count; k++) {
        if (!replay(arguments[k])) {
            return EXIT_FAILURE;
        }
    }
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
