/* The system that strata solve is given: A, b and the first guess. */
#ifndef STRATA_CLI_SYSTEM_H
#define STRATA_CLI_SYSTEM_H

#include "command.h"

/* A is the invocation's first matrix. All zeros is an empty one. */
typedef struct {
    strata_csr view;
    int64_t vector_bytes;
    void *b; /* On the device, so that the time is the solve's alone. */
    void *x; /* The guess, or zeros. */
    bool has_guess;
    void *host_vector;
} System;

Outcome system_load(Invocation *invocation, System *system);
Outcome system_write_solution(const Invocation *invocation, const System *system, const char *path);
void system_free(const Invocation *invocation, System *system);

#endif
