/* Reading Matrix Market files. */
#include "host/io/market_files.h"
#include "support/data.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

TEST(ordinary_spellings_give_the_same_matrix, EVERYWHERE)
{
    static const char *const texts[] = {
        GENERAL "2 3 3\n1 1 100\n2 1 5\n2 3 0.5\n",
        GENERAL "2 3 3\n2 3 .5\n2 1 +5\n1 1 1.0D+02",
        GENERAL "2 3 4\n1 1 60.\n2 1 0005\n2 3 0x1p-1\n1 1 0.4+002\n",
        GENERAL "2.0 3.0 3.0\n1.0e+00 1.0e+00 1.0e+02\n+2 01 5d0\n2. 3. 50E-2\n",
        GENERAL "% size\n\n\t2\t3\t3 \n\n 1 1 100 % big\n% more\n2 1 5 %\n2 3 0.5\t\n \n\n% end",
        "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real general\r\n2 3 3\r\n1 1 100\r\n2 1 5\r\n"
        "2 3 0.5\r\n",
        "%%MatrixMarket matrix coordinate double general\r2 3 3\r1 1 100\r2 1 5\r2 3 0.5\r",
        "\n% caf\xE9\n %% MATRIXMARKET Matrix COORDINATE Real GENERAL \n2 3 3\n1 1 100\n2 1 5\n2 3 "
        ".5\n",
        ARRAY "2 3\n100\n5\n0\n0\n0\n0.5\n",
    };
    for (int k = 0; k < COUNT_OF(texts); k++) {
        ASSERT_MATRIX(read_text(texts[k]), DENSE(2, 3, 100, 0, 0, 5, 0, 0.5), 0);
    }
}

TEST(symmetry_is_expanded, EVERYWHERE)
{
    const HostCsr symmetric = DENSE(3, 3, 4, 1, 0, 1, 0, 2, 0, 2, 0);
    ASSERT_MATRIX(read_text(SYMMETRIC "3 3 3\n1 1 4\n2 1 1\n3 2 2\n"), symmetric, 0);
    ASSERT_MATRIX(read_text(SYMMETRIC "3 3 3\n1 1 4\n1 2 1\n2 3 2\n"), symmetric, 0);
    ASSERT_MATRIX(read_text(SYMMETRIC "3 3 4\n1 1 4\n2 3 1\n2 1 1\n2 3 1\n"), symmetric, 0);
    ASSERT_MATRIX(read_text(BANNER("array integer hermitian") "3 3\n4\n1\n0\n0\n2\n0\n"), symmetric,
                  0);
    ASSERT_MATRIX(read_text(SKEW "2 2 1\n2 1 3\n"), DENSE(2, 2, 0, -3, 3, 0), 0);
    ASSERT_MATRIX(read_text(BANNER("array real skew-symmetric") "3 3\n1\n2\n3\n"),
                  DENSE(3, 3, 0, -1, -2, 1, 0, -3, 2, 3, 0), 0);
    ASSERT_MATRIX(read_text(BANNER("coordinate pattern symmetric") "2 2 2\n2 1\n2 2\n"),
                  DENSE(2, 2, 0, 1, 1, 1), 0);
}

TEST(a_matrix_from_a_file_updates_in_the_inner_order_and_counts_from_one, EVERYWHERE)
{
    strata_matrix *matrix = read_text(SYMMETRIC "2 2 2\n2 1 0\n1 1 4\n");
    OK(strata_matrix_update(matrix, STRATA_DEVICE, DEVICE_VECTOR(1, 2, 3)));
    ASSERT_MATRIX(matrix, DENSE(2, 2, 1, 2, 3, 0), 0);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(matrix, STRATA_PRECOND_ILU, NULL, &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "row 2 (counting from 1)");
}

