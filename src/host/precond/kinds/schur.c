/* Block preconditioners for A = [F G; B C] (Murphy, Golub and Wathen 2000), with
 * S = B F^-1 G - C:
 *
 *     M = [F G; 0 -S]    or    M = [F 0; 0 S]
 *
 * With exact parts and C = 0, GMRES ends in two iterations with the first, and MINRES in three with
 * the second. The first part stands in for F^-1, and the second serves complement.h for S^-1. */
#include "common/contract/coupling_ops.h"
#include "matrix/fields.h"
#include "matrix/inspect.h"
#include "precond/complement.h"
#include "precond/field_blocks.h"
#include "precond/precond.h"

#include <strata/algebra.h>

/* For the cost model. On a true saddle point the iterations hardly grow with the mesh. */
static const double gain_over_jacobi = 100;
static const double least_iterations = 40;

/* Scaled by its diagonal, a mass matrix of the lowest order has a condition of 3 to 5 on any mesh.
 */
static const char mass_inverse[] =
    "precond=chebyshev precond.degree=1 precond.lowest_eigenvalue=0.25";

/* The default second part for each approximation of S. Field 1 is the smaller, so a stronger cycle
 * on it adds little to an iteration. The product has no corner couplings, which are what the
 * default strength is high enough to exclude. */
static const char *const second_parts[] = {
    [COMPLEMENT_GIVEN] = "precond=jacobi",
    [COMPLEMENT_DIAGONAL] = "precond=jacobi",
    [COMPLEMENT_PRODUCT] = "precond=amg precond.smoother_degree=2 precond.strength=0.2",
    [COMPLEMENT_COMMUTATOR] = "precond=amg",
};

typedef struct {
    Parts parts;
    Fields fields;
    bool is_triangular;
    bool is_negated; /* MINRES needs a positive diagonal form, even where F is negative. */
    strata_matrix *g;
    Complement complement;
    void *right_sides[FIELDS];
    void *solutions[FIELDS];
} Schur;

static UpperBlocks upper_blocks(const Schur *state)
{
    return (UpperBlocks){state->parts.items[0].matrix, state->g};
}

static strata_status find_row(const strata_precond *precond, int index, int64_t *row)
{
    return row_of_place(precond->context, ((const Schur *)precond->state)->fields, index, row);
}

/* C comes first, as it may show that A is no saddle point. */
static strata_status extract_blocks(strata_precond *precond, Arena *scratch,
                                    const strata_matrix *matrix)
{
    Schur *state = precond->state;
    const int64_t way = precond->settings.complement;
    const bool is_given = way == COMPLEMENT_GIVEN || (way == AUTO && matrix->facts.schur != NULL);
    REQUIRE(
        !is_given || matrix->facts.schur != NULL,
        "precond.complement is given, but the matrix has no Schur matrix; state one on it first");
    FieldSplit split;
    TRY(field_split_create(&precond->arena, scratch, matrix, &split));
    state->fields = split.fields;
    state->complement.way = is_given ? COMPLEMENT_GIVEN : way;
    if (!is_given) {
        TRY(field_block(&split, 1, 1, &state->complement.c));
        TRY(matrix->facts.fields.ranks == NULL ? require_saddle_point(scratch, state->complement.c)
                                               : STRATA_OK);
        TRY(field_block(&split, 1, 0, &state->complement.b));
    }
    TRY(field_block(&split, 0, 1, &state->g));
    return field_block(&split, 0, 0, &state->parts.items[0].matrix);
}

static strata_status create_parts(strata_precond *precond, const strata_matrix *matrix)
{
    Schur *state = precond->state;
    const strata_matrix *f = state->parts.items[0].matrix;
    const int32_t rows = f->pattern->csr.rows;
    ValueStatistics statistics;
    TRY(matrix_statistics(f, NULL, &statistics));
    state->is_negated = !state->is_triangular && (int64_t)statistics.rows.negative == rows;
    int64_t *way = &state->complement.way;
    *way = *way != AUTO ? *way : usual_complement(&statistics, rows);
    strata_matrix **second = &state->parts.items[1].matrix;
    if (*way == COMPLEMENT_GIVEN) {
        *second = matrix_retain(matrix->facts.schur);
    } else {
        TRY(complement_form(&state->complement, precond, upper_blocks(state), second));
    }
    const char *first = is_mass_matrix(&statistics, rows) ? mass_inverse : "precond=amg";
    TRY(part_create(precond, 0, first, &statistics));
    return part_create(precond, 1, second_parts[*way], NULL);
}

static strata_status grow_vectors(strata_precond *precond, int32_t room)
{
    Schur *state = precond->state;
    const int32_t *rows = state->fields.rows;
    for (int k = 0; k < FIELDS; k++) {
        TRY(grow_vector(precond, rows[k], room, &state->right_sides[k]));
        TRY(grow_vector(precond, rows[k], room, &state->solutions[k]));
        if (state->complement.way == COMPLEMENT_COMMUTATOR) {
            TRY(grow_vector(precond, rows[0], room, &state->complement.first_field[k]));
        }
    }
    return STRATA_OK;
}

