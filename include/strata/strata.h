/* Strata: sparse solvers for NVIDIA GPUs. This header includes the whole API. */
#ifndef STRATA_STRATA_H
#define STRATA_STRATA_H

#include <strata/algebra.h>
#include <strata/context.h>
#include <strata/direct.h>
#include <strata/facts.h>
#include <strata/file.h>
#include <strata/gallery.h>
#include <strata/levels.h>
#include <strata/matrix.h>
#include <strata/multigrid.h>
#include <strata/ordering.h>
#include <strata/precond.h>
#include <strata/settings.h>
#include <strata/solver.h>
#include <strata/status.h>
#include <strata/sweep.h>
#include <strata/types.h>
#include <strata/version.h>

#endif