TEST(malformed_files_are_refused_with_their_line, F64_ONLY)
{
    static const struct {
        const char *text;
        int line;
        const char *words;
    } cases[] = {
        {"", 1, "empty"},
        {"A title          KEY\n 5 1 1 3 0\nRUA 5 5 13 0\n", 1, "Harwell-Boeing"},
        {"% a comment\n2 2 1\n1 1 1\n", 2, "banner"},
        {"%%MatrixMarket\xC2\xA0matrix\n1 1\n", 1, "\"MatrixMarket\\xc2\\xa0matrix\""},
        {"%%MatrixMarket\xC2\xA0matrix\n1 1\n", 1, "no-break space"},
        {"%%MatrixMarket,matrix,array,real,general\n", 1, "no commas"},
        {BANNER("coordinate real"), 1, "symmetry is missing"},
        {BANNER("sparse real general"), 1, "\"sparse\" is not coordinate or array"},
        {BANNER("array pattern general"), 1, "pattern cannot be an array"},
        {GENERAL "% nothing more\n", 2, "before its size line"},
        {GENERAL "2 2\n1 1 1\n", 2, "entry count is missing"},
        {GENERAL "2 -2 0\n", 2, "column count \"-2\""},
        {SYMMETRIC "2 3 0\n", 2, "square"},
        {ARRAY "2 2 4\n", 2, "no entry count"},
        {ARRAY "2 2\n1 2\n3 4\n", 3, "one real value"},
        {GENERAL "2 2 1\n1 1 1,5\n", 3, "decimal mark is a point"},
        {GENERAL "2 2 1\n1,1,5\n", 3, "no commas"},
        {GENERAL "2 2 1\n1;1;5\n", 3, "no semicolons"},
        {GENERAL "2 2 1\n\"1\" \"1\" \"5\"\n", 3, "or quotes"},
        {GENERAL "2 2 1\n1 1 \xE2\x88\x92.5\n", 3, "typographic minus"},
        {GENERAL "2 2 1\n1 1 5 \xC2\xA0\n", 3, "no-break space"},
        {GENERAL "2 2 1\n1 1 5%\n", 3, "5% could be a percentage"},
        {ARRAY "1 1\n12.5%\n", 3, "percentage"},
        {GENERAL "2 2 1\n1 1 1.5.2\n", 3, "\"1.5.2\" is not a number"},
        {GENERAL "2 2 1\n1 1 \x1b[2J\n", 3, "\"\\x1b[2J\""},
        {GENERAL "2 2 1\n1 1 1e999\n", 3, "too large for f64"},
        {GENERAL "2 2 1\n1 1\n", 3, "value is missing"},
        {GENERAL "2 2 1\n1 1 1 2\n", 3, "one real value"},
        {GENERAL "2 2 1\n1.5 1 1\n", 3, "whole number"},
        {GENERAL "2 2 1\r\n\r\n0 1 1\r\n", 4, "counts from 1"},
        {GENERAL "2 2 1\r\r1 4294967297 1\r", 4, "outside the range 1 to 2"},
        {GENERAL "2 2 2\n1 1 1\n", 3, "after 1 of the 2"},
        {GENERAL "2 2 2000000000\n1 1 1\n", 3, "too few"},
        {GENERAL "2 2 1\n1 1 1\n\n2 2 1\n", 5, "too many"},
        {BANNER("coordinate pattern general") "2 2 1\n1 1 7\n", 3, "pattern"},
        {SYMMETRIC "3 3 4\n3 2 1\n2 1 1\n\n2 3 2\n1 2 1\n", 6, "(2, 3) mirrors the one on line 3"},
        {SYMMETRIC "2 2 3\n2 1 1\n1 2 1\n2 1 1\n", 4, "their values disagree"},
        {SKEW "2 2 2\n2 1 3\n1 2 3\n", 4, "their values disagree"},
        {SKEW "2 2 1\n1 1 3\n", 3, "diagonal"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        expect_refusal(save_text("bad.mtx", cases[k].text), STRATA_ERROR_FORMAT, cases[k].line,
                       cases[k].words);
    }
    expect_refusal(save_bytes("wide.mtx", "\xFF\xFE%\0%\0M\0", 8), STRATA_ERROR_FORMAT, 1,
                   "UTF-16");
    expect_refusal(scratch_path("absent.mtx"), STRATA_ERROR_FILE, -1, "absent.mtx: No such file");
    expect_refusal(scratch_path("."), STRATA_ERROR_FILE, -1, "Is a directory");
}

/* With 3 bytes to a line, the end of a block that is read falls between some CR and its LF. */
TEST(line_numbers_hold_across_blocks, ONCE)
{
    enum { COMMENTS = 200000 };
    char *text = HOST_ARRAY(char, 3 * COMMENTS + 100);
    char *next = stpcpy(text, GENERAL);
    for (int k = 0; k < COMMENTS; k++) {
        next = stpcpy(next, "%\r\n");
    }
    stpcpy(next, "x");
    expect_refusal(save_text("long.mtx", text), STRATA_ERROR_FORMAT, COMMENTS + 2, "\"x\"");
}

TEST(gzip_is_known_by_its_content_and_must_be_whole, F64_ONLY)
{
    const HostCsr csr = random_csr(20, 20, 4);
    OK(strata_matrix_write(make_matrix(csr), scratch_path("a.mtx.gz"), NULL));
    size_t count = 0;
    char *bytes = load_bytes(scratch_path("a.mtx.gz"), &count);
    ASSERT_SAME_BYTES(bytes, "\x1f\x8b", 2);
    ASSERT_MATRIX(read_path(save_bytes("unmarked", bytes, count)), csr, 0);

    strata_matrix *matrix = NULL;
    for (size_t kept = 2; kept < count; kept += kept + 16 < count ? 7 : 1) {
        FAILS(strata_matrix_read(fixture.context, save_bytes("cut", bytes, kept), STRATA_F64,
                                 &matrix),
              STRATA_ERROR_FORMAT, "cut short");
        ck_assert(matrix == NULL && strata_error_line() >= 1);
    }
    bytes[count - 6] ^= 1; /* In the checksum. */
    FAILS(strata_matrix_read(fixture.context, save_bytes("bad", bytes, count), STRATA_F64, &matrix),
          STRATA_ERROR_FORMAT, "damaged");
}

TEST(pipes_can_be_written_and_read, EVERYWHERE)
{
    int ends[2];
    char paths[2][32];
    ck_assert_int_eq(pipe(ends), 0);
    for (int k = 0; k < 2; k++) {
        snprintf(paths[k], sizeof paths[k], "/dev/fd/%d", ends[k]);
    }
    const HostCsr csr = tridiagonal(3, -1, 4, -1);
    OK(strata_matrix_write(make_matrix(csr), paths[1], NULL));
    close(ends[1]);
    ASSERT_MATRIX(read_path(paths[0]), csr, 0);
    close(ends[0]);
}

TEST(vectors_come_as_columns_rows_or_entries, CPU_ONLY)
{
    static const char *const texts[] = {
        ARRAY "3 1\n1\n0\n3\n",
        ARRAY "1 3\n1\n0\n3\n",
        GENERAL "3 1 3\n3 1 2\n1 1 1\n3 1 1\n",
        GENERAL "1 3 2\n1 3 3\n1 1 1\n",
        "%%MatrixMarket vector array integer general\n3\n1\n0\n3\n",
        "%%MatrixMarket vector coordinate real general\n3 2\n1 1\n3 3\n",
    };
    void *values = NULL;
    for (int k = 0; k < COUNT_OF(texts); k++) {
        values = to_typed(filled(NAN, 3), 3);
        OK(strata_vector_read(save_text("b.mtx", texts[k]), fixture.type, 3, values));
        ASSERT_CLOSE(from_typed(values, 3), ((const Value[]){1, 0, 3}), 3, 0);
    }
    FAILS(strata_vector_read(save_text("b.mtx", ARRAY "2 1\n7\n7\n"), fixture.type, 3, values),
          STRATA_ERROR_ARGUMENT, "2 by 1, but a vector of length 3");
    FAILS(strata_vector_read(save_text("b.mtx", ARRAY "3 1\n7\n7\n"), fixture.type, 3, values),
          STRATA_ERROR_FORMAT, "too few");
    FAILS(strata_vector_read(save_text("b.mtx", ARRAY "3 1\n7\n7\n1e39\n"), STRATA_F32, 3, values),
          STRATA_ERROR_FORMAT, "too large for f32");
    ASSERT_CLOSE(from_typed(values, 3), ((const Value[]){1, 0, 3}), 3, 0);
}

TEST(a_vector_sums_zeros_as_a_matrix_does, CPU_ONLY)
{
    const char *path = save_text("b.mtx", GENERAL "4 1 5\n1 1 -0\n2 1 0\n2 1 -0\n3 1 -0\n3 1 -0\n");
    void *values = to_typed(filled(NAN, 4), 4);
    OK(strata_vector_read(path, fixture.type, 4, values));
    const Value *vector = from_typed(values, 4);
    const Value *stored = read_back(read_path(path)).values;
    for (int k = 0; k < 4; k++) {
        ck_assert(vector[k] == 0 && (signbit(creal(vector[k])) != 0) == (k % 2 == 0));
        ck_assert(k == 3 ||
                  (stored[k] == 0 && !signbit(creal(stored[k])) == !signbit(creal(vector[k]))));
    }
}

static HostCsr expect_shape_and_product(Answers answers, int row, const char *path)
{
    const HostCsr csr = read_back(read_path(path));
    expect_answer(answers, row, "rows", csr.rows);
    expect_answer(answers, row, "cols", csr.cols);
    expect_answer(answers, row, "spmv_norm",
                  norm2(host_product(csr, STRATA_PLAIN, cosines(csr.cols)), csr.rows));
    return csr;
}

TEST(the_public_format_files_match_their_answers, F64_ONLY | NEEDS_DATA)
{
    const Answers answers = read_answers("format");
    for (int row = 0; row < answers.rows; row++) {
        const char *path = data_path("format", answer_text(answers, row, "file"), "");
        if (strcmp(answer_text(answers, row, "field"), "complex") == 0) {
            expect_refusal(path, STRATA_ERROR_UNSUPPORTED, 1, "complex");
            continue;
        }
        const HostCsr csr = expect_shape_and_product(answers, row, path);
        expect_answer(answers, row, "frobenius_norm", norm2(csr.values, csr.nnz));
    }
}

TEST(the_public_matrices_match_their_answers, F64_ONLY | NEEDS_DATA)
{
    const Answers answers = read_answers("matrices");
    for (int row = 0; row < answers.rows; row++) {
        const char *name = answer_text(answers, row, "matrix");
        const char *path = data_path("matrices", name, ".mtx.gz");
        if (strcmp(name, "young1c") == 0) {
            expect_refusal(path, STRATA_ERROR_UNSUPPORTED, 1, "complex");
            continue;
        }
        expect_answer(answers, row, "nnz", expect_shape_and_product(answers, row, path).nnz);
    }
}

TEST(a_pair_in_both_triangles_counts_once, EVERYWHERE)
{
    ASSERT_MATRIX(
        read_text(SYMMETRIC "3 3 7\n1 1 4\n1 2 -1\n2 1 -1\n2 2 4\n2 3 -1\n3 2 -1\n3 3 4\n"),
        matrix_t(), 0);
    ASSERT_MATRIX(
        read_text(SYMMETRIC "3 3 7\n1 1 4\n1 2 -0.5\n2 1 -1\n1 2 -0.5\n2 2 4\n2 3 -1\n3 3 4\n"),
        matrix_t(), 0);
    ASSERT_MATRIX(read_text(SKEW "2 2 2\n1 2 -3\n2 1 3\n"), DENSE(2, 2, 0, -3, 3, 0), 0);
    ASSERT_MATRIX(read_text(BANNER("coordinate pattern symmetric") "2 2 2\n1 2\n2 1\n"),
                  DENSE(2, 2, 0, 1, 1, 0), 0);
}
