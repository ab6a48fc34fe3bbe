/* Systems as applications produce them, with their facts. */
#ifndef STRATA_TESTS_PHYSICS_H
#define STRATA_TESTS_PHYSICS_H

#include "support/multigrid.h"

typedef struct {
    HostCsr csr;
    Value *b;
    int32_t dimensions;
    Value *coordinates; /* By rows, or NULL. */
    int32_t block_size; /* 0 if only the coordinates tell it. */
    int32_t *fields;    /* Or NULL. */
    HostCsr schur;      /* With no rows if there is none. */
} Physics;

/* One of the benchmark's application suite. Size 0 is the benchmark's. */
Physics physics(const char *name, int64_t size, int32_t step);

/* At size 9, A cos(i) and b have these norms. */
void check_definition(const char *name, const double norms[2]);

/* A square lattice of springs with both diagonals, held along one edge if `is_held`. */
Physics truss(int32_t edge, bool is_held);

/* Poisson on a square of cells with no flux out and each row per unit volume. The cells' widths
 * grow by `ratio` along each axis. */
HostCsr neumann(int32_t edge, double ratio);

/* A grid's matrix with its boundary rows replaced by the identity's, and the others scaled. */
HostCsr with_identity_rows(int32_t edge, double interior);
bool is_on_boundary(int32_t edge, int32_t row);

/* The two matrices along a diagonal. */
HostCsr side_by_side(HostCsr first, HostCsr second);

/* The matrix, with the facts stated. */
strata_matrix *matrix_with_facts(Physics system);

/* The system with its nodes in a random order, and no facts. */
Physics shuffled(Physics system);

/* On random vectors, each transposed apply is that transpose of the plain one. */
void check_adjoint(strata_precond *precond, int32_t n);

/* A solve that must converge, by the host's residual too. */
Solution solve_well(strata_matrix *matrix, const char *settings, HostCsr csr, const Value *b);

#endif
