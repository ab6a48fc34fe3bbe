/* The interface of libFuzzer. */
#ifndef STRATA_TESTS_FUZZ_TARGET_H
#define STRATA_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Gets each input. It aborts on a finding, and otherwise returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

/* A target's own mutation, and libFuzzer's. Both return the new count. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t capacity);

#endif
