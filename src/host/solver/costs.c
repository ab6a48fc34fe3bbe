#include "solver/costs.h"

#include "krylov/forecast.h"
#include "krylov/methods.h"
#include "precond/precond.h"

/* The row length of the 7-point stencil, whose graph's diameter grows as the grid's edge. */
static const double cube_row_length = 7;

/* Each row that depends on the one before it adds a level, so the mean run of such rows bounds the
 * levels from below. Meshes have more, about their diameter times half a row.
 *
 * A hop gains no more rows than an entry reaches. In any order, a cube has the fewest hops of the
 * meshes with so many rows of that length. */
MatrixProfile matrix_profile(Csr csr, RowCounts counts, bool dominant, bool is_diffusive)
{
    const double rows = fmax(csr.rows, 1);
    const double entries = fmax(csr.nnz, 1);
    const double mean_run = rows / fmax(rows - (double)counts.chained, 1);
    const bool is_small_blocks = rows > SMALL_BLOCK_ROWS && (double)counts.unbroken == rows &&
                                 counts.lopsided == 0 && (double)counts.in_small_blocks == rows;
    const double most_levels = is_small_blocks ? SMALL_BLOCK_ROWS : rows;
    const double mean_reach = fmax((double)counts.reaches / rows, 1);
    return (MatrixProfile){
        .rows = rows,
        .entries = entries,
        .levels = fmin(most_levels, fmax(mean_run, cbrt(rows) * entries / rows / 2)),
        .length_spread = (double)counts.squared_lengths * rows / (entries * entries),
        .margin = fmax((double)(dominant ? counts.margins : counts.sums) / rows, 1) * MARGIN_UNIT,
        .zero_sum_share = (double)counts.zero_sum / rows,
        .hops = fmax(rows / mean_reach, cbrt(rows * cube_row_length / (entries / rows))),
        .is_small_blocks = is_small_blocks,
        .is_dominant = dominant,
        .is_diffusive = is_diffusive};
}

static double bytes_if_resident(MatrixProfile matrix, ResidentMethod form)
{
    return (double)resident_bytes(form, STRATA_F64, (int64_t)matrix.rows, (int64_t)matrix.entries);
}

bool fits_one_block(MatrixProfile matrix)
{
    return bytes_if_resident(matrix, RESIDENT_CG) <= costs.resident[0].most_bytes;
}

double iteration_cost(MatrixProfile matrix, SolverCost solver)
{
    const IterationWork work = solver.method->work;
    const ResidentMethod form = solver.is_diagonal ? solver.method->resident : NOT_RESIDENT;
    const double bytes = bytes_if_resident(matrix, form);
    for (size_t k = 0; form != NOT_RESIDENT && k < sizeof costs.resident / sizeof *costs.resident;
         k++) {
        if (bytes <= costs.resident[k].most_bytes) {
            return work.products * (costs.resident[k].iteration + bytes * costs.resident[k].byte);
        }
    }
    return work.products * (product_cost(matrix) + solver.precond.apply) +
           work.vector_passes * vector_pass_cost(matrix) + work.launches * costs.launch;
}

/* n present iterations do as much as n `exchange_rate` of the next. Solve for n:
 *
 *     n present = set_up + (least_iterations + n exchange_rate) next */
double break_even_iterations(MatrixProfile matrix, SolverCost present, SolverCost next)
{
    /* Only another complete factorization, which takes its least iterations, can beat one. */
    const bool next_is_complete = isinf(next.precond.gain);
    if (isinf(present.precond.gain) && !next_is_complete) {
        return INFINITY;
    }
    const double next_iteration = iteration_cost(matrix, next);
    const double exchange_rate = next_is_complete ? 0
                                                  : present.precond.gain / next.precond.gain *
                                                        present.method->work.products /
                                                        next.method->work.products;
    const double saving = iteration_cost(matrix, present) - exchange_rate * next_iteration;
    const double outlay = next.precond.set_up + next.precond.least_iterations * next_iteration;
    return saving > 0 ? outlay / saving : INFINITY;
}

static SolverCost cost_with(MatrixProfile matrix, strata_method method, strata_precond_kind kind)
{
    return (SolverCost){.method = krylov_method(method),
                        .precond = usual_precond_cost(kind, matrix)};
}

static double least_total_cost(MatrixProfile matrix, strata_method method, strata_precond_kind kind)
{
    const SolverCost cost = cost_with(matrix, method, kind);
    return cost.precond.set_up + cost.precond.least_iterations * iteration_cost(matrix, cost);
}

double direct_solve_cost(MatrixProfile matrix)
{
    return least_total_cost(matrix, STRATA_METHOD_FGMRES, STRATA_PRECOND_DIRECT);
}

double trial_cost(MatrixProfile matrix, strata_precond_kind kind)
{
    return least_total_cost(matrix, STRATA_METHOD_GMRES, kind);
}

/* The entries of a dense row are factored one after another, as if each were a level. One such row
 * is about as long as the root of what the squared lengths have beyond twice an even matrix's. */
double ilu_trial_cost(MatrixProfile matrix)
{
    const double dense_row = matrix.entries * sqrt(fmax(matrix.length_spread - 2, 0) / matrix.rows);
    matrix.levels = fmax(matrix.levels, dense_row);
    const SolverCost cost = cost_with(matrix, STRATA_METHOD_BICGSTAB, STRATA_PRECOND_ILU);
    return cost.precond.set_up + FIRST_FORECAST * iteration_cost(matrix, cost);
}

/* A mesh has even rows, and all but those at its boundary sum to zero. */
static const double mesh_length_spread = 1.5;
static const double mesh_zero_sum_share = 0.75;

/* On poisson3d CG takes so many iterations for each hop, and on any graph a few. */
static const double iterations_per_hop = 2.4;
static const double fewest_iterations = 10;

/* The spectrum of D^-1 A reaches from 2 down to about the margin, or below it. CG's bound is
 * sqrt(condition) log(2 / rtol) / 2 iterations, and it takes some two thirds of that. On a mesh it
 * must also carry the boundary's values across, which takes twice its width in the best case, a
 * cube.
 *
 * Long rows that cross the graph in few hops leave few small eigenvalues, and CG removes them one
 * by one. So there a dominant matrix takes far less than the bound. */
double least_jacobi_iterations(MatrixProfile matrix, double rtol)
{
    const double bound = sqrt(2 / matrix.margin) * log(2 / fmax(rtol, DBL_EPSILON)) / 3;
    const bool is_mesh =
        matrix.length_spread < mesh_length_spread && matrix.zero_sum_share > mesh_zero_sum_share;
    const bool has_few_hops = matrix.is_dominant && matrix.hops < matrix.entries / matrix.rows;
    const double by_hops = fewest_iterations + iterations_per_hop * matrix.hops;
    return fmin(fmax(bound, is_mesh ? 2 * cbrt(matrix.rows) : 0),
                fmin(matrix.rows, has_few_hops ? by_hops : INFINITY));
}
