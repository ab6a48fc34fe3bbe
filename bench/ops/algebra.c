/* Products, sums and transposes. Two results agree if they have as many entries, and the same
 * product with a vector. A result's own arrays do not count as scratch. */
#include "peer/algebra.h"

#include "core/compare.h"
#include "core/vector.h"
#include "ops/operations.h"
#include "peer/sparse.h"

#include <inttypes.h>

typedef struct {
    Operand b;
    Operand c;
    PeerSquare square;
} State;

static State *state_of(const Run *run)
{
    return run->state;
}

static bool own_result(Run *run)
{
    scope_own(&run->scope, state_of(run)->c.matrix, release_matrix);
    return true;
}

static bool square(Run *run)
{
    const strata_matrix *a = run->problem->a.matrix;
    TRY(strata_matrix_multiply(1, STRATA_PLAIN, a, STRATA_PLAIN, a, &state_of(run)->c.matrix));
    return own_result(run);
}

static bool find_pattern(Run *run)
{
    const strata_matrix *a = run->problem->a.matrix;
    TRY(strata_matrix_multiply_pattern(STRATA_PLAIN, a, STRATA_PLAIN, a, &state_of(run)->c.matrix));
    return own_result(run);
}

static bool square_again(Run *run)
{
    const strata_matrix *a = run->problem->a.matrix;
    return SUCCEEDS(strata_matrix_multiply_update(state_of(run)->c.matrix, 1, a, a));
}

/* B is A with each column moved to the next, and the last to the first. Its arrays are the
 * benchmark's, so that they are not counted as Strata's scratch. */
static bool make_shifted(Scope *scratch, Run *run)
{
    strata_csr arrays = run->problem->a.csr;
    const size_t bytes = sizeof(int32_t) * (size_t)arrays.nnz;
    int32_t *host = scope_host(scratch, bytes);
    TRY(device_transfer(run->device, host, arrays.col_indices, bytes));
    for (int64_t e = 0; e < arrays.nnz; e++) {
        host[e] = host[e] + 1 < arrays.cols ? host[e] + 1 : 0;
    }
    void *columns = NULL;
    void *values = NULL;
    TRY(upload_indices(&run->operands, host, arrays.nnz, &columns));
    TRY(scope_allocate(&run->operands, value_bytes(run->device, arrays.nnz), &values));
    arrays.col_indices = columns;

    strata_matrix *sorted = NULL;
    TRY(strata_matrix_create(run->device->context, &arrays, &sorted));
    scope_own(scratch, sorted, release_matrix);
    TRY(strata_matrix_export(sorted, STRATA_I32, 0, STRATA_DEVICE, NULL, columns, values));
    arrays.values = values;
    state_of(run)->b.csr = arrays;
    return operand_borrow(&run->operands, &state_of(run)->b);
}

static bool prepare_sum(Run *run)
{
    Scope scratch = {.device = run->device};
    const bool made = make_shifted(&scratch, run);
    scope_unwind(&scratch, 0);
    return made && SUCCEEDS(strata_context_reset_peak(run->device->context));
}

static bool add(Run *run)
{
    State *state = state_of(run);
    TRY(strata_matrix_add(1, STRATA_PLAIN, run->problem->a.matrix, 1, STRATA_PLAIN, state->b.matrix,
                          &state->c.matrix));
    return own_result(run);
}

static bool transpose(Run *run)
{
    TRY(strata_matrix_transpose(run->problem->a.matrix, &state_of(run)->c.matrix));
    return own_result(run);
}

static bool apply_result(Run *run)
{
    Operand *c = &state_of(run)->c;
    c->csr.size = sizeof c->csr;
    TRY(strata_matrix_view(c->matrix, &c->csr));
    return SUCCEEDS(strata_matrix_apply(c->matrix, STRATA_PLAIN, 1, run->input, 0, run->output));
}