static strata_status take_values(strata_precond *precond, const strata_matrix *matrix)
{
    const Schur *state = precond->state;
    const UpperBlocks upper = upper_blocks(state);
    TRY(strata_matrix_refresh(upper.f, matrix));
    TRY(strata_matrix_refresh(upper.g, matrix));
    return complement_update(&state->complement, matrix, upper, state->parts.items[1].matrix);
}

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    Schur *state = precond->state;
    state->parts.hooks = (PartsHooks){find_row, grow_vectors, take_values};
    state->is_triangular = precond->settings.form != FORM_DIAGONAL;
    Arena scratch = {.context = precond->context};
    TRY(arena_release(&scratch, extract_blocks(precond, &scratch, matrix)));
    TRY(create_parts(precond, matrix));
    TRY(parts_create_vectors(precond));
    return prepare_for_apply(precond, state->g);
}

/* Block substitution. With a triangular M it gives minus field 1, and copy_fields restores the
 * sign. */
static strata_status solve_fields(const Schur *state, strata_op op, int32_t count, const Dense *r,
                                  const Dense *x)
{
    const Part *parts = state->parts.items;
    if (op == STRATA_PLAIN) {
        TRY(complement_apply(&state->complement, upper_blocks(state), &parts[1], op,
                             (Columns){count, r[1], x[1]}));
        TRY(state->is_triangular
                ? matrix_apply_columns(state->g, op, 1, 1, (Columns){count, x[1], r[0]})
                : STRATA_OK);
        return part_apply(&parts[0], op, (Columns){count, r[0], x[0]});
    }
    TRY(part_apply(&parts[0], op, (Columns){count, r[0], x[0]}));
    TRY(state->is_triangular
            ? matrix_apply_columns(state->g, op, -1, 1, (Columns){count, x[0], r[1]})
            : STRATA_OK);
    return complement_apply(&state->complement, upper_blocks(state), &parts[1], op,
                            (Columns){count, r[1], x[1]});
}

static strata_status copy_fields(const strata_precond *precond, int32_t count, Dense whole,
                                 const Dense *parts, bool merges)
{
    const Schur *state = precond->state;
    const strata_type type = precond->type;
    for (int32_t j = 0; j < count; j++) {
        const FieldCopy copy = {.type = type,
                                .fields = state->fields,
                                .merges = merges,
                                .negates_first = merges && state->is_negated,
                                .negates_second =
                                    merges && (state->is_negated || state->is_triangular),
                                .whole = {from_column(type, whole, j).values, whole.row_stride},
                                .first = from_column(type, parts[0], j).values,
                                .second = from_column(type, parts[1], j).values};
        TRY(precond->context->backend->coupling->copy_fields(precond->context, copy));
    }
    return STRATA_OK;
}

static strata_status apply(strata_precond *precond, strata_op op, Columns columns)
{
    const Schur *state = precond->state;
    Dense r[FIELDS];
    Dense x[FIELDS];
    for (int k = 0; k < FIELDS; k++) {
        r[k] = (Dense){state->right_sides[k], 1, basis_stride(state->fields.rows[k])};
        x[k] = (Dense){state->solutions[k], 1, r[k].column_stride};
    }
    for (int64_t done = 0; done < columns.count; done += state->parts.room) {
        const Columns some = some_columns(precond->type, columns, done, state->parts.room);
        TRY(copy_fields(precond, some.count, some.in, r, false));
        TRY(solve_fields(state, op, some.count, r, x));
        TRY(copy_fields(precond, some.count, some.out, x, true));
    }
    return STRATA_OK;
}

static strata_status check(strata_precond *precond, strata_pivot_report *report)
{
    TRY(complement_check(&((const Schur *)precond->state)->complement, precond, report));
    return parts_check(precond, report);
}

static void describe(const strata_precond *precond, PrecondSettings *settings)
{
    const Schur *state = precond->state;
    settings->form = state->is_triangular ? FORM_TRIANGULAR : FORM_DIAGONAL;
    settings->complement = state->complement.way;
    parts_describe(precond, settings);
}

static void release(strata_precond *precond)
{
    const Schur *state = precond->state;
    parts_release(precond);
    complement_release(&state->complement);
    strata_matrix_destroy(state->g);
}

/* Both parts may be multigrid, and between them they have about A's entries. */
static PrecondCost cost(MatrixProfile matrix, const PrecondSettings *settings)
{
    (void)settings;
    const PrecondCost multigrid = usual_precond_cost(STRATA_PRECOND_AMG, matrix);
    return (PrecondCost){2 * multigrid.set_up, multigrid.apply + costs.multigrid_apply,
                         gain_over_jacobi, least_iterations};
}

const PrecondKind schur_kind = {
    PARTS_KIND,     .state_bytes = sizeof(Schur), .analyze = analyze, .apply = apply,
    .check = check, .describe = describe,         .release = release, .cost = cost,
};
