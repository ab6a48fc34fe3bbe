/* Stands for the tests that need CUDA to compile, so that the run reports a skip. */
#include "support/harness.h"

TEST(streams_graphs_and_contention, GPU_ONLY)
{
    ck_abort_msg("a build without CUDA made a GPU context");
}
