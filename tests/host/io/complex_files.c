/* Complex Matrix Market files. */
#include "arguments/faults.h"
#include "host/io/market_files.h"
#include "support/data.h"

#define COMPLEX(symmetry) BANNER("coordinate complex " symmetry)

static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian"};

/* By strata_file_symmetry. */
static HostCsr example(int symmetry)
{
    const HostCsr examples[] = {
        DENSE(2, 2, 1, 5 * I, 2 + 3 * I, 4), DENSE(2, 2, I, 2 + 3 * I, 2 + 3 * I, 4),
        DENSE(2, 2, 0, -2 - 3 * I, 2 + 3 * I, 0), DENSE(2, 2, 1, 2 - 3 * I, 2 + 3 * I, 4)};
    return examples[symmetry];
}

/* By strata_file_format and strata_file_symmetry. */
static const char *const example_texts[2][COUNT_OF(symmetries)] = {
    {COMPLEX("general") "2 2 4\n1 1 1 0\n1 2 0 5\n2 1 2 3\n2 2 4 0\n",
     COMPLEX("symmetric") "2 2 3\n1 1 0 1\n2 1 2 3\n2 2 4 0\n",
     COMPLEX("skew-symmetric") "2 2 1\n2 1 2 3\n",
     COMPLEX("hermitian") "2 2 3\n1 1 1 0\n2 1 2 3\n2 2 4 0\n"},
    {BANNER("array complex general") "2 2\n1 0\n2 3\n0 5\n4 0\n",
     BANNER("array complex symmetric") "2 2\n0 1\n2 3\n4 0\n",
     BANNER("array complex skew-symmetric") "2 2\n2 3\n",
     BANNER("array complex hermitian") "2 2\n1 0\n2 3\n4 0\n"},
};

static strata_status write_as(HostCsr csr, int format, int symmetry)
{
    const strata_file_options options = {.size = sizeof options,
                                         .format = (strata_file_format)format,
                                         .symmetry = (strata_file_symmetry)symmetry};
    return strata_matrix_write(make_matrix(csr), scratch_path("out.mtx"), &options);
}

static void expect_written(const char *wanted)
{
    const char *text = load_bytes(scratch_path("out.mtx"), NULL);
    ck_assert_str_eq(text, wanted);
}

TEST_EACH(each_form_is_read_and_written, COMPLEX_ONLY, 2 * COUNT_OF(symmetries))
{
    const int format = run % 2;
    const int symmetry = run / 2;
    ASSERT_MATRIX(read_text(example_texts[format][symmetry]), example(symmetry), 0);
    OK(write_as(example(symmetry), format, symmetry));
    expect_written(example_texts[format][symmetry]);
    OK(write_as(example(symmetry), format, STRATA_FILE_FROM_VALUES));
    expect_written(example_texts[format][symmetry]);
    for (int other = STRATA_FILE_SYMMETRIC; other <= STRATA_FILE_HERMITIAN; other++) {
        if (other != symmetry) {
            REFUSED(write_as(example(symmetry), format, other), symmetries[other]);
        }
    }
}

TEST(real_values_are_never_written_as_hermitian, REAL_ONLY)
{
    for (int symmetry = STRATA_FILE_HERMITIAN; symmetry <= STRATA_FILE_FROM_VALUES; symmetry++) {
        OK(write_as(DENSE(2, 2, 0, 3, 3, 0), STRATA_FILE_COORDINATE, symmetry));
        expect_written(SYMMETRIC "2 2 1\n2 1 3\n");
    }
    OK(write_as(DENSE(1, 2, 3, 0), STRATA_FILE_COORDINATE, STRATA_FILE_FROM_VALUES));
    expect_written(GENERAL "1 2 1\n1 1 3\n");
}

TEST(a_hermitian_file_may_list_either_triangle_or_both, COMPLEX_ONLY)
{
    const HostCsr wanted = DENSE(2, 2, 0, 2 - 3 * I, 2 + 3 * I, 0);
    ASSERT_MATRIX(read_text(COMPLEX("hermitian") "2 2 1\n1 2 2 -3\n"), wanted, 0);
    ASSERT_MATRIX(read_text(COMPLEX("Hermitian") "2 2 2\n1 2 2 -3\n2 1 2 3\n"), wanted, 0);
}

TEST(a_complex_diagonal_in_a_hermitian_file_stays, COMPLEX_ONLY)
{
    const HostCsr wanted = DENSE(1, 1, 2 + I);
    ASSERT_MATRIX(read_text(COMPLEX("hermitian") "1 1 1\n1 1 2 1\n"), wanted, 0);
    REFUSED(write_as(wanted, STRATA_FILE_COORDINATE, STRATA_FILE_HERMITIAN), "not hermitian");
}

