#include "support/nans.h"

#include <math.h>

enum { NAN_BITS = 7 };

int nan_kinds(void)
{
    return NAN_BITS * (fixture.is_complex ? 3 : 1);
}

void plant_nan(void *values, int64_t position, int kind)
{
    static const uint64_t wide[NAN_BITS] = {
        UINT64_MAX,         INT64_MAX,          0x7FF8000000000000, 0xFFF8000000000000,
        0x7FF0000000000001, 0xFFF7FFFFFFFFFFFF, 0xFFFFFFFF00000001};
    static const uint32_t narrow[NAN_BITS] = {UINT32_MAX, INT32_MAX,  0x7FC00000, 0xFFC00000,
                                              0x7F800001, 0xFFBFFFFF, 0xFFFF0001};
    const int bits = kind % NAN_BITS;
    const void *nan = fixture.is_wide ? (const void *)&wide[bits] : &narrow[bits];
    char *value = (char *)values + (size_t)position * fixture.value_bytes;
    if (kind / NAN_BITS != 1) {
        memcpy(value, nan, fixture.part_bytes);
    }
    if (kind / NAN_BITS != 0) {
        memcpy(value + fixture.part_bytes, nan, fixture.part_bytes);
    }
}

void check_running_sum(int32_t n, strata_triangle side, bool unit)
{
    const bool lower = side == STRATA_LOWER;
    strata_sweep *sweep = make_sweep(make_matrix(tridiagonal(n, lower ? -1 : 0, 1, lower ? 0 : -1)),
                                     side, (strata_sweep_options){.unit_diagonal = unit});
    Value *wanted = HOST_ARRAY(Value, n);
    for (int32_t turn = 0; turn < n; turn++) {
        wanted[lower ? turn : n - 1 - turn] = turn + 1;
    }
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, filled(1, n), n), wanted, n, 0);

    for (int32_t turn = 5; turn < n; turn++) {
        wanted[lower ? turn : n - 1 - turn] = NAN;
    }
    /* A long complex sum takes only the NaN with all bits set, in each place. */
    const int step = fixture.is_complex && n > 100000 ? NAN_BITS : 1;
    for (int kind = 0; kind < nan_kinds(); kind += step) {
        describe("NaN %d", kind);
        const void *mark = defer_mark();
        void *b = to_typed(filled(1, n), n);
        plant_nan(b, lower ? 5 : n - 6, kind);
        void *x = upload(b, n, fixture.value_bytes);
        OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, x, x));
        ASSERT_CLOSE(to_host(x, n), wanted, n, 0);
        release_since(mark);
    }
}
