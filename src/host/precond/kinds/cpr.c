/* Constrained pressure residual (Wallis 1983). The first part corrects the pressures, whose errors
 * reach far, and the second what is left, which is local:
 *
 *     x = P (R A P)^-1 R b
 *     x += A^-1 (b - A x)
 *
 * with the matrices of decoupling.h, and each inverse taken roughly. The second is by blocks where
 * its kind can be, so that the order of a node's equations does not matter. */
#include "precond/decoupling.h"
#include "precond/parts.h"
#include "precond/precond.h"

#include <stdio.h>
#include <strata/algebra.h>

static const double gain_over_jacobi = 100;
/* For the cost model. A reservoir takes 25 to 70 iterations. On other blocked systems CPR does not
 * help, and trying it wastes about this many. */
static const double least_iterations = 100;

typedef struct {
    Parts parts;
    Decoupling decoupling;
    strata_matrix *ap;  /* A P */
    void *whole[2];     /* Vectors of A's length, */
    void *pressures[2]; /* and with a value for each node. */
} Cpr;

static strata_status find_row(const strata_precond *precond, int index, int64_t *row)
{
    const Decoupling *decoupling = &((const Cpr *)precond->state)->decoupling;
    *row = index == 0 ? *row * decoupling->size + decoupling->pressure : *row;
    return STRATA_OK;
}

static strata_status multiply(const strata_matrix *a, const strata_matrix *b, strata_matrix **c)
{
    return strata_matrix_multiply(1, STRATA_PLAIN, a, STRATA_PLAIN, b, c);
}

static strata_status grow_vectors(strata_precond *precond, int32_t room)
{
    Cpr *state = precond->state;
    const Csr ap = state->ap->pattern->csr;
    for (int k = 0; k < 2; k++) {
        TRY(grow_vector(precond, ap.rows, room, &state->whole[k]));
        TRY(grow_vector(precond, ap.cols, room, &state->pressures[k]));
    }
    return STRATA_OK;
}

static strata_status prepare_apply(strata_precond *precond)
{
    Cpr *state = precond->state;
    TRY(parts_create_vectors(precond));
    TRY(prepare_for_apply(precond, state->decoupling.weights));
    TRY(prepare_for_apply(precond, state->decoupling.injector));
    return prepare_for_apply(precond, state->ap);
}

static strata_status take_values(strata_precond *precond, const strata_matrix *matrix)
{
    const Cpr *state = precond->state;
    const Decoupling *decoupling = &state->decoupling;
    const Part *parts = state->parts.items;
    TRY(decoupling_load(decoupling, matrix));
    TRY(strata_matrix_multiply_update(state->ap, 1, matrix, decoupling->injector));
    TRY(strata_matrix_multiply_update(parts[0].matrix, 1, decoupling->weights, state->ap));
    return strata_matrix_scale_update(parts[1].matrix, matrix, NULL, NULL);
}

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    Cpr *state = precond->state;
    const Decoupling *decoupling = &state->decoupling;
    Part *parts = state->parts.items;
    state->parts.hooks = (PartsHooks){find_row, grow_vectors, take_values};
    TRY(decoupling_create(&state->decoupling, precond, matrix));
    TRY(decoupling_check(decoupling, &(strata_pivot_report){0}));
    TRY(multiply(matrix, decoupling->injector, &state->ap));
    TRY(multiply(decoupling->weights, state->ap, &parts[0].matrix));
    TRY(strata_matrix_scale(matrix, NULL, NULL, &parts[1].matrix));
    parts[1].matrix->facts.block_size = decoupling->size;
    TRY(part_create(precond, 0, "precond=amg", NULL));
    char by_blocks[64];
    snprintf(by_blocks, sizeof by_blocks, "precond=ilu precond.unknowns_per_node=%d",
             decoupling->size);
    TRY(part_create(precond, 1, by_blocks, NULL));
    return prepare_apply(precond);
}

/* From v[0] to v[1], by way of the pressures p. */
static strata_status apply_plain(const Cpr *state, int32_t count, const Dense *v, const Dense *p)
{
    const strata_op op = STRATA_PLAIN;
    const Decoupling *decoupling = &state->decoupling;
    TRY(matrix_apply_columns(decoupling->weights, op, 1, 0, (Columns){count, v[0], p[0]}));
    TRY(part_apply(&state->parts.items[0], op, (Columns){count, p[0], p[1]}));
    TRY(matrix_apply_columns(state->ap, op, -1, 1, (Columns){count, p[1], v[0]}));
    TRY(part_apply(&state->parts.items[1], op, (Columns){count, v[0], v[1]}));
    return matrix_apply_columns(decoupling->injector, op, 1, 1, (Columns){count, p[1], v[1]});
}

/* The same steps, each transposed, in reverse. */
static strata_status apply_transposed(const Cpr *state, int32_t count, const Dense *v,
                                      const Dense *p)
{
    const strata_op op = STRATA_TRANSPOSED;
    const Decoupling *decoupling = &state->decoupling;
    TRY(matrix_apply_columns(decoupling->injector, op, 1, 0, (Columns){count, v[0], p[1]}));
    TRY(part_apply(&state->parts.items[1], op, (Columns){count, v[0], v[1]}));
    TRY(matrix_apply_columns(state->ap, op, -1, 1, (Columns){count, v[1], p[1]}));
    TRY(part_apply(&state->parts.items[0], op, (Columns){count, p[1], p[0]}));
    return matrix_apply_columns(decoupling->weights, op, 1, 1, (Columns){count, p[0], v[1]});
}

static strata_status apply(strata_precond *precond, strata_op op, Columns columns)
{
    const Cpr *state = precond->state;
    const strata_type type = precond->type;
    const Operator copy = diagonal_operator(precond->context, type, precond->inverse.rows, NULL);
    for (int64_t done = 0; done < columns.count; done += state->parts.room) {
        const Columns some = some_columns(type, columns, done, state->parts.room);
        const int32_t count = some.count;
        const Dense v[] = {{state->whole[0], count, 1}, {state->whole[1], count, 1}};
        const Dense p[] = {{state->pressures[0], count, 1}, {state->pressures[1], count, 1}};
        TRY(copy.apply(&copy, op, (Columns){count, some.in, v[0]}));
        TRY(op == STRATA_PLAIN ? apply_plain(state, count, v, p)
                               : apply_transposed(state, count, v, p));
        TRY(copy.apply(&copy, op, (Columns){count, v[1], some.out}));
    }
    return STRATA_OK;
}

static strata_status check(strata_precond *precond, strata_pivot_report *report)
{
    TRY(decoupling_check(&((const Cpr *)precond->state)->decoupling, report));
    return parts_check(precond, report);
}

static void release(strata_precond *precond)
{
    const Cpr *state = precond->state;
    parts_release(precond);
    decoupling_release(&state->decoupling);
    strata_matrix_destroy(state->ap);
}

/* Multigrid on the pressures and the products around it cost about as much as multigrid on A. */
static PrecondCost cost(MatrixProfile matrix, const PrecondSettings *settings)
{
    (void)settings;
    const PrecondCost first = usual_precond_cost(STRATA_PRECOND_AMG, matrix);
    const PrecondCost second = usual_precond_cost(STRATA_PRECOND_ILU, matrix);
    return (PrecondCost){first.set_up + second.set_up, first.apply + second.apply, gain_over_jacobi,
                         least_iterations};
}

const PrecondKind cpr_kind = {
    PARTS_KIND,     .state_bytes = sizeof(Cpr), .analyze = analyze, .apply = apply,
    .check = check, .describe = parts_describe, .release = release, .cost = cost,
};
