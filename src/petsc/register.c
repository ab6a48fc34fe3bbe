/* The plug-in's entry point, which refuses a PETSc that it was not built for. */
#include "register.h"

/* PETSc looks for this name in libstrata_petsc.so. */
PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_strata_petsc(void);

typedef struct {
    bool is_complex;
    size_t real_bytes;
    size_t index_bytes;
} Numbers;

/* No argument of these calls has a size that depends on the build. */
static PetscErrorCode find_numbers(Numbers *numbers)
{
    PetscDataType scalar = PETSC_DATATYPE_UNKNOWN;
    PetscDataType real = PETSC_DATATYPE_UNKNOWN;
    PetscBool found = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscDataTypeFromString("scalar", &scalar, &found));
    PetscCall(PetscDataTypeFromString("real", &real, &found));
    numbers->is_complex = scalar == PETSC_COMPLEX;
    PetscCall(PetscDataTypeGetSize(real, &numbers->real_bytes));
    PetscCall(PetscDataTypeGetSize(PETSC_INT, &numbers->index_bytes));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode check_numbers(void)
{
    static const char *const fields[] = {"real", "complex"};
    const Numbers own = {PetscDefined(USE_COMPLEX), sizeof(PetscReal), sizeof(PetscInt)};
    Numbers loaded = {0};
    PetscFunctionBegin;
    PetscCall(find_numbers(&loaded));
    PetscCheck(own.is_complex == loaded.is_complex, PETSC_COMM_SELF, PETSC_ERR_LIB,
               "Strata's plug-in was built for %s scalars, but this PETSc has %s ones",
               fields[own.is_complex], fields[loaded.is_complex]);
    PetscCheck(own.real_bytes == loaded.real_bytes, PETSC_COMM_SELF, PETSC_ERR_LIB,
               "Strata's plug-in was built for %zu-bit precision, but this PETSc has %zu-bit",
               8 * own.real_bytes, 8 * loaded.real_bytes);
    PetscCheck(own.index_bytes == loaded.index_bytes, PETSC_COMM_SELF, PETSC_ERR_LIB,
               "Strata's plug-in was built for %zu-bit indices, but this PETSc has %zu-bit ones",
               8 * own.index_bytes, 8 * loaded.index_bytes);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The private structs behind a PC and a Mat change between releases. */
static PetscErrorCode check_release(void)
{
    PetscInt major = 0;
    PetscInt minor = 0;
    PetscFunctionBegin;
    PetscCall(PetscGetVersionNumber(&major, &minor, NULL, NULL));
    PetscCheck(major == PETSC_VERSION_MAJOR && minor == PETSC_VERSION_MINOR, PETSC_COMM_SELF,
               PETSC_ERR_LIB, "Strata's plug-in was built for PETSc %d.%d, but this is %d.%d",
               PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, (int)major, (int)minor);
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscDLLibraryRegister_strata_petsc(void)
{
    PetscFunctionBegin;
    PetscCall(check_numbers());
    PetscCall(check_release());
    PetscCall(register_preconditioner());
    PetscCall(register_direct_solver());
    PetscFunctionReturn(PETSC_SUCCESS);
}
