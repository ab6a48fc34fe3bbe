/* Submatrices, fields and preconditioners with parts, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/physics.h"

TEST(a_submatrix, F64_ONLY)
{
    const int32_t set[] = {2, 1};
    while (next_shortage()) {
        const strata_matrix *a = make_matrix(matrix_t());
        strata_matrix *c = NULL;
        ATTEMPT_TO_MAKE(c, keep_matrix, strata_matrix_submatrix, a, STRATA_I32, 0, STRATA_HOST, 2,
                        set, 2, set);
        note_matrix(c);
    }
}

TEST_EACH(preconditioners_with_parts, F64_ONLY, 3)
{
    static const char *const settings[] = {
        "precond=schur precond.complement=commutator precond.second=jacobi precond.first=jacobi "
        "precond.first.method=gmres",
        "precond=cpr precond.unknowns_per_node=2 precond.first=jacobi",
        "precond=cpr precond.unknowns_per_node=2 precond.first=jacobi precond.weights=diagonal"};
    const int32_t fields[] = {0, 1, 0, 0};
    const HostCsr csr = tridiagonal(4, -1, 4, -2);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        ATTEMPT(strata_matrix_set_fields(matrix, STRATA_HOST, 4, fields));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        settings[run]);
        const void *b = to_device(cosines(4), 4);
        void *x = device_nans(4);
        ATTEMPT(strata_precond_apply(precond, STRATA_TRANSPOSED, b, x));
        note_vector(x, 4);
    }
}

/* The zeros on its diagonal are stored, and show field 1. */
TEST(found_fields_and_inherited_vectors, F64_ONLY)
{
    const HostCsr csr = DENSE(3, 3, 2, 1, 1, 1, 3, -1, 1, -1, 1);
    csr.values[csr.nnz - 1] = 0;
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(csr);
        OK(strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 3, 1,
                                       to_typed(filled(1, 3), 3)));
        strata_precond *precond = NULL;
        ATTEMPT_TO_MAKE(precond, keep_precond, strata_precond_create_from_settings, matrix,
                        "precond=schur precond.first=jacobi precond.second=jacobi");
        note_values(precond_result(precond, STRATA_PLAIN, cosines(3), 3), 3);
    }
}
