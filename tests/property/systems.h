/* Random square matrices that can be solved with. Values are exact in f32. */
#ifndef STRATA_TESTS_PROPERTY_SYSTEMS_H
#define STRATA_TESTS_PROPERTY_SYSTEMS_H

#include "property/forms.h"

/* A pattern of up to `most_rows` rows, with a full diagonal: wide, deep or between, often with long
 * rows and columns. */
HostCsr draw_square(int32_t most_rows, bool symmetric);
HostCsr draw_nonempty_square(int32_t most_rows, bool symmetric);

/* Unsymmetric values with a diagonal from 1 to 2, of either sign, or any phase, if `with_signs`.
 * The rest of a row or column sums to under 1, also when one triangle is mirrored. */
HostCsr with_dominant_values(HostCsr pattern, bool with_signs);

/* Negative couplings, and a diagonal that outweighs its row by the share `margin`. Symmetric values
 * need a symmetric pattern. In a complex type they are Hermitian, and couplings are turned a
 * little. */
HostCsr with_diffusion_values(HostCsr pattern, bool symmetric, double margin);

/* Without some of its diagonal entries. */
HostCsr with_diagonal_gaps(HostCsr csr);

/* Puts `value` on the diagonal of a few rows, and gives the first of them. */
int32_t spoil_diagonal(HostCsr csr, double value);

#endif
