#include "property/systems.h"

#include <math.h>

HostCsr draw_square(int32_t most_rows, bool symmetric)
{
    const int32_t n = one_in(3) ? random_below(most_rows + 1) : random_size(most_rows);
    const int32_t usual = one_in(4) ? random_size(300) : 1 + random_below(9);
    const int32_t longest = one_in(2) ? n : usual;
    HostCsr pattern = draw_matrix((Shape){n, n, usual, longest, 4 * most_rows});
    if (symmetric || one_in(2)) {
        pattern = host_add(0, pattern, 0, host_op(STRATA_TRANSPOSED, pattern));
        note("mirrored");
    }
    return host_add(0, pattern, 1, identity(n));
}

HostCsr draw_nonempty_square(int32_t most_rows, bool symmetric)
{
    const HostCsr pattern = draw_square(most_rows, symmetric);
    return pattern.rows > 0 ? pattern : identity(1);
}

HostCsr with_dominant_values(HostCsr pattern, bool with_signs)
{
    const Triplet *entries = triplets_of(pattern, 0);
    int32_t *neighbours = HOST_ARRAY(int32_t, pattern.rows);
    for (const Triplet *entry = entries; entry < entries + pattern.nnz; entry++) {
        if (entry->row > entry->column || place_of(pattern, entry->column, entry->row) < 0) {
            neighbours[entry->row]++;
            neighbours[entry->column]++;
        }
    }
    pattern.values = HOST_ARRAY(Value, pattern.nnz);
    for (int32_t e = 0; e < pattern.nnz; e++) {
        const double sign = one_in(4) ? -1 : 1;
        const double sharers = fmax(neighbours[entries[e].row], neighbours[entries[e].column]);
        if (entries[e].row != entries[e].column) {
            pattern.values[e] = turned(-sign * random_between(0.4 / sharers, 0.8 / sharers), 1.5);
        } else {
            pattern.values[e] =
                with_signs ? turned(sign * random_between(1, 2), 1.5) : random_between(1, 2);
        }
    }
    return pattern;
}

HostCsr with_diffusion_values(HostCsr pattern, bool symmetric, double margin)
{
    pattern.values = HOST_ARRAY(Value, pattern.nnz);
    for (int32_t i = 0; i < pattern.rows; i++) {
        double sum = 0;
        for (int32_t e = pattern.offsets[i]; e < pattern.offsets[i + 1]; e++) {
            const int32_t j = pattern.columns[e];
            if (j != i) {
                pattern.values[e] = symmetric && j < i ? conj(value_at(pattern, j, i))
                                                       : turned(-random_between(0.1, 1), 0.2);
                sum += cabs(pattern.values[e]);
            }
        }
        pattern.values[place_of(pattern, i, i)] = (float)(sum > 0 ? (1 + margin) * sum : 1);
    }
    return pattern;
}

HostCsr with_diagonal_gaps(HostCsr csr)
{
    const int32_t rarity = (int32_t)ANY_OF(1, 3, 100);
    const Triplet *entries = triplets_of(csr, 0);
    bool *kept = HOST_ARRAY(bool, csr.nnz);
    for (int32_t e = 0; e < csr.nnz; e++) {
        kept[e] = entries[e].row != entries[e].column || !one_in(rarity);
    }
    return selection(csr, kept);
}

int32_t spoil_diagonal(HostCsr csr, double value)
{
    int32_t first = csr.rows;
    for (int32_t k = random_below(3); k >= 0; k--) {
        const int32_t row = one_in(4) ? csr.rows - 1 : random_below(csr.rows);
        csr.values[place_of(csr, row, row)] = value;
        first = row < first ? row : first;
    }
    note("%g in row %d", value, first);
    return first;
}
