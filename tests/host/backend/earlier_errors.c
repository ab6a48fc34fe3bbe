/* An application that links Strata statically shares the CUDA runtime, and its latest error. */
#include "support/algebra.h"
#include "support/stream.h"

static void leave_an_error(void)
{
    void *memory = NULL;
    ASSERT_EQUAL(cudaMalloc(&memory, (size_t)1 << 50), cudaErrorMemoryAllocation);
    ASSERT_EQUAL(cudaPeekAtLastError(), cudaErrorMemoryAllocation);
}

TEST(a_failed_call_of_the_applications_fails_no_sort_or_scan, GPU_ONLY | F64_ONLY)
{
    const strata_matrix *t = make_matrix(matrix_t());
    leave_an_error();
    ASSERT_EQUAL(make_levels(t, STRATA_LOWER).count, 3);
    leave_an_error();
    ASSERT_MATRIX(sum_of(t, t), scaled_csr(matrix_t(), 2), 0);
}
