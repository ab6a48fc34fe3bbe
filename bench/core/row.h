/* What is reported of one operation on one matrix. */
#ifndef BENCH_CORE_ROW_H
#define BENCH_CORE_ROW_H

#include <math.h>
#include <stdbool.h>
#include <strata/strata.h>

typedef enum { COUNTED, LEFT_OUT, WRONG } Verdict;

/* A time or an error that is missing is NaN, and a count is -1. */
typedef struct {
    const char *operation;
    const char *matrix;
    int64_t rows;
    int64_t matrix_bytes;
    double setup_ms;    /* Of a preconditioner in their table, or of the factors that are reused. */
    const char *method; /* This and the next two: only in the table of preconditioners. */
    double update_ms;
    double solve_ms;
    double strata_ms;
    double peer_ms;
    double error;
    int64_t strata_bytes;
    int64_t peer_bytes;
    int64_t iterations;
    int64_t peer_iterations;
    const char *peer_settings;  /* Or NULL. */
    strata_direct_info factors; /* Its size is 0 unless they are complete. */
    double peer_error;          /* The peer's true residual, beside complete factors. */
    const char *extra_key;      /* Or NULL. */
    double extra_ms;
    bool shows_iteration_time;
    Verdict verdict;
    char note[512]; /* Why the row is not counted. */
} Row;

/* It goes before the row's note. */
static inline const char *verdict_label(Verdict verdict)
{
    static const char *const labels[] = {
        [COUNTED] = "", [LEFT_OUT] = "left out: ", [WRONG] = "WRONG: "};
    return labels[verdict];
}

static inline double iteration_us(const Row *row)
{
    return row->iterations > 0 ? 1e3 * row->strata_ms / (double)row->iterations : NAN;
}

#endif
