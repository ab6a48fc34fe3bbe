#include "krylov/methods.h"

extern const KrylovMethod cg_method;
extern const KrylovMethod bicgstab_method;
extern const KrylovMethod gmres_method;
extern const KrylovMethod fgmres_method;
extern const KrylovMethod minres_method;
extern const KrylovMethod cocg_method;

const KrylovMethod *krylov_method(strata_method method)
{
    static const KrylovMethod *const methods[] = {
        [STRATA_METHOD_CG] = &cg_method,         [STRATA_METHOD_BICGSTAB] = &bicgstab_method,
        [STRATA_METHOD_GMRES] = &gmres_method,   [STRATA_METHOD_FGMRES] = &fgmres_method,
        [STRATA_METHOD_MINRES] = &minres_method, [STRATA_METHOD_COCG] = &cocg_method,
    };
    return methods[method];
}
