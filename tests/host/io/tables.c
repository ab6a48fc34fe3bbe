/* Vectors and blocks from plain tables of numbers. */
#include "host/io/market_files.h"
#include "out_of_memory/shortage.h"

static strata_status read_block(const char *text, int64_t most_values, int64_t shape[2],
                                void **values)
{
    return strata_block_read(fixture.context, save_text("table.txt", text), fixture.type,
                             most_values, &shape[0], &shape[1], values);
}

static void expect_block(const char *text, int64_t rows, int64_t width, const Value *wanted)
{
    describe("%s", text);
    int64_t shape[2] = {0};
    void *values = NULL;
    OK(read_block(text, rows * width, shape, &values));
    const Value *got = to_host(values, shape[0] * shape[1]);
    strata_buffer_destroy(fixture.context, values);
    ASSERT_EQUAL(shape[0], rows);
    ASSERT_EQUAL(shape[1], width);
    ASSERT_CLOSE(got, wanted, rows * width, 0);
}

TEST(a_table_as_each_program_saves_it, EVERYWHERE)
{
    static const char *const texts[] = {
        "# x y\n1.000000000000000000e+00 -2.500000000000000000e-01\n0.0e+00 4.0e+00\n5e+00 6e+02\n",
        "   1.0000000e+00  -2.5000000e-01\n   0.0000000e+00   4.0000000e+00\n   5.0e+00   "
        "6.0e+02\n",
        "1,-0.25\n0,4\n5,600\n,\n",
        "1;-0.25\n0; 4\n5;600;\n",
        "\xEF\xBB\xBF"
        "1\t-.25\t\r\n\r\n0\t+4.\t\r\n5\t6E2",
        "% x, y\r1, -25D-2, # first\r0 , 4,\r5, 600 % last\r",
    };
    for (int k = 0; k < COUNT_OF(texts); k++) {
        expect_block(texts[k], 3, 2, VECTOR(1, 0, 5, -0.25, 4, 600));
    }
    expect_block("1,2,3\n", 1, 3, VECTOR(1, 2, 3));
    expect_block("1, 2\n", 1, 2, VECTOR(1, 2));
    expect_block("1,2\n3,4.5\n", 2, 2, VECTOR(1, 3, 2, 4.5));
}

TEST(complex_values_are_one_word_each, COMPLEX_ONLY)
{
    const Value *wanted = VECTOR(0.5 - 0.25 * I, -2 * I, 3, -100 + 10 * I);
    expect_block(" (5.0e-01-2.5e-01j)  (3.0e+00+0.0e+00j)\n (-0e+00-2e+00j)  (-1e+02+1e+01j)\n", 2,
                 2, wanted);
    expect_block("0.5-0.25i,3\n-2i,-100+10i\n", 2, 2, wanted);
}

TEST(a_real_type_drops_no_imaginary_part, REAL_ONLY)
{
    expect_block("1+0i\n", 1, 1, VECTOR(1));
    FAILS(
        strata_vector_read(save_text("b.txt", "1\n1+2i\n"), fixture.type, 2, HOST_ARRAY(double, 2)),
        STRATA_ERROR_UNSUPPORTED, "line 2: the file is complex");
}

TEST(a_vector_is_a_column_or_a_row, ONCE)
{
    static const char *const texts[] = {"1\n2\n3\n4\n", "1 2 3 4", "1,2,3,4\n"};
    for (int k = 0; k < COUNT_OF(texts); k++) {
        double *values = HOST_ARRAY(double, 4);
        OK(strata_vector_read(save_text("b.txt", texts[k]), STRATA_F64, 4, values));
        ASSERT_VALUES(from_typed(values, 4), 1, 2, 3, 4);
    }
    double values[4];
    REFUSED(strata_vector_read(save_text("b.txt", "1 2\n3 4\n"), STRATA_F64, 4, values), "2 by 2");
    REFUSED(strata_vector_read(save_text("b.txt", "1\n2\n3\n"), STRATA_F64, 4, values), "3 by 1");
}

TEST(what_is_ambiguous_or_malformed_is_refused_with_its_line, ONCE)
{
    static const char *const cases[][2] = {
        {"1,5\n-2,25e-3\n", "line 2: each row could be two values, or one with a decimal comma"},
        {"1,5\n2\n", "line 2: this row's length is 1, but the first row's is 2; if the commas are"},
        {"0,5 1,5\n", "line 1: some values have a comma between them"},
        {"0,5;1,5\n", "line 1: the value \"0,5\" is not a number; use no commas"},
        {"(3.25)\n", "line 1: the value \"(3.25)\" is not a number"},
        {"1,,2\n", "line 1: the value is missing"},
        {"x,y\n1.5,2\n", "line 1: the value \"x\" is not a number"},
        {"2 1\n5\n6\n",
         "line 2: this row's length is 1, but the first row's is 2; a file with a size"},
        {"5%\n", "line 1: the value 5% could be a percentage"},
        {"1\n1e999\n", "line 2: the value 1e999 is too large"},
        {"1+2+3i\n", "line 1: the real part \"1+2\""},
        {"# nothing\n", "line 1: the file is empty"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        int64_t shape[2];
        void *values = NULL;
        FAILS(read_block(cases[k][0], 100, shape, &values), STRATA_ERROR_FORMAT, cases[k][1]);
    }
}

/* What follows the value that is one too many would be another error. */
TEST(reading_stops_at_the_limit, ONCE)
{
    int64_t shape[2];
    void *values = NULL;
    REFUSED(read_block("1 2\n3 4 oops\n", 3, shape, &values),
            "line 2: the file goes on past the limit of 3 values");
    REFUSED(read_block(GENERAL "2 2 1\noops\n", 3, shape, &values),
            "line 2: the file is 2 by 2, past the limit of 3 values");
}

TEST(a_table_without_memory, ONCE)
{
    const char *path = save_text("b.txt", "1\n2\n");
    while (next_shortage()) {
        double values[2] = {0};
        ATTEMPT(strata_vector_read(path, STRATA_F64, 2, values));
        ASSERT_VALUES(from_typed(values, 2), 1, 2);
    }
}
