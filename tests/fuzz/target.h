/* What libFuzzer calls with each input. It aborts on a finding, and otherwise returns 0. */
#ifndef STRATA_TESTS_FUZZ_TARGET_H
#define STRATA_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

#endif
