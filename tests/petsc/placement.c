/* The rule that spreads a node's ranks over its GPUs. */
#include "petsc/placement.h"

#include <stdio.h>

static int failures;

static void expect(int64_t device, int64_t wanted, const char *what)
{
    if (device != wanted) {
        fprintf(stderr, "%s: device %lld, not %lld\n", what, (long long)device, (long long)wanted);
        failures++;
    }
}

int main(void)
{
    clearenv();
    expect(device_for_rank(0, 1, 4), -1, "a program of one rank");
    expect(device_for_rank(3, 8, 1), -1, "one GPU");
    expect(device_for_rank(3, 8, 0), -1, "no GPU");
    expect(device_for_rank(6, 8, 4), 2, "a launcher that says nothing");
    setenv("SLURM_LOCALID", "3", 1);
    expect(device_for_rank(6, 8, 4), 3, "ranks dealt to two nodes in turn");
    expect(device_for_rank(6, 8, 2), 1, "more ranks than GPUs");
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
    expect(device_for_rank(6, 8, 4), 1, "mpiexec within one of Slurm's tasks");
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
