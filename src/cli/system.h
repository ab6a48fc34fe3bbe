/* The system that strata solve is given: A, b and the first guess. */
#ifndef STRATA_CLI_SYSTEM_H
#define STRATA_CLI_SYSTEM_H

#include "columns.h"

typedef struct {
    Columns host;
    bool is_given; /* By an option, or by the matrix's file. */
    void *device;  /* The solve uses this one, so that the time is its alone. */
} Vector;

/* A is the invocation's first matrix. All zeros is an empty one. */
typedef struct {
    strata_csr view;
    Vector b;
    Vector x; /* The guess, or zeros. */
    bool has_guess;
} System;

Outcome system_read(Invocation *invocation, System *system);

/* Once all input is read: gives the system the run's type, and puts its vectors on the device. */
Outcome system_prepare(Invocation *invocation, System *system);

Outcome system_write_solution(const Invocation *invocation, const System *system, const char *path);
void system_free(const Invocation *invocation, System *system);

#endif
