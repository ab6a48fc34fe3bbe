/* Sets Strata against the peer, and judges the result. */
#ifndef BENCH_CORE_COMPARE_H
#define BENCH_CORE_COMPARE_H

#include "core/operation.h"

/* With `once`, each side runs a single time, which is enough to load its code. */
Row compare_sides(const Device *device, const Operation *operation, const Problem *problem,
                  bool once, bool with_peer);

/* Why the operation has no peer in this run, or NULL if it has one. */
const char *peer_absence(const Device *device, const Operation *operation);

/* A row with no figures yet. It is left out if the problem lacks what the operation needs. */
Row row_start(const Operation *operation, const Problem *problem);

/* Judges by Strata's latest failure. */
void row_judge_failure(Row *row, const Problem *problem);

__attribute__((format(printf, 3, 4))) void row_judge(Row *row, Verdict verdict, const char *format,
                                                     ...);

/* A check: the two outputs must agree but for rounding. */
bool check_outputs(const Run *strata, const Run *peer, Row *row);

/* The same for outputs that apply an inverse of A, or of a part of it. A problem from outside the
 * gallery is left out where that magnifies rounding so much that the peer does not agree with
 * itself. */
bool check_inverse_outputs(const Run *strata, const Run *peer, Row *row);

#endif
