#include "preconds/configurations.h"

#include "ops/operations.h"

const Configuration configurations[] = {
    {"jacobi", FOR_BOTH, STRATA_PRECOND_JACOBI, {0}},
    {"ic0", FOR_CG, STRATA_PRECOND_IC, {0}},
    {"ilu0", FOR_BICGSTAB, STRATA_PRECOND_ILU, {0}},
    {"ic0-f32", FOR_CG, STRATA_PRECOND_IC, {.store_f32 = 1}},
    {"ic1", FOR_CG, STRATA_PRECOND_IC, {.fill = 1}},
    {"ic0-multicolor", FOR_CG, STRATA_PRECOND_IC, {.multicolor = 1}},
    {"ic0-multicolor-f32", FOR_CG, STRATA_PRECOND_IC, {.multicolor = 1, .store_f32 = 1}},
    {"ic0-sweeps1-f32", FOR_CG, STRATA_PRECOND_IC, {.sweeps = 1, .store_f32 = 1}},
    {"ic0-sweeps2-f32", FOR_CG, STRATA_PRECOND_IC, {.sweeps = 2, .store_f32 = 1}},
    {"ilu1", FOR_BICGSTAB, STRATA_PRECOND_ILU, {.fill = 1}},
    {"ilu0-multicolor-f32", FOR_BICGSTAB, STRATA_PRECOND_ILU, {.multicolor = 1, .store_f32 = 1}},
    {"ilu0-sweeps2-f32", FOR_BICGSTAB, STRATA_PRECOND_ILU, {.sweeps = 2, .store_f32 = 1}},
    {"dilu", FOR_BOTH, STRATA_PRECOND_DILU, {0}},
    {"dilu-relaxed", FOR_BOTH, STRATA_PRECOND_DILU, {.relaxation = 0.98}},
    {"dilu-relaxed-f32", FOR_BOTH, STRATA_PRECOND_DILU, {.relaxation = 0.98, .store_f32 = 1}},
    {0},
};

const char *const configuration_problems[] = {"grid2d-small", "elastic3d",  "mesh",
                                              HARD_PROBLEMS,  "convdiff3d", NULL};
