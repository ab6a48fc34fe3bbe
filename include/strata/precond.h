/* Preconditioners, for Strata's solvers or the caller's own: x = op(M)^-1 b with M close to A. */
#ifndef STRATA_PRECOND_H
#define STRATA_PRECOND_H

#include <strata/matrix.h>

/** A preconditioner: a snapshot of its matrix until its next update. */
typedef struct strata_precond strata_precond;

/** What M is. The incomplete factorizations exchange rows only within a diagonal block. */
typedef enum strata_precond_kind {
    STRATA_PRECOND_NONE = 0,   /**< The identity. */
    STRATA_PRECOND_JACOBI = 1, /**< The diagonal of A. */
    STRATA_PRECOND_ILU = 2,    /**< L U on the pattern of A and its fill. */
    STRATA_PRECOND_IC = 3,     /**< L L^H on the lower triangle of A; the upper is not read. */
    /** (D + L) D^-1 (D + U) with A's own strict triangles: elimination changes only the pivots D.
     *  It is symmetric if A is. */
    STRATA_PRECOND_DILU = 4,
    /** M^-1 is a polynomial in A, once its rows are scaled. */
    STRATA_PRECOND_CHEBYSHEV = 5,
    STRATA_PRECOND_AMG = 6, /**< One cycle of algebraic multigrid, by smoothed aggregation. */
    /** The complete L L^H, for a Hermitian positive definite A. It reads the lower triangle. */
    STRATA_PRECOND_CHOLESKY = 7,
    /** The complete L D L^H for any Hermitian A, or L D L^T for a complex symmetric one. It reads
     *  the lower triangle. */
    STRATA_PRECOND_LDL = 8,
    STRATA_PRECOND_LU = 9,      /**< The complete L U, for any A. */
    STRATA_PRECOND_DIRECT = 10, /**< LDL if A is Hermitian or symmetric, and otherwise LU. */
    /** For a saddle point: one part for field 0, and one for the Schur complement of field 1.
     *  Settings text may name each part. */
    STRATA_PRECOND_SCHUR = 11,
    /** Constrained pressure residual, for reservoirs: multigrid on the nodes' pressures, and then
     *  ILU on the whole. Settings text may name other parts. */
    STRATA_PRECOND_CPR = 12
} strata_precond_kind;

/** How to build M, and the uses to prepare for. An option that does not apply to the kind is an
 *  error. A use that was not declared is prepared by its first call, which then allocates and
 *  cannot be captured in a graph. */
typedef struct strata_precond_options {
    int64_t size;
    double absolute_shift;   /**< Build M from A + absolute_shift I. */
    double relative_shift;   /**< Build M from A + relative_shift diag(A). Both shifts add up. */
    double pivot_threshold;  /**< A pivot of smaller magnitude becomes this, with its own phase. In
                                IC, every pivot below it becomes this, negative ones too. */
    int32_t insert_diagonal; /**< Non-zero: a missing diagonal entry counts as a stored zero. */
    int32_t transposed_use;  /**< Non-zero: prepare for STRATA_TRANSPOSED. */
    int64_t block_width;     /**< Above 1: prepare for blocks, of any width. */
    /** ILU(k) and IC(k): keep fill up to this level. A's entries have level 0, and eliminating m
     *  gives (i, j) the level of (i, m) plus that of (m, j) plus 1. Fill that arises past level 64
     *  is refused with STRATA_ERROR_UNSUPPORTED. */
    int64_t fill;
    /** The most entries that `fill` may leave in L and U together, or in L and L^T. More are
     *  refused with STRATA_ERROR_OVERFLOW, before they are allocated. Default: 20 times A's, and at
     *  least 10 million. */
    int64_t fill_limit;
    /** Non-zero: while a pivot is bad, strata_precond_update factors again with a larger relative
     *  shift. Each such update starts afresh from `relative_shift`. An enqueued update tries
     *  once, with the shift that the latest waiting one ended with. */
    int32_t grow_shift;
    /** Non-zero: under f64, keep the entries that an apply reads in f32. Vectors and sums stay f64.
     *  Factors are kept divided by their pivots; a ratio past f32's range counts as a bad pivot. */
    int32_t store_f32;
    /** From 1 to 100: this many Jacobi sweeps over each triangle take the place of an exact solve
     *  with it. A symmetric M stays so. */
    int64_t sweeps;
    /** DILU: this share, from 0 to 1, of what elimination drops from a row goes to its pivot. At 1,
     *  M has A's row sums. */
    double relaxation;
    /** Chebyshev: the polynomial's degree, which is its products with A. Up to 100. Default: 3. */
    int64_t degree;
    /** So many consecutive rows are the unknowns of one node, such as its displacements. Above 1,
     *  Jacobi, ILU, IC and DILU go by blocks. The default is the matrix's block size, which those
     *  four take only if it was stated. */
    int64_t unknowns_per_node;
} strata_precond_options;