static bool peer_square_once(Run *run)
{
    static const cusparseSpGEMMAlg_t algorithms[] = {CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2,
                                                     CUSPARSE_SPGEMM_ALG3};
    return peer_square(&run->scope, &run->problem->a.csr, algorithms[run->variant],
                       &state_of(run)->c.csr);
}

/* Its scratch is far more than the pool was warmed for. */
static bool peer_grow_pool(Run *run)
{
    TRY(peer_square_once(run));
    scope_unwind(&run->scope, 0);
    return true;
}

static bool peer_find_pattern(Run *run)
{
    const cusparseSpGEMMAlg_t algorithm = run->variant == 0
                                              ? CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC
                                              : CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC;
    return peer_square_analyze(&run->scope, &run->problem->a.csr, algorithm, &state_of(run)->square,
                               &state_of(run)->c.csr);
}

static bool peer_square_again(Run *run)
{
    return peer_square_compute(&state_of(run)->square);
}

static bool peer_add_shifted(Run *run)
{
    return peer_add(&run->scope, &run->problem->a.csr, &state_of(run->rival)->b.csr,
                    &state_of(run)->c.csr);
}

static bool peer_transpose_once(Run *run)
{
    return peer_transpose(&run->scope, &run->problem->a.csr, &state_of(run)->c.csr);
}

static bool peer_apply_result(Run *run)
{
    PeerProduct product;
    TRY(peer_product_create(&run->operands, &state_of(run)->c.csr, CUSPARSE_SPMV_CSR_ALG1,
                            run->input, run->output, &product));
    return peer_product_apply(&product, 1, run->input, 0, run->output);
}

static int64_t result_bytes(const Run *run)
{
    const strata_csr *c = &state_of(run)->c.csr;
    return (c->rows + 1 + c->nnz) * (int64_t)sizeof(int32_t) +
           (int64_t)value_bytes(run->device, c->nnz);
}

static bool check_results(const Run *strata, const Run *peer, Row *row)
{
    row->strata_bytes -= result_bytes(strata);
    if (peer == NULL) {
        return true;
    }
    row->peer_bytes -= result_bytes(peer);
    TRY(check_outputs(strata, peer, row));
    const int64_t ours = state_of(strata)->c.csr.nnz;
    const int64_t theirs = state_of(peer)->c.csr.nnz;
    if (ours != theirs) {
        row_judge(row, WRONG, "the result has %" PRId64 " entries, and the peer's %" PRId64, ours,
                  theirs);
    }
    return true;
}

#define ALGEBRA_OPERATION(title, needed, own_prepare, own_timed, peer_variants, peer_prepare, \
                          peer_timed) \
    {.name = (title), \
     .problems = suite, \
     .needs = (needed), \
     .width = 1, \
     .strata = &(const Side){.state_bytes = sizeof(State), \
                             .prepare = (own_prepare), \
                             .timed = (own_timed), \
                             .finish = apply_result}, \
     .peer = &(const Side){.state_bytes = sizeof(State), \
                           .variants = (peer_variants), \
                           .prepare = (peer_prepare), \
                           .timed = (peer_timed), \
                           .finish = peer_apply_result}, \
     .check = check_results}

const Operation spgemm_operation =
    ALGEBRA_OPERATION("spgemm", NEEDS_SQUARING, NULL, square, 3, peer_grow_pool, peer_square_once);
const Operation spgemm_reuse_operation =
    ALGEBRA_OPERATION("spgemm-reuse", NEEDS_SQUARING, find_pattern, square_again, 2,
                      peer_find_pattern, peer_square_again);
const Operation add_operation =
    ALGEBRA_OPERATION("add", NEEDS_SQUARE, prepare_sum, add, 1, NULL, peer_add_shifted);
const Operation transpose_operation =
    ALGEBRA_OPERATION("transpose", NEEDS_SQUARE, NULL, transpose, 1, NULL, peer_transpose_once);