TEST(bad_complex_files_name_their_cause, COMPLEX_ONLY)
{
    static const struct {
        const char *text;
        int line;
        const char *words;
    } cases[] = {
        {COMPLEX("general") "1 1 1\n1 1 2\n", 3, "imaginary part is missing"},
        {COMPLEX("general") "1 1 1\n1 1 2+3i\n", 3, "real part \"2+3i\""},
        {COMPLEX("general") "1 1 1\n1 1 2 3 4\n", 3, "one word too many"},
        {COMPLEX("general") "1 1 1\n1 1 2 1e999\n", 3, "imaginary part 1e999 is too large"},
        {GENERAL "1 1 1\n1 1 2 3\n", 3, "unless the banner says complex"},
        {COMPLEX("hermitian") "2 1 0\n", 2, "must be square"},
        {COMPLEX("hermitian") "2 2 2\n1 2 2 3\n2 1 2 3\n", 4, "conjugates"},
        {COMPLEX("symmetric") "2 2 2\n1 2 2 3\n2 1 2 -3\n", 4, "disagree"},
        {COMPLEX("skew-symmetric") "1 1 1\n1 1 0 1\n", 3, "must be zero"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        expect_refusal(save_text("a.mtx", cases[k].text), STRATA_ERROR_FORMAT, cases[k].line,
                       cases[k].words);
    }
}

TEST(vectors_keep_both_parts, COMPLEX_ONLY | CPU_ONLY)
{
    const char *path = save_text("b.mtx", COMPLEX("general") "1 3 3\n1 3 1 2\n1 1 0 -1\n1 3 1 1\n");
    void *values = to_typed(filled(NAN, 3), 3);
    OK(strata_vector_read(path, fixture.type, 3, values));
    OK(strata_vector_write(scratch_path("out.mtx"), fixture.type, 3, values));
    expect_written(BANNER("array complex general") "3 1\n0 -1\n0 0\n2 3\n");
}

static strata_type read_system(const char *text, void **b, void **guess)
{
    strata_matrix *matrix = NULL;
    OK(strata_system_read(fixture.context, save_text("a.mtx", text), fixture.type, 1, &matrix, b,
                          guess));
    return view_of(keep_matrix(matrix)).type;
}

TEST(amgx_vectors_come_in_the_complex_type, COMPLEX_ONLY)
{
    static const char *const texts[] = {
        COMPLEX("general") "%%AMGX rhs solution\n2 2 1\n1 1 1 1\n1 0\n2 0\n3 4\n5 6\n",
        COMPLEX("general") "%%NVAMG diagonal rhs\n2 2 0\n1 1\n1 1\n2\n1 0\n2 0\n",
        GENERAL "%%AMGX rhs\n2 2 1\n1 1 1\n1\n2\n"};
    for (int k = 0; k < COUNT_OF(texts); k++) {
        void *b = NULL;
        void *guess = NULL;
        read_system(texts[k], &b, &guess);
        ASSERT_VECTOR(b, 1, 2);
        if (k == 0) {
            ASSERT_VECTOR(guess, 3 + 4 * I, 5 + 6 * I);
        }
        strata_buffer_destroy(fixture.context, b);
        strata_buffer_destroy(fixture.context, guess);
    }
}

TEST(a_real_type_turns_complex_only_on_request, REAL_ONLY)
{
    const strata_type needed = fixture.is_wide ? STRATA_C128 : STRATA_C64;
    expect_refusal(save_text("a.mtx", example_texts[0][0]), STRATA_ERROR_UNSUPPORTED, 1,
                   strata_type_name(needed));
    ASSERT_EQUAL(read_system(example_texts[0][0], NULL, NULL), needed);
    ASSERT_EQUAL(read_system(ARRAY "1 1\n7\n", NULL, NULL), fixture.type);
}

TEST(either_vector_of_a_system_may_be_skipped, EVERYWHERE)
{
    static const char text[] = GENERAL "%%AMGX rhs solution\n2 2 1\n1 1 1\n1\n2\n3\n4\n";
    void *b = NULL;
    void *guess = NULL;
    read_system(text, &b, NULL);
    read_system(text, NULL, &guess);
    ASSERT_VECTOR(b, 1, 2);
    ASSERT_VECTOR(guess, 3, 4);
    strata_buffer_destroy(fixture.context, b);
    strata_buffer_destroy(fixture.context, guess);
}

TEST(the_public_complex_files_match_their_answers, COMPLEX_ONLY | WIDE_ONLY | NEEDS_DATA)
{
    const Answers answers = read_answers("format");
    int checked = 0;
    for (int row = 0; row < answers.rows; row++) {
        if (strcmp(answer_text(answers, row, "field"), "complex") != 0) {
            continue;
        }
        const char *name = answer_text(answers, row, "file");
        describe("%s", name);
        const HostCsr csr = read_back(read_path(data_path("format", name, "")));
        expect_answer(answers, row, "frobenius_norm", norm2(csr.values, csr.nnz));
        expect_answer(answers, row, "spmv_norm",
                      norm2(host_product(csr, STRATA_PLAIN, cosines(csr.cols)), csr.rows));
        checked++;
    }
    ASSERT_EQUAL(checked, 7);
}
