/* The product and ILU(0), from block CSR arrays. Strata copies those into its own order, and that
 * counts towards its set-up and its refactorization. */
#include "peer/blocks.h"
#include "core/compare.h"
#include "core/vector.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "peer/sparse.h"

/* The peer's variants 0 and 1 are the two layouts. Variants 2 and 3 repeat them without levels or,
 * for the product, are its two algorithms for CSR. */
enum { LAYOUTS = 2, VARIANTS = 2 * LAYOUTS };

typedef struct {
    strata_matrix *matrix;
    strata_precond *precond;
} State;

typedef struct {
    PeerBlocks blocks;
    PeerProduct product;
} PeerState;

static const strata_csr *arrays_of(const Run *run)
{
    return &run->problem->blocks[run->variant % LAYOUTS];
}

static bool stale_arrays(Run *run, strata_csr *stale)
{
    void *values = NULL;
    *stale = *arrays_of(run);
    TRY(vector_scaled(&run->operands, stale->nnz * stale->block_size * stale->block_size,
                      STALE_SCALE, stale->values, &values));
    stale->values = values;
    return true;
}

static bool import_from(Run *run, const strata_csr *arrays)
{
    State *state = run->state;
    TRY(strata_matrix_create(run->device->context, arrays, &state->matrix));
    scope_own(&run->scope, state->matrix, release_matrix);
    return true;
}

static bool import(Run *run)
{
    return import_from(run, arrays_of(run));
}

static bool multiply(Run *run)
{
    const State *state = run->state;
    return SUCCEEDS(
        strata_matrix_apply(state->matrix, STRATA_PLAIN, 1, run->input, 0, run->output));
}

static bool set_up_from(Run *run, const strata_csr *arrays)
{
    State *state = run->state;
    TRY(import_from(run, arrays));
    return make_precond(&run->scope, state->matrix, STRATA_PRECOND_ILU, NULL, &state->precond);
}

static bool set_up(Run *run)
{
    return set_up_from(run, arrays_of(run));
}

static bool set_up_stale(Run *run)
{
    strata_csr stale;
    return stale_arrays(run, &stale) && set_up_from(run, &stale);
}

static bool refactor(Run *run)
{
    const State *state = run->state;
    TRY(strata_matrix_update(state->matrix, STRATA_DEVICE, arrays_of(run)->values));
    return SUCCEEDS(strata_precond_enqueue_update(state->precond, state->matrix));
}

static bool apply(Run *run)
{
    const State *state = run->state;
    return SUCCEEDS(strata_precond_apply(state->precond, STRATA_PLAIN, run->input, run->output));
}

static bool peer_prepare_product(Run *run)
{
    static const char *const names[VARIANTS] = {"bsrmv by columns", "bsrmv by rows", "CSR_ALG1",
                                                "CSR_ALG2"};
    PeerState *state = run->state;
    run->settings = names[run->variant];
    if (run->variant < LAYOUTS) {
        return peer_blocks_create(&run->scope, arrays_of(run), &state->blocks);
    }
    return peer_product_create(&run->scope, &run->problem->a.csr,
                               run->variant == LAYOUTS ? CUSPARSE_SPMV_CSR_ALG1
                                                       : CUSPARSE_SPMV_CSR_ALG2,
                               run->input, run->output, &state->product);
}

static bool peer_multiply(Run *run)
{
    const PeerState *state = run->state;
    return run->variant < LAYOUTS
               ? peer_blocks_multiply(&state->blocks, run->input, run->output)
               : peer_product_apply(&state->product, 1, run->input, 0, run->output);
}

static bool peer_set_up_from(Run *run, const strata_csr *arrays)
{
    static const char *const names[VARIANTS] = {"by columns", "by rows", "by columns, no levels",
                                                "by rows, no levels"};
    PeerState *state = run->state;
    run->settings = names[run->variant];
    TRY(peer_blocks_create(&run->scope, arrays, &state->blocks));
    return peer_blocks_factorize(&run->scope, run->variant < LAYOUTS, &state->blocks);
}

static bool peer_set_up(Run *run)
{
    return peer_set_up_from(run, arrays_of(run));
}

static bool peer_set_up_stale(Run *run)
{
    strata_csr stale;
    return stale_arrays(run, &stale) && peer_set_up_from(run, &stale);
}

static bool peer_refactor(Run *run)
{
    const PeerState *state = run->state;
    return peer_blocks_update(&state->blocks, arrays_of(run)->values);
}

static bool peer_apply(Run *run)
{
    const PeerState *state = run->state;
    return peer_blocks_apply(&state->blocks, run->input, run->output);
}

static const char *const no_problems[] = {NULL};

#define BLOCK_OPERATION \
    .problems = no_problems, .needs = NEEDS_BLOCKS, .without_lower = true, .names_size = true, \
    .skips_rehearsal = true, .width = 1
#define OURS(...) &(const Side){.state_bytes = sizeof(State), __VA_ARGS__}
#define THEIRS(...) \
    &(const Side){.state_bytes = sizeof(PeerState), .variants = VARIANTS, __VA_ARGS__}

const Operation block_spmv_operation = {
    BLOCK_OPERATION,
    .name = "block-spmv",
    .strata = OURS(.prepare = import, .timed = multiply),
    .peer = THEIRS(.prepare = peer_prepare_product, .timed = peer_multiply),
    .check = check_outputs,
};

const Operation block_ilu0_setup_operation = {
    BLOCK_OPERATION,
    .name = "block-ilu0-setup",
    .strata = OURS(.timed = set_up, .finish = apply),
    .peer = THEIRS(.timed = peer_set_up, .finish = peer_apply),
    .check = check_inverse_outputs,
};

const Operation block_ilu0_refactor_operation = {
    BLOCK_OPERATION,
    .name = "block-ilu0-refactor",
    .strata = OURS(.prepare = set_up_stale, .timed = refactor, .finish = apply),
    .peer = THEIRS(.prepare = peer_set_up_stale, .timed = peer_refactor, .finish = peer_apply),
    .check = check_inverse_outputs,
};

const Operation block_ilu0_apply_operation = {
    BLOCK_OPERATION,
    .name = "block-ilu0-apply",
    .strata = OURS(.prepare = set_up, .timed = apply),
    .peer = THEIRS(.prepare = peer_set_up, .timed = peer_apply),
    .check = check_inverse_outputs,
};
