/* Scratch files for the Matrix Market tests. They are removed after the test. */
#ifndef STRATA_TESTS_MARKET_FILES_H
#define STRATA_TESTS_MARKET_FILES_H

#include "support/host_csr.h"

#define BANNER(words) "%%MatrixMarket matrix " words "\n"
#define GENERAL BANNER("coordinate real general")
#define SYMMETRIC BANNER("coordinate real symmetric")
#define SKEW BANNER("coordinate real skew-symmetric")
#define ARRAY BANNER("array real general")

/* A path in this test's own folder. */
const char *scratch_path(const char *name);

/* How many files that folder holds. */
int scratch_file_count(void);

/* Both return the path. */
const char *save_bytes(const char *name, const void *bytes, size_t count);
const char *save_text(const char *name, const char *text);

/* A file's bytes, with a NUL after them. `count` may be NULL. */
char *load_bytes(const char *path, size_t *count);

/* A matrix in the fixture's context and type, destroyed after the test. */
strata_matrix *read_path(const char *path);
strata_matrix *read_text(const char *text);

/* Reading the file as a matrix must fail at that line, with those words in the message. */
void expect_refusal(const char *path, strata_status status, int64_t line, const char *words);

#endif
