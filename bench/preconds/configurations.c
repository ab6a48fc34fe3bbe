#include "preconds/configurations.h"

#include "ops/operations.h"

const Configuration configurations[] = {
    {"jacobi", FOR_BOTH, STRATA_PRECOND_JACOBI, {0}},
    {"ic0", FOR_CG, STRATA_PRECOND_IC, {0}},
    {"ilu0", FOR_BICGSTAB, STRATA_PRECOND_ILU, {0}},
    {0},
};

const char *const configuration_problems[] = {"grid2d-small", "elastic3d",  "mesh",
                                              HARD_PROBLEMS,  "convdiff3d", NULL};
