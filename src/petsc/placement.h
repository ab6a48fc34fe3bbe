/* Which of a node's GPUs a rank takes for a host matrix. */
#ifndef STRATA_PETSC_PLACEMENT_H
#define STRATA_PETSC_PLACEMENT_H

#include <stdint.h>
#include <stdlib.h>

/* The ranks of a node take its GPUs in turn. Their launcher tells each its place there, which needs
 * no communication; a preconditioner for one block could not ask the other ranks. The result is -1,
 * for the current device, unless there is a choice. */
static inline int64_t device_for_rank(int world_rank, int world_size, int64_t devices)
{
    static const char *const places[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                                         "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
    if (devices < 2 || world_size < 2) {
        return -1;
    }
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        const char *place = getenv(places[k]);
        if (place != NULL) {
            return (int64_t)(strtoull(place, NULL, 10) % (uint64_t)devices);
        }
    }
    return world_rank % devices;
}

#endif
