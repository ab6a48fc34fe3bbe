/* The levels of a multigrid that spans ranks, and what their set-up is given. */
#ifndef STRATA_PETSC_LEVELS_H
#define STRATA_PETSC_LEVELS_H

#include "local.h"
#include "settings.h"
#include "weights.h"

typedef struct {
    Mat a;
    Mat p;  /* From the next level, or NULL on the last. */
    Mat q;  /* If A is not Hermitian, P as A^T would make it, and the restrictor's transpose. */
    Mat ap; /* A P, if there is a Q. */
    Weights weights;
    PetscInt ranks; /* Those that have rows. */
} Level;

typedef struct {
    int count; /* 0 until it is set up. */
    Level levels[STRATA_MULTIGRID_MAX_LEVELS];
    bool is_hermitian;
    PC cycle;
} Hierarchy;

/* What a set-up is given, and the solver of the last level, which also takes any bad pivot. */
typedef struct {
    PC owner;
    Mat a;
    const Settings *settings;
    const SettingsText *text;
    Local *last;
} HierarchyRequest;

#endif
