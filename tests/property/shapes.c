#include "property/shapes.h"

#include <math.h>
#include <stdlib.h>

static int32_t lesser(int32_t first, int32_t second)
{
    return first < second ? first : second;
}

static int32_t *draw_lengths(Shape shape)
{
    int32_t *lengths = HOST_ARRAY(int32_t, shape.rows);
    int32_t left = shape.entries;
    for (int32_t k = shape.rows > 0 ? random_below(6) : 0; k > 0; k--) {
        const int32_t row =
            one_in(3) ? random_below(2) * (shape.rows - 1) : random_below(shape.rows);
        lengths[row] = random_size(lesser(lesser(shape.longest, shape.cols), left / 2));
        left -= lengths[row];
    }
    const bool is_even = one_in(2);
    const int32_t gap_start = random_below(shape.rows + 1);
    const int32_t gap_end = gap_start + (one_in(3) ? random_size(shape.rows) : 0);
    const int32_t usual = lesser(shape.usual, shape.cols);
    /* Where the entries would not reach, they go to fewer rows rather than to shorter ones. */
    const double share = left / fmax(1, (is_even ? 1 : 0.5) * usual * shape.rows);
    for (int32_t row = 0; row < shape.rows; row++) {
        if (lengths[row] == 0 && (row < gap_start || row >= gap_end) && random_unit() < share) {
            lengths[row] = lesser(is_even ? usual : random_below(usual + 1), left);
            left -= lengths[row];
        }
    }
    return lengths;
}

void append_spread(HostCsr *csr, int32_t count, int32_t first, int32_t width)
{
    for (int64_t k = 0; k < count; k++) {
        const int32_t low = (int32_t)(k * width / count);
        const int32_t high = (int32_t)((k + 1) * width / count);
        append_entry(csr, first + low + random_below(high - low), 0);
    }
}

typedef enum { SCATTERED, NEAR_DIAGONAL, CLUSTERED, STRIDED, STENCIL, STYLES } Style;

/* A grid's neighbours, with lines of `pitch` points that do not join at their ends. */
static void append_stencil(HostCsr *csr, int32_t row, int32_t count, int32_t pitch)
{
    for (int32_t k = (3 - count) / 2; k < (3 - count) / 2 + count; k++) {
        const int32_t line = (int32_t)floor(k / 3.0);
        const int32_t across = row % pitch + k - 3 * line - 1;
        const int64_t column = ((int64_t)row / pitch + line) * pitch + across;
        if (across >= 0 && across < pitch && column >= 0 && column < csr->cols) {
            append_entry(csr, (int32_t)column, 0);
        }
    }
}

static void append_row(HostCsr *csr, int32_t row, int32_t count, Style style, int32_t spacing)
{
    const int32_t cols = csr->cols;
    const int32_t width = (int32_t)fmin(cols, (double)count * spacing);
    const int32_t centred = (int32_t)((int64_t)row * cols / csr->rows) - width / 2;
    if (style == STENCIL && count <= 27) {
        append_stencil(csr, row, count, 3 * spacing);
    } else if (style == NEAR_DIAGONAL) {
        append_spread(csr, count, lesser(centred > 0 ? centred : 0, cols - width), width);
    } else if (style == CLUSTERED) {
        append_spread(csr, count, random_below(cols - width + 1), width);
    } else if (style == STRIDED && count <= cols / spacing) {
        append_spread(csr, count, 0, cols / spacing);
        for (int32_t e = csr->nnz - count; e < csr->nnz; e++) {
            csr->columns[e] *= spacing;
        }
    } else {
        append_spread(csr, count, 0, cols);
    }
}

HostCsr draw_matrix(Shape shape)
{
    static const char *const names[STYLES] = {"scattered", "banded", "clustered", "strided",
                                              "stencil"};
    const int32_t *lengths = draw_lengths(shape);
    const Style style = (Style)random_below(STYLES);
    const int32_t spacing = (int32_t)ANY_OF(1, 1, 2, 4, 16, 32);
    HostCsr csr = empty_csr(shape.rows, shape.cols, shape.entries);
    for (int32_t row = 0; row < shape.rows; row++) {
        append_row(&csr, row, lengths[row], style, spacing);
        end_row(&csr, row);
    }
    note("%d x %d, %d %s", csr.rows, csr.cols, csr.nnz, names[style]);
    return with_exact_values(csr);
}

HostCsr draw_rows(int32_t rows, int32_t cols)
{
    const int32_t usual = one_in(2) ? random_size(12) : random_size(600);
    return draw_matrix((Shape){rows, cols, usual, cols, one_in(4) ? 40000 : 8000});
}

HostCsr draw_any_matrix(void)
{
    const int32_t rows = random_size(one_in(6) ? 3 : 9000);
    return draw_rows(rows, one_in(3) ? rows : random_size(one_in(6) ? 3 : 20000));
}

HostCsr with_exact_values(HostCsr pattern)
{
    pattern.values = exact_values(pattern.nnz);
    return pattern;
}
