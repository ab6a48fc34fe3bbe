/* The problems and solvers that the stress tests run: one simulation for each family of set-ups. */
#ifndef STRATA_TESTS_SIMULATIONS_H
#define STRATA_TESTS_SIMULATIONS_H

#include <strata/strata.h>

enum { MAX_SOLVERS = 4 };

#ifdef STRATA_WITH_AMD
enum { SIMULATIONS = 6 };
#else
enum { SIMULATIONS = 5 };
#endif

typedef enum {
    FOR_CPU,
    FOR_SOAKING, /* Quick, yet with three levels of multigrid, or fronts in a chain. */
    FOR_SHARING, /* Large enough for blocks to wait for each other. */
    FOR_FILLING, /* Tens of megabytes, so that a full device refuses it at many points. */
    SCALES
} Scale;

typedef struct {
    const char *solver;
    const char *precond; /* NULL leaves it to the solver. */
} Pairing;

typedef struct {
    const char *name;
    const char *problem; /* Of the gallery, or else of the benchmark's applications. */
    int64_t size;
    int soak_cycles;
    Pairing pairings[MAX_SOLVERS];
} Simulation;

Simulation simulation(int index, Scale scale);

/* The problem's matrix, with its facts. Destroy it even if this fails. */
strata_status simulation_matrix(strata_context *context, strata_type type, Simulation simulation,
                                strata_matrix **matrix);

#endif
