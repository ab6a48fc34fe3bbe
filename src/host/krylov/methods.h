#ifndef STRATA_KRYLOV_METHODS_H
#define STRATA_KRYLOV_METHODS_H

#include "krylov/krylov.h"

/* Any method but STRATA_METHOD_AUTO. */
const KrylovMethod *krylov_method(strata_method method);

#endif
