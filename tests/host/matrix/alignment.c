/* Arrays that start one element, or one part of a complex one, into their allocations give the same
 * bits as aligned ones. Most other tests have only the first kind on the device, and only the
 * second on the host. */
#include "support/algebra.h"
#include "support/solving.h"

enum { WIDTH = 8 };

typedef struct {
    strata_memory memory;
    size_t offset; /* In indices, or in parts of values. */
} Placement;

static void *placed(Placement placement, const void *host, int64_t count, size_t element_bytes)
{
    const size_t offset = placement.offset * element_bytes;
    const size_t bytes = (size_t)count * element_bytes;
    char *start = host_bytes(bytes + element_bytes);
    if (placement.memory == STRATA_DEVICE) {
        start = (char *)upload(start, count, element_bytes) - element_bytes;
    }
    OK(strata_buffer_copy(fixture.context, (int64_t)bytes, STRATA_HOST, host, placement.memory,
                          start + offset));
    return start + offset;
}

static void *placed_values(Placement placement, const Value *values, int64_t count)
{
    return placed(placement, to_typed(values, count), count * (fixture.is_complex ? 2 : 1),
                  fixture.part_bytes);
}

/* On the device it borrows the arrays, so that the kernels see their addresses. */
static strata_matrix *placed_matrix(Placement placement, HostCsr csr)
{
    strata_csr arrays = host_arrays(csr);
    arrays.row_offsets = placed(placement, csr.offsets, csr.rows + 1, sizeof(int32_t));
    arrays.col_indices = placed(placement, csr.columns, csr.nnz, sizeof(int32_t));
    arrays.values = placed_values(placement, csr.values, csr.nnz);
    arrays.memory = placement.memory;
    return placement.memory == STRATA_HOST ? create_matrix(arrays)
                                           : MADE(strata_matrix_borrow, fixture.context, &arrays);
}

typedef enum { SOLVE, EXPORT, SPMV, SPMM, SWEEP, ILU, AMG, ALGEBRA, OPERATIONS } Operation;

static void run_algebra(const strata_matrix *a, const void *b, void *x)
{
    const strata_matrix *scaled_a = MADE(strata_matrix_scale, a, b, b);
    const strata_matrix *sum =
        MADE(strata_matrix_add, 1, last_op(), a, 2, STRATA_PLAIN, product_of(a, scaled_a));
    OK(strata_matrix_apply(MADE(strata_matrix_drop, sum, 0.5), STRATA_PLAIN, 1, b, 0, x));
}

static void run_operation(Operation operation, strata_memory memory, strata_matrix *a,
                          const void *b, void *x)
{
    const strata_op plain = STRATA_PLAIN;
    strata_solve_report report = {.size = sizeof report};
    if (operation == SOLVE) {
        OK(strata_solver_solve(make_solver(a, NULL, (strata_solver_options){0}), memory, b, x,
                               &report));
    } else if (operation == EXPORT) {
        OK(strata_matrix_export(a, STRATA_I32, 0, memory, NULL, NULL, x));
        OK(strata_matrix_diagonal(a, STRATA_I32, 0, memory, NULL, x));
    } else if (operation == SPMV) {
        OK(strata_matrix_apply(a, plain, 1, b, 0, x));
        OK(strata_matrix_apply(a, last_op(), 1, b, 2, x));
    } else if (operation == SPMM) {
        OK(strata_matrix_apply_block(a, plain, STRATA_ROW_MAJOR, WIDTH, 1, b, WIDTH, 0, x, WIDTH));
    } else if (operation == SWEEP) {
        strata_sweep *sweep = make_sweep(a, STRATA_LOWER, (strata_sweep_options){0});
        OK(strata_sweep_apply_block(sweep, plain, STRATA_ROW_MAJOR, WIDTH, 1, b, WIDTH, x, WIDTH));
        OK(strata_sweep_apply(sweep, plain, 1, x, x));
    } else if (operation == ALGEBRA) {
        run_algebra(a, b, x);
    } else {
        const strata_precond_kind kind = operation == ILU ? STRATA_PRECOND_ILU : STRATA_PRECOND_AMG;
        OK(strata_precond_apply(make_precond(a, kind), plain, b, x));
    }
}

/* The first two operations take host memory too. */
TEST_EACH(an_offset_of_one_element_changes_no_bit, EVERYWHERE, OPERATIONS + 2)
{
    const HostCsr csr = gallery_csr("grid3d-7", 11);
    const int64_t count = (int64_t)WIDTH * csr.rows;
    const Value *b = random_vector(count);
    const Value *results[2];
    for (size_t offset = 0; offset < 2; offset++) {
        const Placement placement = {run < OPERATIONS ? STRATA_DEVICE : STRATA_HOST, offset};
        void *x = placed_values(placement, filled(0, count), count);
        run_operation(run % OPERATIONS, placement.memory, placed_matrix(placement, csr),
                      placed_values(placement, b, count), x);
        results[offset] =
            placement.memory == STRATA_HOST ? from_typed(x, count) : to_host(x, count);
    }
    ck_assert(norm2(results[0], count) > 0);
    ASSERT_CLOSE(results[1], results[0], count, 0);
}
