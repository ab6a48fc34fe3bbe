/* What the fuzz targets share. */
#ifndef STRATA_TESTS_FUZZ_CHECKS_H
#define STRATA_TESTS_FUZZ_CHECKS_H

#include <strata/context.h>

#define EXPECT(condition) ((condition) ? (void)0 : report_finding(#condition, __FILE__, __LINE__))
_Noreturn void report_finding(const char *condition, const char *file, int line);

/* The same CPU context each time. It refuses any large allocation: a few bytes may ask for millions
 * of rows or columns, which would slow the search and show nothing new. */
strata_context *small_context(void);

/* One line of ASCII, and not an empty one. */
void check_printable(const char *text);

#endif
