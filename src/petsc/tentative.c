#include "tentative.h"

#include "rows.h"

#include <petscsf.h>

typedef struct {
    int32_t *of_node; /* From 0 on each rank, or -1. */
    PetscInt nodes;
    PetscInt count;
    PetscInt first; /* The number, among all ranks', of this rank's first. */
    PetscInt total;
} Aggregates;

static PetscErrorCode aggregate_block(Mat a, PetscInt block_size, Aggregation rule, Pivot *pivot,
                                      Aggregates *aggregates)
{
    Block block = {0};
    bool is_new = false;
    int64_t count = 0;
    PetscFunctionBegin;
    PetscErrorCode result = block_update(&block, a, rule.place, &is_new);
    if (result == PETSC_SUCCESS) {
        result = pivot_note(pivot, strata_multigrid_find_aggregates(
                                       block.matrix, block_size, rule.strength, STRATA_I32, 0,
                                       STRATA_HOST, aggregates->of_node, &count));
    }
    block_release(&block);
    aggregates->count = (PetscInt)count;
    PetscCall(result);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A node that seems to need no aggregate may have its strong couplings on another rank. It becomes
 * one by itself, and can be joined once both are on one rank. */
static PetscErrorCode keep_lone_nodes(Mat a, PetscInt block_size, Aggregates *aggregates)
{
    Mat outer = NULL;
    PetscInt rows = 0;
    const PetscInt *offsets = NULL;
    PetscBool done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatMPIAIJGetSeqAIJ(a, NULL, &outer, NULL));
    PetscCall(MatGetRowIJ(outer, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, NULL, &done));
    for (PetscInt node = 0; node < aggregates->nodes && done; node++) {
        const PetscInt *first = offsets + (size_t)node * (size_t)block_size;
        if (aggregates->of_node[node] < 0 && first[block_size] > first[0]) {
            aggregates->of_node[node] = (int32_t)aggregates->count++;
        }
    }
    PetscCall(MatRestoreRowIJ(outer, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, NULL, &done));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode number_globally(MPI_Comm comm, Aggregates *aggregates)
{
    PetscFunctionBegin;
    PetscCall(sum_over_ranks(comm, aggregates->count, &aggregates->total));
    PetscCallMPI(MPI_Scan(&aggregates->count, &aggregates->first, 1, MPIU_INT, MPI_SUM, comm));
    aggregates->first -= aggregates->count;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static void merge_last_two(Aggregates *aggregates)
{
    aggregates->count -= aggregates->count > 1;
    for (PetscInt node = 0; node < aggregates->nodes; node++) {
        aggregates->of_node[node] =
            PetscMin(aggregates->of_node[node], (int32_t)aggregates->count - 1);
    }
}

/* The ranks for a level of so many rows, or 0 if it is not to be made. Where a level has hardly
 * shrunk, the strong couplings may be those between ranks. */
static int64_t choose_ranks(Aggregation rule, int64_t rows, int64_t fine_rows, int64_t active)
{
    const int64_t enough = PetscMax(rows / rule.rank_rows, 1);
    const int64_t half = active / 2;
    if (rows == 0 || rows == fine_rows) {
        return 0;
    }
    if (has_shrunk(rows, fine_rows) || enough <= half) {
        return PetscMin(enough, active);
    }
    return (double)rows <= rule.most_rank_rows * (double)half ? half : 0;
}

/* *owned is this rank's share of the coarse nodes, or -1 if there is to be no level. The ranks that
 * stay are evenly spread, so that they are on different nodes of a cluster. */
static PetscErrorCode share_out(Mat a, Aggregation rule, int64_t node_rows, Aggregates *aggregates,
                                PetscInt *owned)
{
    MPI_Comm comm = COMM_OF(a);
    int rank = 0;
    int size = 0;
    PetscInt active = 0;
    PetscInt fine_rows = 0;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_rank(comm, &rank));
    PetscCallMPI(MPI_Comm_size(comm, &size));
    PetscCall(count_active_ranks(a, &active));
    PetscCall(MatGetSize(a, &fine_rows, NULL));
    PetscCall(number_globally(comm, aggregates));
    /* PCMG tells a prolongator from its transpose by their shapes, so none may be square. */
    if (aggregates->total * node_rows == fine_rows) {
        merge_last_two(aggregates);
        PetscCall(number_globally(comm, aggregates));
    }
    const int64_t nodes = aggregates->total;
    const int64_t ranks = choose_ranks(rule, nodes * node_rows, fine_rows, active);
    if (ranks == 0 || ranks == active) {
        *owned = ranks == 0 ? -1 : aggregates->count;
    } else {
        const int64_t first = (rank * ranks + size - 1) / size;
        const int64_t past = ((rank + 1) * ranks + size - 1) / size;
        *owned = (PetscInt)(nodes * past / ranks - nodes * first / ranks);
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The QR factorization B = T U, in all of a rank's aggregates at once. */
typedef struct {
    const Aggregates *aggregates;
    NearNull t;
    NearNull u;
    PetscReal *sums; /* For each aggregate: a dot product, */
    PetscReal *dependent_below;
} AggregateQr;

static PetscScalar *column(const NearNull *vectors, PetscInt j)
{
    return vectors->vectors + (size_t)j * (size_t)vectors->rows;
}

static void sum_products(const AggregateQr *qr, PetscInt i, PetscInt j)
{
    const PetscScalar *left = column(&qr->t, i);
    const PetscScalar *right = column(&qr->t, j);
    memset(qr->sums, 0, sizeof *qr->sums * (size_t)qr->aggregates->count);
    for (PetscInt row = 0; row < qr->t.rows; row++) {
        const int32_t aggregate = qr->aggregates->of_node[row / qr->t.block_size];
        if (aggregate >= 0) {
            qr->sums[aggregate] += PetscRealPart(left[row]) * PetscRealPart(right[row]);
        }
    }
}

/* Takes column i's part out of column j or, if they are the same, normalises it. */
static void eliminate(const AggregateQr *qr, PetscInt i, PetscInt j)
{
    PetscScalar *target = column(&qr->t, j);
    sum_products(qr, i, j);
    for (PetscInt k = 0; k < qr->aggregates->count; k++) {
        if (i == j) {
            const bool is_new = qr->sums[k] > qr->dependent_below[k];
            qr->sums[k] = is_new ? PetscSqrtReal(qr->sums[k]) : 0;
        }
        column(&qr->u, j)[k * qr->u.block_size + i] = qr->sums[k];
    }
    for (PetscInt row = 0; row < qr->t.rows; row++) {
        const int32_t aggregate = qr->aggregates->of_node[row / qr->t.block_size];
        const PetscReal sum = aggregate >= 0 ? qr->sums[aggregate] : 0;
        if (i != j) {
            target[row] -= sum * column(&qr->t, i)[row];
        } else {
            target[row] = sum > 0 ? target[row] / sum : 0;
        }
    }
}

/* Modified Gram-Schmidt. A vector that depends on the others in an aggregate leaves a column of
 * zeros. Vectors that are orthogonal already are not scaled, so that the next level's are the
 * constants. */
static void orthonormalise(const AggregateQr *qr)
{
    for (PetscInt k = 0; k < qr->u.rows && qr->u.are_constants; k++) {
        column(&qr->u, k % qr->u.count)[k] = 1;
    }
    for (PetscInt j = 0; j < qr->t.count && !qr->u.are_constants; j++) {
        sum_products(qr, j, j);
        for (PetscInt k = 0; k < qr->aggregates->count; k++) {
            qr->dependent_below[k] = PETSC_MACHINE_EPSILON * qr->sums[k];
        }
        for (PetscInt i = 0; i <= j; i++) {
            eliminate(qr, i, j);
        }
    }
}

static PetscErrorCode assemble(Mat a, const AggregateQr *qr, PetscInt owned, Mat *t)
{
    const Aggregates *aggregates = qr->aggregates;
    const PetscInt count = qr->t.count;
    Rows rows = {0};
    PetscFunctionBegin;
    PetscCall(rows_begin(&rows, qr->t.rows, (size_t)count * (size_t)qr->t.rows));
    for (PetscInt i = 0; i < qr->t.rows; i++) {
        const int32_t aggregate = aggregates->of_node[i / qr->t.block_size];
        for (PetscInt j = 0; j < count && aggregate >= 0; j++) {
            rows_append(&rows, (aggregates->first + aggregate) * count + j, column(&qr->t, j)[i]);
        }
        rows_end_row(&rows);
    }
    PetscCall(rows_finish(&rows, a, owned * count, t));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Sends U's rows to the ranks that own them on the next level. */
static PetscErrorCode move_vectors(MPI_Comm comm, const AggregateQr *qr, PetscInt owned,
                                   NearNull *coarse)
{
    const PetscInt count = qr->u.count;
    PetscLayout layout = NULL;
    PetscSF owners = NULL;
    PetscInt *rows = NULL;
    PetscFunctionBegin;
    *coarse = qr->u;
    coarse->rows = owned * count;
    PetscCall(PetscMalloc1((size_t)count * (size_t)coarse->rows, &coarse->vectors));
    PetscCall(PetscMalloc1(qr->u.rows, &rows));
    for (PetscInt k = 0; k < qr->u.rows; k++) {
        rows[k] = qr->aggregates->first * count + k;
    }
    PetscCall(PetscLayoutCreateFromSizes(comm, coarse->rows, PETSC_DETERMINE, 1, &layout));
    PetscCall(PetscSFCreate(comm, &owners));
    PetscCall(PetscSFSetGraphLayout(owners, layout, qr->u.rows, NULL, PETSC_COPY_VALUES, rows));
    for (PetscInt j = 0; j < count; j++) {
        const PetscScalar *from = column(&qr->u, j);
        PetscCall(PetscSFReduceBegin(owners, MPIU_SCALAR, from, column(coarse, j), MPI_REPLACE));
        PetscCall(PetscSFReduceEnd(owners, MPIU_SCALAR, from, column(coarse, j), MPI_REPLACE));
    }
    PetscCall(PetscSFDestroy(&owners));
    PetscCall(PetscLayoutDestroy(&layout));
    PetscCall(PetscFree(rows));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode factor_vectors(Mat a, const NearNull *fine, const Aggregates *aggregates,
                                     PetscInt owned, Mat *t, NearNull *coarse)
{
    const PetscInt count = fine->count;
    const size_t fine_values = (size_t)count * (size_t)fine->rows;
    const NearNull u = {.block_size = count,
                        .count = count,
                        .rows = count * aggregates->count,
                        .are_constants = fine->are_constants || count == 1};
    AggregateQr qr = {.aggregates = aggregates, .t = *fine, .u = u};
    PetscFunctionBegin;
    PetscCall(PetscCalloc4(fine_values + 1, &qr.t.vectors, (size_t)count * (size_t)qr.u.rows + 1,
                           &qr.u.vectors, aggregates->count + 1, &qr.sums, aggregates->count + 1,
                           &qr.dependent_below));
    PetscCall(PetscArraycpy(qr.t.vectors, fine->vectors, fine_values));
    orthonormalise(&qr);
    PetscCall(assemble(a, &qr, owned, t));
    PetscCall(move_vectors(COMM_OF(a), &qr, owned, coarse));
    PetscCall(PetscFree4(qr.t.vectors, qr.u.vectors, qr.sums, qr.dependent_below));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode coarsen(Mat a, const NearNull *fine, Aggregation rule, Pivot *pivot,
                              Aggregates *aggregates, Mat *t, NearNull *coarse)
{
    MPI_Comm comm = COMM_OF(a);
    PetscInt owned = -1;
    PetscFunctionBegin;
    PetscCall(fail_together(
        comm, fine->rows > 0 ? aggregate_block(a, fine->block_size, rule, pivot, aggregates)
                             : PETSC_SUCCESS));
    bool has_failed = pivot->is_bad;
    PetscCall(on_any_rank(comm, &has_failed));
    if (!has_failed) {
        PetscCall(keep_lone_nodes(a, fine->block_size, aggregates));
        PetscCall(share_out(a, rule, fine->count, aggregates, &owned));
    }
    if (owned >= 0) {
        PetscCall(factor_vectors(a, fine, aggregates, owned, t, coarse));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode tentative_create(Mat a, const NearNull *fine, Aggregation rule, Pivot *pivot, Mat *t,
                                NearNull *coarse)
{
    Aggregates aggregates = {.nodes = fine->rows / fine->block_size};
    PetscFunctionBegin;
    *t = NULL;
    PetscCall(PetscMalloc1(aggregates.nodes, &aggregates.of_node));
    const PetscErrorCode result = coarsen(a, fine, rule, pivot, &aggregates, t, coarse);
    PetscCall(PetscFree(aggregates.of_node));
    PetscCall(result);
    PetscFunctionReturn(PETSC_SUCCESS);
}
