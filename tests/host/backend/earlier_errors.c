/* What an earlier failure leaves in CUDA. An application that links Strata statically shares the
 * runtime, and its latest error. */
#include "backend/cuda/cuda.h"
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

TEST(a_kernel_that_cannot_be_launched_comes_with_the_remedy, ONCE)
{
    FAILS(cuda_status(cudaErrorUnknown, "launch_spmv(stream)"), STRATA_ERROR_DEVICE,
          "CUDA_MODULE_LOADING=EAGER");
    FAILS(cuda_status(cudaErrorUnknown, "cudaInitDevice(0)"), STRATA_ERROR_DEVICE,
          "in cudaInitDevice: unknown error");
    ck_assert_ptr_null(strstr(strata_error_message(), "EAGER"));
}
