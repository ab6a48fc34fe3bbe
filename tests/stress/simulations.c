#include "stress/simulations.h"

#include "applications/applications.h"
#include "common/scalar.h"
#include "core/error.h"

#include <stdlib.h>

static const struct {
    Simulation simulation;
    int64_t sizes[SCALES];
    int cpu_cycles;
} table[SIMULATIONS] = {
    {{"four solvers in turn", "grid3d-7", .soak_cycles = 10000,
      .pairings = {{"method=gmres", "precond=ilu"},
                   {"method=cg", "precond=ic"},
                   {"method=bicgstab", "precond=amg"},
                   {"", NULL}}},
     {6, 24, 40, 64},
     10000},
    {{"multigrid", "grid3d-7", .soak_cycles = 10000,
      .pairings = {{"method=cg rtol=1e-5", "precond=amg"}}},
     {8, 16, 32, 48},
     30},
    {{"CPR", "reservoir", .soak_cycles = 10000,
      .pairings = {{"method=gmres rtol=1e-3", "precond=cpr"}}},
     {3, 7, 10, 16},
     30},
    {{"multigrid by nodes", "cube", .soak_cycles = 1000,
      .pairings = {{"method=cg rtol=1e-5", "precond=amg"}}},
     {4, 10, 12, 16},
     30},
    {{"Schur", "stokes", .soak_cycles = 1000,
      .pairings = {{"method=gmres rtol=1e-4", "precond=schur"}}},
     {6, 16, 32, 64},
     30},
#ifdef STRATA_WITH_AMD
    {{"the direct solver", "grid3d-7", .soak_cycles = 10000,
      .pairings = {{"", "precond=ldl"}, {"", "precond=lu precond.refactorizations=100000"}}},
     {6, 10, 17, 24},
     30},
#endif
};

Simulation simulation(int index, Scale scale)
{
    Simulation chosen = table[index].simulation;
    chosen.size = table[index].sizes[scale];
    chosen.soak_cycles = scale == FOR_CPU ? table[index].cpu_cycles : chosen.soak_cycles;
    return chosen;
}

/* `typed` has room for the entries, and so for the coordinates. */
static strata_status import(strata_context *context, strata_type type, const Application *made,
                            void *typed, strata_matrix **matrix)
{
    const int32_t rows = made->rows;
    for (int32_t e = 0; e < made->offsets[rows]; e++) {
        store(type, typed, e, made->values[e]);
    }
    const strata_csr csr = {.size = sizeof csr,
                            .rows = rows,
                            .cols = rows,
                            .nnz = made->offsets[rows],
                            .row_offsets = made->offsets,
                            .col_indices = made->columns,
                            .values = typed,
                            .type = type};
    TRY(strata_matrix_create(context, &csr, matrix));
    if (made->fields != NULL) {
        return strata_matrix_set_fields(*matrix, STRATA_HOST, rows, made->fields);
    }
    if (made->coordinates == NULL) {
        return strata_matrix_set_block_size(*matrix, made->block_size);
    }
    for (int32_t row = 0; row < rows; row++) {
        store(type, typed, row, made->coordinates[row]);
    }
    return strata_matrix_set_coordinates(*matrix, STRATA_HOST, STRATA_ROW_MAJOR, rows / 3, 3,
                                         typed);
}

strata_status simulation_matrix(strata_context *context, strata_type type, Simulation simulation,
                                strata_matrix **matrix)
{
    Application made;
    if (!application_create(simulation.problem, simulation.size, 0, &made)) {
        return strata_gallery_create(context, simulation.problem, simulation.size, type, matrix);
    }
    void *typed = malloc(value_bytes(type, made.offsets[made.rows]));
    const strata_status status =
        typed != NULL ? import(context, type, &made, typed, matrix) : STRATA_ERROR_OUT_OF_MEMORY;
    free(typed);
    application_free(&made);
    return status;
}
