/* Grouping the rows of a matrix of strengths into aggregates, and choosing those from which each
 * row interpolates. common/multigrid/aggregation_rows.h has the method. */
#ifndef STRATA_MULTIGRID_AGGREGATES_H
#define STRATA_MULTIGRID_AGGREGATES_H

#include "multigrid/level.h"

/* On a mesh, a row's neighbours share their aggregates, and A P is little larger than A. Where it
 * is this many times larger, as on a random graph, smoothing P would fill the coarse level. */
enum { MOST_AP_GROWTH = 2 };

/* The default strength threshold for scalars. It leaves out a stretched bilinear element's corner
 * couplings, which are just over a quarter of its strongest. */
static const double scalar_strength = 0.35;
/* The default for nodes. Their blocks' norms vary more, even within one homogeneous body. */
static const double nodal_strength = 0.08;

/* The caller sets the view's `a`, and the work's `strong_part`. */
typedef struct {
    Arena *scratch;
    Level view;
    Coarsening work;
    int32_t count;
} Aggregates;

/* Sets the count, and the view's `aggregates`. */
strata_status aggregates_find(Aggregates *aggregates, Arena *arena);

/* Sets the view's P, with at most `width` entries a row and room for their values. */
strata_status aggregates_choose_pattern(Aggregates *aggregates, Arena *arena, int32_t width);

/* A level that keeps more than this share of the rows is not worth its cost. */
static const double most_rows_kept = 0.8;

static inline bool is_coarse_enough(int64_t coarse_rows, int32_t rows)
{
    return coarse_rows > 0 && (double)coarse_rows <= most_rows_kept * rows;
}

/* The memory of one try at adding a level. */
typedef struct {
    Arena scratch;
    Arena lasting;  /* Kept if the level is added. */
    Arena products; /* Likewise, but also freed if P is made again. */
} CoarseningArenas;

static inline CoarseningArenas coarsening_begin(strata_context *context)
{
    const Arena empty = {.context = context};
    return (CoarseningArenas){empty, empty, empty};
}

/* Moves what is kept into `arena`, and frees the rest. A level that was too large is no failure. */
strata_status coarsening_end(CoarseningArenas *arenas, bool has_level, Arena *arena,
                             strata_status status);

/* Makes the coarse matrix for a P of this width, or fails with STRATA_ERROR_OVERFLOW. */
typedef strata_status (*CoarseMaker)(void *state, int32_t width, int64_t most_entries);

/* Tries a smoothed P on two thirds of the budget, which leaves entries for the levels below.
 * Failing that it takes the tentative P, which adds no fill. */
static inline strata_status make_smoothed_or_plain(CoarseMaker make, void *state,
                                                   int64_t most_entries)
{
    const strata_status status = make(state, PROLONGATOR_WIDTH, most_entries * 2 / 3);
    return status == STRATA_ERROR_OVERFLOW ? make(state, 1, most_entries) : status;
}

#endif
