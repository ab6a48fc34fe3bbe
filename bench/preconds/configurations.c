#include "preconds/configurations.h"

#include "ops/operations.h"

const Configuration configurations[] = {
    {"jacobi", FOR_BOTH, STRATA_PRECOND_JACOBI, {0}},
    {"ic0", FOR_CG, STRATA_PRECOND_IC, {.grow_shift = 1}},
    {"ic0-f32", FOR_CG, STRATA_PRECOND_IC, {.grow_shift = 1, .store_f32 = 1}},
    {"ic1", FOR_CG, STRATA_PRECOND_IC, {.grow_shift = 1, .fill = 1}},
    {"ic-sweeps2", FOR_CG, STRATA_PRECOND_IC, {.grow_shift = 1, .sweeps = 2, .store_f32 = 1}},
    {"ilu0", FOR_BICGSTAB, STRATA_PRECOND_ILU, {0}},
    {"ilu1", FOR_BICGSTAB, STRATA_PRECOND_ILU, {.fill = 1}},
    {"ilu-sweeps2", FOR_BICGSTAB, STRATA_PRECOND_ILU, {.sweeps = 2, .store_f32 = 1}},
    {"dilu-relaxed", FOR_BOTH, STRATA_PRECOND_DILU, {.relaxation = 0.98, .store_f32 = 1}},
    {"chebyshev", FOR_CG, STRATA_PRECOND_CHEBYSHEV, {.store_f32 = 1}},
    {"amg", FOR_BOTH, STRATA_PRECOND_AMG, {.store_f32 = 1}},
    {0},
};

const char *const configuration_problems[] = {"grid2d-small", "elastic3d",  "mesh",
                                              HARD_PROBLEMS,  "convdiff3d", NULL};