/** How the latest numeric phase went. */
typedef struct strata_pivot_report {
    int64_t size;
    int64_t failed_row;         /**< The first row with a bad pivot or block, from 0, or -1. */
    double failed_pivot;        /**< That pivot; in IC, before its square root. */
    int64_t replaced_pivots;    /**< By `pivot_threshold`, or by the direct solver. */
    int64_t inserted_diagonals; /**< How many `insert_diagonal` added. */
    double relative_shift;      /**< The one that was used, which `grow_shift` may have raised. */
    int64_t factor_nnz; /**< In L and U together, or L and L^T; 0 if there are no factors. */
    /** The text of the settings that make this M. It lasts until the next check. */
    const char *settings;
    double failed_pivot_imaginary; /**< The imaginary part of that pivot, if it is complex. */
} strata_pivot_report;

/** Both phases at once: strata_precond_analyze, then strata_precond_update. A bad pivot leaves no
 *  handle; to keep the analysis for another try with a shift, call the two apart. */
STRATA_API strata_status strata_precond_create(const strata_matrix *matrix,
                                               strata_precond_kind kind,
                                               const strata_precond_options *options,
                                               strata_precond **precond);

/** strata_precond_create from text, such as "precond=ilu precond.fill=2". It must name a kind.
 *  A matching, from precond.matching=product, is found once: updates keep it and its scales. */
STRATA_API strata_status strata_precond_create_from_settings(const strata_matrix *matrix,
                                                             const char *settings,
                                                             strata_precond **precond);

/** The symbolic phase, which makes every allocation. A missing diagonal entry is an error, unless
 *  it is to be inserted. Multigrid, the complete factorizations, SCHUR and CPR read the values too
 *  and include a first numeric phase, so they can be applied at once. Other kinds read only the
 *  pattern, and need an update first. */
STRATA_API strata_status strata_precond_analyze(const strata_matrix *matrix,
                                                strata_precond_kind kind,
                                                const strata_precond_options *options,
                                                strata_precond **precond);

/** Gives up the handle. */
STRATA_API void strata_precond_destroy(strata_precond *precond);

/** The numeric phase, for any matrix with the analysed pattern: strata_precond_enqueue_update, then
 *  strata_precond_check, and again as `grow_shift` asks. */
STRATA_API strata_status strata_precond_update(strata_precond *precond,
                                               const strata_matrix *matrix);

/** The numeric phase, without allocating. Given the matrix that was analysed, it only enqueues;
 *  given another, it first waits to compare the patterns. */
STRATA_API strata_status strata_precond_enqueue_update(strata_precond *precond,
                                                       const strata_matrix *matrix);

/** Waits for the latest numeric phase, fills `report` unless it is NULL, and fails if a pivot was
 *  bad. From such a phase until a good one, applying gives NaN and a solve returns this error. */
STRATA_API strata_status strata_precond_check(strata_precond *precond, strata_pivot_report *report);

/** Sets the shifts that later numeric phases use. A captured graph keeps the ones it had. */
STRATA_API strata_status strata_precond_set_shift(strata_precond *precond, double absolute_shift,
                                                  double relative_shift);

/** x = op(M)^-1 b. x may be b. Only enqueues, unless a part is an inner solve. */
STRATA_API strata_status strata_precond_apply(strata_precond *precond, strata_op op, const void *b,
                                              void *x);

/** The same for a block of `width` columns. x may be b if the leading dimensions are equal. */
STRATA_API strata_status strata_precond_apply_block(strata_precond *precond, strata_op op,
                                                    strata_layout layout, int64_t width,
                                                    const void *b, int64_t ldb, void *x,
                                                    int64_t ldx);

/** Copies one factor into a new matrix. ILU and DILU have a strictly lower L, whose unit diagonal
 *  is implied, and U with its diagonal. IC has only L, with its diagonal. It fails if
 *  strata_precond_check would, and for a factorization by blocks, or with an ordering or a
 *  matching. */
STRATA_API strata_status strata_precond_extract_factor(strata_precond *precond,
                                                       strata_triangle triangle,
                                                       strata_matrix **factor);

/** Brings a matrix from strata_precond_extract_factor up to date, in one scatter. `precond` is of
 *  the kind and the pattern that made it. Only enqueues. After a bad pivot the values mean nothing.
 */
STRATA_API strata_status strata_matrix_refresh_factor(strata_matrix *factor,
                                                      const strata_precond *precond);

/** "none", "jacobi", "ilu", "ic" and so on; NULL past the last kind. */
STRATA_API const char *strata_precond_kind_name(strata_precond_kind kind);

#endif
