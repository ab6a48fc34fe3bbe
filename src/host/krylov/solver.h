/* The inside of a solver.
 *
 * A solve tries one or more stages, each a method with a preconditioner (choice.c). A stage is a
 * series of cycles, each of which starts from the true residual and runs the method until it stops
 * (cycles.c). A cycle enqueues its iterations in bursts (bursts.c). */
#ifndef STRATA_KRYLOV_SOLVER_H
#define STRATA_KRYLOV_SOLVER_H

#include "core/vector_ops.h"
#include "precond/precond.h"

#include <strata/solver.h>

/* What a method works with. Its residual is work vector 0, which starts with norm 1. */
typedef struct {
    strata_solver *solver;
    Space space;
    int32_t iteration; /* How many have ended, modulo the method's period. */
} Cycle;

typedef struct {
    const char *name;
    int32_t work_vectors;
    int32_t bases;  /* Further sets of `restart` vectors. A cycle ends when they are full. */
    int32_t period; /* Without a basis: the iterations after which its launches repeat. */
    /* These only enqueue. `begin` and `finish` may be NULL. */
    strata_status (*begin)(const Cycle *cycle);
    strata_status (*iterate)(const Cycle *cycle);
    strata_status (*finish)(const Cycle *cycle);
} KrylovMethod;

extern const KrylovMethod cg_method;
extern const KrylovMethod bicgstab_method;
extern const KrylovMethod gmres_method;
extern const KrylovMethod fgmres_method;
extern const KrylovMethod minres_method;

/* NULL for STRATA_METHOD_AUTO, and past the last. */
const KrylovMethod *krylov_method(strata_method method);

/* Memory that depends on the method. It only grows. */
typedef struct {
    Arena arena;
    void *vectors;
    int64_t vector_count;
    GmresState gmres; /* NULL until a method has a basis. */
} Workspace;

struct strata_solver {
    strata_context *context;
    Arena arena;
    strata_matrix *matrix; /* NULL if the caller applies it. */
    strata_operator callers;
    strata_solver_options options;
    strata_precond *given_precond;

    const KrylovMethod *method; /* The present stage. NULL is the identity, or the callback. */
    strata_precond *precond;

    Space space;
    Workspace work;
    struct Bursts *bursts;
    struct Choice *choice;

    double *exchange;      /* Host memory for the sum over ranks. */
    strata_status failure; /* This rank's, until the next such sum tells the others. */

    void *staged_b; /* These two by the first solve from host memory. */
    void *staged_x;
};

/* The memory that every method needs. */
strata_status workspace_create(strata_solver *solver);

/* Makes this the present stage. The work vectors lose their values. */
strata_status workspace_engage(strata_solver *solver, const KrylovMethod *method,
                               strata_precond *precond);

/* Ends the present stage if it uses this preconditioner, which is about to be destroyed. */
void workspace_disengage(strata_solver *solver, const strata_precond *precond);

/* On the iterations. A plain method's count on a 2D grid grows with the root of the rows. */
static inline int64_t default_limit(double rows)
{
    return 10000 + (int64_t)(20 * sqrt(rows));
}

static inline size_t vector_bytes(const strata_solver *solver)
{
    return value_bytes(solver->space.type, solver->space.length);
}

static inline void *work_vector(const strata_solver *solver, int64_t index)
{
    return (char *)solver->work.vectors +
           value_bytes(solver->space.type, index * solver->space.stride);
}

/* Whether M is the identity or a diagonal, which the vector operations can apply themselves. */
static inline bool precond_is_diagonal(const strata_solver *solver)
{
    const strata_precond *precond = solver->precond;
    return solver->options.precondition == NULL &&
           (precond == NULL || precond->kind == STRATA_PRECOND_NONE ||
            precond->kind == STRATA_PRECOND_JACOBI);
}

/* Such an M's inverse, or NULL for the identity. */
static inline const void *inverse_diagonal(const strata_solver *solver)
{
    return solver->precond != NULL ? solver->precond->inverses : NULL;
}

#endif
