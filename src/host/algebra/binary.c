/* Products and sums. A transposed operand is a copy that the result owns, so the back ends see
 * plain operands alone. */
#include "algebra/binary.h"

#include "algebra/derive.h"
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/index_output.h"

typedef struct {
    DerivationKind kind;
    bool with_values;
    Number alpha;
    Number beta;
    strata_op ops[2];
    const strata_matrix *operands[2];
    int64_t most_entries; /* As in CsrBuilder. */
} Request;

typedef struct {
    int32_t rows;
    int32_t cols;
} Shape;

typedef struct BinaryPlan {
    Sparse transposes[2]; /* With NULL values for a plain operand. */
    bool conjugates[2];
    const void *backend_plan;
} BinaryPlan;

static const BinaryOps *binary_ops(const strata_matrix *c)
{
    const AlgebraOps *ops = c->context->backend->algebra;
    return c->derivation.kind == DERIVED_PRODUCT ? ops->product : ops->sum;
}

static bool is_transposed(const strata_matrix *c, int index)
{
    return c->derivation.plan->transposes[index].values != NULL;
}

/* Brings the transposes up to date. Only enqueues. */
static strata_status ready_operands(const strata_matrix *c, const Request *request,
                                    Operands *operands)
{
    const BinaryPlan *plan = c->derivation.plan;
    Sparse plain[2];
    for (int k = 0; k < 2; k++) {
        const Sparse given = sparse_of(request->operands[k]);
        plain[k] = is_transposed(c, k) ? plan->transposes[k] : given;
        if (is_transposed(c, k)) {
            TRY(c->context->backend->algebra->transpose_values(c->context, given,
                                                               plan->conjugates[k], plain[k]));
        }
    }
    *operands = (Operands){request->alpha, plain[0], request->beta, plain[1]};
    return STRATA_OK;
}

/* The values are allocated last, so that the transposition's scratch is gone by then. */
static strata_status plan_transpose(Arena *arena, const strata_matrix *operand, Sparse *transposed)
{
    const Csr csr = operand->pattern->csr;
    TRY(arena->context->backend->pattern->transpose(arena, csr, &transposed->csr, NULL));
    transposed->type = operand->type;
    transposed->values = arena_values(arena, operand->type, csr.nnz);
    return arena_status(arena);
}

static strata_status build(strata_matrix *made, const strata_matrix *a, const void *arguments,
                           Arena *scratch)
{
    (void)a;
    (void)scratch;
    const Request *request = arguments;
    Derivation *derivation = &made->derivation;
    derivation->operands[1] = pattern_retain(request->operands[1]->pattern);
    BinaryPlan *plan = derivation->plan = arena_host(&made->arena, sizeof *plan);
    TRY(arena_status(&made->arena));
    for (int k = 0; k < 2; k++) {
        plan->conjugates[k] = request->ops[k] == STRATA_CONJUGATE_TRANSPOSED;
        if (request->ops[k] != STRATA_PLAIN) {
            TRY(plan_transpose(&made->arena, request->operands[k], &plan->transposes[k]));
        }
    }
    Operands operands;
    TRY(ready_operands(made, request, &operands));
    CsrBuilder builder;
    TRY(derive_builder(made, &builder));
    builder.most_entries = request->most_entries;
    TRY(binary_ops(made)->form(&operands, request->with_values, &builder, &plan->backend_plan));
    if (!request->with_values && binary_ops(made)->record != NULL) {
        TRY(binary_ops(made)->record(&made->arena, &operands, builder.matrix, &plan->backend_plan));
    }
    derive_take_built(made, &builder);
    const int32_t unset = request->with_values ? 0 : builder.matrix.csr.nnz;
    return device_fill(made->context, made->values, 0, value_bytes(made->type, unset));
}

static Shape shape_of(const strata_matrix *matrix, strata_op op)
{
    const Csr csr = matrix->pattern->csr;
    return op == STRATA_PLAIN ? (Shape){csr.rows, csr.cols} : (Shape){csr.cols, csr.rows};
}

static strata_status check_factors(const Request *request)
{
    const strata_type type = request->operands[0]->type;
    TRY(check_factor(type, request->alpha, "alpha"));
    return check_factor(type, request->beta, "beta");
}

static strata_status create(Request request, strata_matrix **c)
{
    TRACE(request.kind == DERIVED_PRODUCT ? "product" : "sum");
    const strata_matrix *a = request.operands[0];
    const strata_matrix *b = request.operands[1];
    TRY(derive_begin(a, c));
    REQUIRE_GIVEN(b);
    TRY(check_op(a->type, &request.ops[0], "op_a"));
    TRY(check_op(b->type, &request.ops[1], "op_b"));
    REQUIRE(a->context == b->context, "a and b belong to different contexts");
    REQUIRE(a->type == b->type, "a and b have different value types");
    TRY(check_factors(&request));

    const Shape left = shape_of(a, request.ops[0]);
    const Shape right = shape_of(b, request.ops[1]);
    const bool is_product = request.kind == DERIVED_PRODUCT;
    REQUIRE(is_product ? left.cols == right.rows
                       : left.rows == right.rows && left.cols == right.cols,
            "the shapes do not fit: %s is %d x %d and %s is %d x %d, but %s",
            request.ops[0] == STRATA_PLAIN ? "A" : "A transposed", left.rows, left.cols,
            request.ops[1] == STRATA_PLAIN ? "B" : "B transposed", right.rows, right.cols,
            is_product ? "a product needs as many columns in the first as rows in the second"
                       : "a sum needs them equal");
    return derive(a, (Construction){request.kind, left.rows, right.cols, build, &request}, c);
}

static strata_status require_operands(const strata_matrix *c, const Request *request)
{
    const char *makers = request->kind == DERIVED_PRODUCT
                             ? "strata_matrix_multiply or strata_matrix_multiply_pattern"
                             : "strata_matrix_add or strata_matrix_add_pattern";
    TRY(require_operand(c, request->kind, makers, 0, request->operands[0]));
    return require_operand(c, request->kind, makers, 1, request->operands[1]);
}

static strata_status refill(strata_matrix *c, const Request *request)
{
    TRY(require_operands(c, request));
    TRY(check_factors(request));
    Operands operands;
    TRY(ready_operands(c, request, &operands));
    TRY(binary_ops(c)->refill(c->context, &operands, c->derivation.plan->backend_plan,
                              sparse_of(c)));
    return matrix_values_written(c);
}

static strata_status update(strata_matrix *c, Request request)
{
    TRACE(request.kind == DERIVED_PRODUCT ? "product update" : "sum update");
    REQUIRE_GIVEN(c);
    return ON_DEVICE(c->context, refill(c, &request));
}

strata_status strata_matrix_multiply(double alpha, strata_op op_a, const strata_matrix *a,
                                     strata_op op_b, const strata_matrix *b, strata_matrix **c)
{
    return create((Request){DERIVED_PRODUCT, true, alpha, 0, {op_a, op_b}, {a, b}, 0}, c);
}

strata_status matrix_multiply_within(const strata_matrix *a, const strata_matrix *b,
                                     int64_t most_entries, strata_matrix **c)
{
    return create(
        (Request){DERIVED_PRODUCT, true, 1, 0, {STRATA_PLAIN, STRATA_PLAIN}, {a, b}, most_entries},
        c);
}

strata_status strata_matrix_multiply_pattern(strata_op op_a, const strata_matrix *a, strata_op op_b,
                                             const strata_matrix *b, strata_matrix **c)
{
    return create((Request){.kind = DERIVED_PRODUCT, .ops = {op_a, op_b}, .operands = {a, b}}, c);
}

strata_status strata_matrix_multiply_update(strata_matrix *c, double alpha, const strata_matrix *a,
                                            const strata_matrix *b)
{
    return update(c, (Request){.kind = DERIVED_PRODUCT, .alpha = alpha, .operands = {a, b}});
}

strata_status strata_matrix_multiply_update_complex(strata_matrix *c, const void *alpha,
                                                    const strata_matrix *a, const strata_matrix *b)
{
    Request request = {.kind = DERIVED_PRODUCT, .operands = {a, b}};
    TRY(read_factor(alpha, "alpha", &request.alpha));
    return update(c, request);
}

strata_status strata_matrix_add(double alpha, strata_op op_a, const strata_matrix *a, double beta,
                                strata_op op_b, const strata_matrix *b, strata_matrix **c)
{
    return create((Request){DERIVED_SUM, true, alpha, beta, {op_a, op_b}, {a, b}, 0}, c);
}

strata_status strata_matrix_add_pattern(strata_op op_a, const strata_matrix *a, strata_op op_b,
                                        const strata_matrix *b, strata_matrix **c)
{
    return create((Request){.kind = DERIVED_SUM, .ops = {op_a, op_b}, .operands = {a, b}}, c);
}

strata_status strata_matrix_add_update(strata_matrix *c, double alpha, const strata_matrix *a,
                                       double beta, const strata_matrix *b)
{
    return update(c,
                  (Request){.kind = DERIVED_SUM, .alpha = alpha, .beta = beta, .operands = {a, b}});
}

strata_status strata_matrix_add_update_complex(strata_matrix *c, const void *alpha,
                                               const strata_matrix *a, const void *beta,
                                               const strata_matrix *b)
{
    Request request = {.kind = DERIVED_SUM, .operands = {a, b}};
    TRY(read_factor(alpha, "alpha", &request.alpha));
    TRY(read_factor(beta, "beta", &request.beta));
    return update(c, request);
}

static strata_status write_map(const strata_matrix *c, int index, const strata_matrix *operand,
                               IndexOutput output, Arena *scratch)
{
    const EntryMap map = {.operand = operand->pattern->csr,
                          .inputs = {.blocks = operand->input_blocks,
                                     .layout = operand->input_layout,
                                     .map = operand->input_map},
                          .transposed = is_transposed(c, index),
                          .sum = c->pattern->csr,
                          .positions = stage_indices(scratch, output)};
    TRY(arena_status(scratch));
    TRY(c->context->backend->algebra->map_entries(c->context, map));
    return deliver_indices(scratch, map.positions, output);
}

static strata_status write_maps(const strata_matrix *c, const Request *request, IndexOutput maps[2])
{
    TRY(require_operands(c, request));
    for (int k = 0; k < 2; k++) {
        maps[k].count = request->operands[k]->input_count;
        TRY(check_index_output(c->context, maps[k]));
    }
    TRY(check_disjoint(index_extent(maps[0]), index_extent(maps[1])));
    Arena scratch = {.context = c->context};
    for (int k = 0; k < 2; k++) {
        if (maps[k].data != NULL) {
            TRY(arena_release(&scratch, write_map(c, k, request->operands[k], maps[k], &scratch)));
        }
    }
    return STRATA_OK;
}

strata_status strata_matrix_add_maps(const strata_matrix *c, const strata_matrix *a,
                                     const strata_matrix *b, strata_index index, int32_t base,
                                     strata_memory memory, void *map_a, void *map_b)
{
    REQUIRE_GIVEN(c);
    const Request request = {.kind = DERIVED_SUM, .operands = {a, b}};
    IndexOutput maps[2] = {{"map_a", map_a, 0, index, base, memory},
                           {"map_b", map_b, 0, index, base, memory}};
    return ON_DEVICE(c->context, write_maps(c, &request, maps));
}
